import { checkIsTape } from "./arguments.ts";
import { blocksWithNotes } from "./editing/splice.ts";
import { TapeError } from "./error.ts";
import { notedFindings, notesToRecord } from "./finding-notes.ts";
import { Losses } from "./formats/losses.ts";
import { writePzx } from "./formats/pzx-write.ts";
import { writeTap } from "./formats/tap-write.ts";
import { writeTzx } from "./formats/tzx-write.ts";
import { writeWav } from "./formats/wav-write.ts";
import type { Tape } from "./tape.ts";

export type WritableFormat = "tap" | "tzx" | "pzx" | "wav";

export interface WrittenTape {
  readonly bytes: Uint8Array;
  /** A sentence for each kind of thing on the tape that the format cannot hold. */
  readonly losses: readonly string[];
}

const WRITERS = { tap: writeTap, tzx: writeTzx, pzx: writePzx, wav: writeWav } as const;

export function writeTape(tape: Tape, format: WritableFormat): WrittenTape {
  checkIsTape("The tape of writeTape", tape);
  const kind = String(format).toLowerCase() as WritableFormat;
  if (!Object.hasOwn(WRITERS, kind)) throw new TapeError("A tape can be written as TAP, TZX, PZX or WAV.");
  const losses: Losses = new Losses();
  const keepsNotes: boolean = kind === "tzx" || kind === "pzx";
  if (!keepsNotes) {
    const noted: number[] = [...notesToRecord(tape).keys(), ...notedFindings(tape).map(({ block }) => block!)];
    for (const block of noted) losses.add("the record of a repair or of damage", block);
  }
  const bytes: Uint8Array = WRITERS[kind](keepsNotes ? { ...tape, blocks: blocksWithNotes(tape) } : tape, losses);
  return { bytes, losses: losses.sentences(kind) };
}
