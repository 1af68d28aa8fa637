import { type BoardState, MODELS } from "../ula/index.ts";
import type { CpuState } from "../z80/index.ts";
import { getWord, setWord } from "./bytes.ts";
import { peekRam } from "./memory.ts";

type Pair = "af" | "bc" | "de" | "hl" | "altAf" | "altBc" | "altDe" | "altHl" | "ix" | "iy" | "sp" | "pc";

/** Where a format keeps each register pair. One table serves its reader and its writer. */
export type PairOffsets = Readonly<Partial<Record<Pair, number>>>;

const TIMEX_INTERRUPT_OFF: number = 0x40;

function entries(offsets: PairOffsets): [Pair, number][] {
  return Object.entries(offsets) as [Pair, number][];
}

export function readPairs(bytes: Uint8Array, offsets: PairOffsets, cpu: CpuState): void {
  for (const [pair, at] of entries(offsets)) cpu[pair] = getWord(bytes, at);
}

export function writePairs(bytes: Uint8Array, offsets: PairOffsets, cpu: CpuState): void {
  for (const [pair, at] of entries(offsets)) setWord(bytes, at, cpu[pair]);
}

/** For files that keep A before F. */
export function swapAccumulatorsAndFlags(cpu: CpuState): void {
  for (const pair of ["af", "altAf"] as const) cpu[pair] = ((cpu[pair] << 8) | (cpu[pair] >> 8)) & 0xffff;
}

export const HALT: number = 0x76;

function isInterruptDue({ cpu, model, ports, tstate }: BoardState): boolean {
  return cpu.iff1 && tstate < MODELS[model].interruptLength && !(ports.ff & TIMEX_INTERRUPT_OFF);
}

/**
 * The PC to save in a format that has no "halted" flag. The HALT is run again, unless the interrupt that ends it
 * is already due: that would return to the HALT, and cost the program a frame.
 */
export function resumeAddress(state: BoardState): number {
  const { cpu } = state;
  return cpu.halted && !isInterruptDue(state) ? (cpu.pc - 1) & 0xffff : cpu.pc;
}

/** Whether the interrupt would come first and return to a HALT. After another HALT, that is as it should be. */
export function isAboutToHalt(state: BoardState): boolean {
  const { halted, interruptBlocked, pc } = state.cpu;
  const isOnHalt = peekRam(state, pc) === HALT && peekRam(state, (pc - 1) & 0xffff) !== HALT;
  return isOnHalt && !halted && !interruptBlocked && isInterruptDue(state);
}

/**
 * Other emulators save a halted CPU with its PC on the HALT, and often nothing else to say so. If the interrupt came
 * back to it, a handler that leaves interrupts off would hang there.
 */
export function haltIfOnHalt(state: BoardState): void {
  if (isAboutToHalt(state)) Object.assign(state.cpu, { halted: true, pc: (state.cpu.pc + 1) & 0xffff });
}
