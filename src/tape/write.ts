import { Losses } from "./formats/losses.ts";
import { writeTap } from "./formats/tap-write.ts";
import { writeTzx } from "./formats/tzx-write.ts";
import type { Tape } from "./tape.ts";

export type WritableFormat = "tap" | "tzx" | "pzx" | "wav";

export interface WrittenTape {
  readonly bytes: Uint8Array;
  /** A sentence for each kind of thing on the tape that the format cannot hold. */
  readonly losses: readonly string[];
}

export function writeTape(tape: Tape, format: WritableFormat): WrittenTape {
  const losses: Losses = new Losses();
  const bytes: Uint8Array = (format === "tap" ? writeTap : writeTzx)(tape, losses);
  return { bytes, losses: losses.sentences(format) };
}
