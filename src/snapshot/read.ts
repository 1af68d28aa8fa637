import { JszxError } from "../errors.ts";
import { extensionOf } from "./bytes.ts";
import { looksLikeDck, readDck } from "./dck.ts";
import { damaged } from "./errors.ts";
import { dropAbsentChips, moveToModel } from "./hardware.ts";
import { hasScreenSize, readScr } from "./scr.ts";
import { readSna, SNA_SIZES } from "./sna.ts";
import { looksLikeSzx, readSzx } from "./szx-read.ts";
import type { ReadOptions, Snapshot, SnapshotKind } from "./types.ts";
import { looksLikeZ80, readZ80 } from "./z80-read.ts";

interface Reader {
  kind: SnapshotKind;
  recognises(bytes: Uint8Array): boolean;
  read(bytes: Uint8Array, options: ReadOptions): Snapshot;
}

/** The surest evidence first: a signature, then a structure, then only a size. */
const READERS: readonly Reader[] = [
  { kind: "szx", recognises: looksLikeSzx, read: readSzx },
  { kind: "z80", recognises: looksLikeZ80, read: readZ80 },
  { kind: "dck", recognises: looksLikeDck, read: readDck },
  { kind: "sna", recognises: (bytes) => SNA_SIZES.includes(bytes.length) && !isText(bytes), read: readSna },
  { kind: "scr", recognises: (bytes) => hasScreenSize(bytes) && !isText(bytes), read: readScr },
];

/** A listing may happen to be as long as a screen, and assembly source is often named .z80. */
function isText(bytes: Uint8Array): boolean {
  return bytes.includes(0x0a) && bytes.every((byte) => byte >= 0x20 || (byte >= 0x09 && byte <= 0x0d));
}

function readerFor(bytes: Uint8Array, name: string): Reader | undefined {
  const named = READERS.find(({ kind }) => kind === extensionOf(name));
  if (named?.recognises(bytes) && !looksLikeSzx(bytes)) return named;
  return READERS.find(({ recognises }) => recognises(bytes)) ?? (isText(bytes) ? undefined : named);
}

/** What a file is, by its content. The name settles a tie, and says what a damaged file was meant to be. */
export function identifySnapshot(bytes: Uint8Array, name: string = ""): SnapshotKind | undefined {
  return readerFor(bytes, name)?.kind;
}

/** The machine that a snapshot, screen or cartridge describes. It shares no memory with `bytes`. */
export function readSnapshot(bytes: Uint8Array, name: string = "", options: ReadOptions = {}): Snapshot {
  if (bytes.length === 0) throw new JszxError("This file is empty. Try another copy of it.");
  const reader = readerFor(bytes, name);
  if (!reader) throw new JszxError("This is not a snapshot. Choose an SNA, Z80, SZX, SCR or DCK file.");
  const snapshot = reader.read(bytes, options);
  if (snapshot.state.cpu.im > 2) throw damaged(reader.kind, "it has an interrupt mode that the Z80 lacks");
  dropAbsentChips(snapshot);
  if (options.machine) snapshot.state = moveToModel(snapshot, options.machine);
  return snapshot;
}
