import { SYSVAR } from "../basic-rom/index.ts";
import type { Capture, TapeFile } from "../tape/index.ts";
import type { Board, Model } from "../ula/index.ts";
import type { UpperMemory } from "./basic-memory.ts";

const RAM_START = 0x4000;
/** Where Oliger's interface keeps the registers. SP points at a return into its own ROM, with the program's PC above. */
const REGISTERS = {
  iy: 0x3eea,
  ix: 0x3eec,
  altBc: 0x3eee,
  altDe: 0x3ef0,
  altHl: 0x3ef2,
  af: 0x3ef4,
  bc: 0x3ef6,
  de: 0x3ef8,
  hl: 0x3efa,
  altAf: 0x3efc,
  sp: 0x3efe,
} as const;
const I_REGISTER = 0x3ee9;
const PROG_TS2068 = 26_710;
/** The TS2068 keeps its bank-switching code here, and begins it with LD IX,0. */
const TIMEX_DISPATCHER = { address: 0x6200, first: 0x21dd } as const;

function wordIn({ address, memory }: Capture, at: number): number {
  return (memory[at - address] ?? 0) | ((memory[at - address + 1] ?? 0) << 8);
}

/** Whether the TS2068's own ROM was running. Many of these machines had a Spectrum's ROM as well. */
export function isTimexCapture(capture: Capture): boolean {
  return (
    wordIn(capture, SYSVAR.PROG) === PROG_TS2068 || wordIn(capture, TIMEX_DISPATCHER.address) === TIMEX_DISPATCHER.first
  );
}

/** Whether to go on from the very instruction. Otherwise only its BASIC can be started again. */
export function canResume({ type, capture }: TapeFile, { basic, ramBanks }: Model): boolean {
  if (!capture || capture.address > REGISTERS.iy) return false;
  return type !== "program" || (ramBanks.length > 1 && basic === (isTimexCapture(capture) ? "ts2068" : "48"));
}

/** The capture does not seem to record the state of the interrupts, so they are taken to be on, as I suggests. */
export function resume(board: Board, capture: Capture): void {
  const { cpu } = board;
  board.write(RAM_START, capture.memory.subarray(RAM_START - capture.address));
  for (const [name, at] of Object.entries(REGISTERS)) cpu[name as keyof typeof REGISTERS] = wordIn(capture, at);
  cpu.pc = board.peekWord((cpu.sp + 2) & 0xffff);
  cpu.sp = (cpu.sp + 4) & 0xffff;
  cpu.i = wordIn(capture, I_REGISTER) & 0xff;
  cpu.im = cpu.i < RAM_START >> 8 ? 1 : 2;
  cpu.iff1 = cpu.iff2 = true;
  const state = board.capture();
  board.restore({ ...state, ports: { ...state.ports, fe: (board.peek(SYSVAR.BORDCR) >> 3) & 7 } });
}

/** What a capture has above RAMTOP: its program's machine code and graphics. */
export function upperMemoryIn(capture: Capture): UpperMemory {
  const [ramtop, udg, chars] = [SYSVAR.RAMTOP, SYSVAR.UDG, SYSVAR.CHARS].map((at) => wordIn(capture, at)) as [
    number,
    number,
    number,
  ];
  return { ramtop, udg, chars, bytes: capture.memory.subarray(Math.max(0, ramtop + 1 - capture.address)) };
}
