import type { TapeSymbol } from "../blocks.ts";

export const TZX_SIGNATURE: string = "ZXTape!\x1a";
export const TZX_HEADER_LENGTH: number = 10;

export const TZX = {
  standard: 0x10,
  turbo: 0x11,
  tone: 0x12,
  pulses: 0x13,
  pureData: 0x14,
  direct: 0x15,
  c64Rom: 0x16,
  c64Turbo: 0x17,
  csw: 0x18,
  generalized: 0x19,
  pause: 0x20,
  group: 0x21,
  groupEnd: 0x22,
  jump: 0x23,
  loop: 0x24,
  loopEnd: 0x25,
  call: 0x26,
  return: 0x27,
  select: 0x28,
  stop48K: 0x2a,
  level: 0x2b,
  text: 0x30,
  message: 0x31,
  archive: 0x32,
  hardware: 0x33,
  emulation: 0x34,
  custom: 0x35,
  snapshot: 0x40,
  glue: 0x5a,
} as const;

/** In the order of a generalized block's symbol flags. */
export const SYMBOL_STARTS: readonly TapeSymbol["start"][] = ["edge", "same", "low", "high"];

/** The archive block's fields by id. Any other id is a comment. PZX uses the same names. */
export const INFO_NAMES: readonly string[] = [
  "Title",
  "Publisher",
  "Author",
  "Year",
  "Language",
  "Type",
  "Price",
  "Protection",
  "Origin",
];
export const COMMENT_ID: number = 0xff;
