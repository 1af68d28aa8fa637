import { type BoardState, frameTStates, MODELS } from "../ula/index.ts";
import { has128K } from "./memory.ts";
import type { PairOffsets } from "./registers.ts";

export const HEADER_SIZE: number = 30;
/** How many more header bytes follow the word that counts them. Only the longest has port 1FFD. */
export const EXTRA_SIZE = { v2: 23, v3: 54, v3With1ffd: 55 } as const;

/** A comes before F in this format. A PC of 0 means that the extra header follows. */
export const PAIRS: PairOffsets = {
  af: 0,
  bc: 2,
  hl: 4,
  pc: 6,
  sp: 8,
  de: 13,
  altBc: 15,
  altDe: 17,
  altHl: 19,
  altAf: 21,
  iy: 23,
  ix: 25,
};

export const AT = {
  i: 10,
  r: 11,
  flags: 12,
  iff1: 27,
  iff2: 28,
  im: 29,
  extraSize: 30,
  pc: 32,
  hardware: 34,
  /** Port 7FFD, or a Timex's F4. */
  paging: 35,
  /** A Timex's port FF. On other models, FF here means that Interface 1's ROM is paged in. */
  timexMode: 36,
  hardwareFlags: 37,
  aySelected: 38,
  ayRegisters: 39,
  clockLow: 55,
  clockHigh: 57,
  mgtPaged: 59,
  romAtBottom: 61,
  /** The names of the keys of a user-defined joystick, which nothing depends on. */
  keyNames: 73,
  p1ffd: 86,
} as const;

/** In `flags`. */
export const PACKED: number = 0x20;
/** In `im`. */
export const ISSUE_2: number = 0x04;
/** In `hardwareFlags`. VARIANT turns a 48K into a 16K, a 128K into a +2 and a +3 into a +2A. */
export const AY_IN_USE: number = 0x04;
export const VARIANT: number = 0x80;

/** In `keyNames` of a file of ours: PC is on a HALT that has not yet run. */
export const NOT_HALTED: string = "jszx";

export const RAW_PAGE: number = 0xffff;
export const VERSION_1_END: readonly number[] = [0x00, 0xed, 0xed, 0x00];

const PAGES_OF_48K: Readonly<Record<number, number>> = { 5: 8, 2: 4, 0: 5 };

export function pageNumber(state: BoardState, bank: number): number {
  return has128K(state) ? bank + 3 : PAGES_OF_48K[bank]!;
}

/** The clock is a count of quarter frames, and a count down within the quarter. */
export function quarterFrame(state: BoardState): number {
  return frameTStates(MODELS[state.model]) / 4;
}
