import type { Hardware } from "./hardware.ts";
import type { PairOffsets } from "./registers.ts";

export const SIGNATURE: string = "ZXST";
export const HEADER_SIZE: number = 8;
export const HEADER = { major: 4, minor: 5, machine: 6, flags: 7 } as const;
export const LATE_TIMING: number = 1;

/** By machine number. */
export const MACHINES: readonly Hardware[] = [
  "16",
  "48",
  "128",
  "plus2",
  "plus2a",
  "plus3",
  { lacking: "a +3e" },
  "pentagon",
  "tc2048",
  "tc2068",
  { lacking: "a Scorpion" },
  { lacking: "a Spectrum SE" },
  "ts2068",
  { lacking: "a Pentagon 512" },
  { lacking: "a Pentagon 1024" },
  { lacking: "an NTSC 48K" },
  { lacking: "a 128Ke" },
];

/** The Z80R chunk. */
export const CPU_SIZE: number = 37;
export const PAIRS: PairOffsets = {
  af: 0,
  bc: 2,
  de: 4,
  hl: 6,
  altAf: 8,
  altBc: 10,
  altDe: 12,
  altHl: 14,
  ix: 16,
  iy: 18,
  sp: 20,
  pc: 22,
};
export const CPU = {
  i: 24,
  r: 25,
  iff1: 26,
  iff2: 27,
  im: 28,
  tstate: 29,
  interruptLeft: 33,
  flags: 34,
  memptr: 35,
} as const;
export const CPU_FLAG = { interruptBlocked: 1, halted: 2, flagsSet: 4 } as const;

export const AY_TAG: string = "AY\0\0";
/** In the KEYB chunk. */
export const ISSUE_2: number = 1;
