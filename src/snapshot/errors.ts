import { JszxError } from "../errors.ts";
import type { SnapshotFormat, SnapshotKind } from "./types.ts";

const NOUNS: Readonly<Record<SnapshotKind, string>> = {
  sna: "SNA snapshot",
  z80: "Z80 snapshot",
  szx: "SZX snapshot",
  scr: "SCR screen",
  dck: "DCK cartridge",
};

export function damaged(kind: SnapshotKind, cause: string): JszxError {
  return new JszxError(`This ${NOUNS[kind]} is damaged: ${cause}. Try another copy of it.`);
}

/** `hardware` has its article: "a Scorpion". */
export function notEmulated(hardware: string): JszxError {
  return new JszxError(`This snapshot is of ${hardware}, which jszx does not emulate. Try the program's tape instead.`);
}

export function cannotHold(format: SnapshotFormat, what: string): JszxError {
  return new JszxError(`The ${format.toUpperCase()} format cannot hold ${what}. Save it as SZX instead.`);
}
