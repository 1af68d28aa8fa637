import { type BoardState, MODELS } from "../ula/index.ts";
import type { CpuState } from "../z80/index.ts";
import { getWord, setWord } from "./bytes.ts";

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

/**
 * The PC to save in a format that has no "halted" flag. The HALT is run again, unless the interrupt that ends it
 * is already due: that would return to the HALT, and cost the program a frame.
 */
export function resumeAddress({ cpu, model, ports, tstate }: BoardState): number {
  const interruptDue = cpu.iff1 && tstate < MODELS[model].interruptLength && !(ports.ff & TIMEX_INTERRUPT_OFF);
  return cpu.halted && !interruptDue ? (cpu.pc - 1) & 0xffff : cpu.pc;
}
