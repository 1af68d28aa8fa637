import type { BoardState } from "../ula/index.ts";
import { extensionOf } from "./bytes.ts";
import { writeSna } from "./sna.ts";
import { writeSzx } from "./szx-write.ts";
import type { SnapshotFormat, WriteOptions } from "./types.ts";
import { writeZ80 } from "./z80-write.ts";

const FORMATS: readonly SnapshotFormat[] = ["sna", "z80", "szx"];

/** The format that a file's extension asks for. */
export function snapshotFormatOf(fileName: string): SnapshotFormat | undefined {
  return FORMATS.find((format) => format === extensionOf(fileName));
}

/** SZX keeps the whole state. The others keep what they have room for, and refuse a machine that would not resume. */
export function writeSnapshot(state: BoardState, format: SnapshotFormat, options: WriteOptions = {}): Uint8Array {
  switch (format) {
    case "sna":
      return writeSna(state);
    case "z80":
      return writeZ80(state, options.z80Version ?? 3);
    case "szx":
      return writeSzx(state, options.attachment);
  }
}
