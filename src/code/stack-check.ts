import type { Board } from "../ula/index.ts";
import { disassemble } from "../z80/index.ts";
import { flowOf } from "./flow.ts";

/** By a RET's condition: the flag that it tests. It is taken on a set flag if the condition's number is odd. */
const CONDITION_FLAGS: readonly number[] = [0x40, 0x01, 0x04, 0x80];

/** Bytes that an instruction adds to the stack. NaN if it gives SP a new value. */
function growthOf(text: string): number {
  if (/^(push|pop) /.test(text)) return text.startsWith("push") ? 2 : -2;
  if (/^(inc|dec) sp/.test(text)) return text.startsWith("dec") ? 1 : -1;
  return text.startsWith("ld sp,") ? Number.NaN : 0;
}

/**
 * Follows a routine and those that it calls, outside the ROM, and finds each RET that some path reaches with unequal
 * PUSHes and POPs, and each place where a path enters empty memory. Only those need to be watched, so a sound routine
 * runs at full speed. The bytes that were looked at are marked in `read`.
 */
export function findDoubtfulPlaces(
  board: Board,
  entry: number,
  read: Uint8Array,
  isEmpty: (address: number, isAfterNop?: boolean) => boolean,
): number[] {
  const depths = new Map<number, number>();
  const doubtful = new Set<number>();
  const paths: [address: number, depth: number, isAfterNop?: boolean][] = [[entry, 0]];
  for (let path = paths.pop(); path; path = paths.pop()) {
    const [address, given, isAfterNop] = path;
    const known = depths.get(address);
    if (known === given || Number.isNaN(known) || board.pagedRom(address) !== undefined) continue;
    const depth = known === undefined ? given : Number.NaN;
    depths.set(address, depth);
    const instruction = disassemble((at) => board.peek(at), address);
    read.fill(1, address, address + instruction.bytes.length);
    if (isEmpty(address, isAfterNop)) {
      doubtful.add(address);
      continue;
    }
    const { next, target, isCall, isReturn } = flowOf(instruction);
    if (isReturn && depth !== 0) doubtful.add(address);
    if (target !== undefined) paths.push([target, isCall ? 0 : depth]);
    if (next !== undefined) paths.push([next, depth + growthOf(instruction.text), instruction.text === "nop"]);
  }
  return [...doubtful];
}

/** Whether the instruction that is about to run is a RET that will be taken. */
export function isAboutToReturn(board: Board): boolean {
  const { pc, f } = board.cpu;
  const opcode = board.peek(pc);
  if (opcode === 0xed) return (board.peek(pc + 1) & 0xc7) === 0x45;
  if ((opcode & 0xc7) !== 0xc0) return opcode === 0xc9;
  return ((f & CONDITION_FLAGS[(opcode >> 4) & 3]!) !== 0) === ((opcode & 8) !== 0);
}
