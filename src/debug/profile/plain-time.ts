import { BareZ80 } from "../../z80/index.ts";

/** The flags that a condition can test. */
const TESTED_FLAGS = 0xc5;
const ORIGIN = 0x8000;

let bare: BareZ80 | undefined;
const known = new Map<number, number>();

/**
 * The T-states that an instruction takes with no contention, found by running it on a bare Z80. That depends only on
 * its flags, on whether B is 1, and on whether it went back to itself, as a block instruction does.
 */
export function plainTime(opcode: number, f: number, b: number, hasRepeated: boolean): number {
  // The flags 0x10 and 0x20 are not tested, so they have room for the other two.
  const key = (opcode << 8) | (f & TESTED_FLAGS) | (b === 1 ? 0x10 : 0) | (hasRepeated ? 0x20 : 0);
  let tstates = known.get(key);
  if (tstates === undefined) {
    bare ??= new BareZ80({ translate: false });
    bare.memory.set([opcode & 0xff, (opcode >> 8) & 0xff, 0, opcode >> 16], ORIGIN);
    // CPIR goes on while A differs from the byte at HL.
    bare.memory[0x100] = 0;
    const bc = hasRepeated ? 0x0202 : b === 1 ? 0x0101 : 1;
    const registers = { a: Number(hasRepeated), f, bc, de: 0x200, hl: 0x100, ix: 0x300, iy: 0x300, sp: 0x400 };
    Object.assign(bare.cpu, { ...registers, pc: ORIGIN, halted: false });
    bare.tstate = 0;
    bare.step();
    tstates = bare.tstate;
    known.set(key, tstates);
  }
  return tstates;
}
