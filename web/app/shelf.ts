import type { Tape } from "../../src/index.ts";
import { readTapeImage, sameBytes } from "../../src/internal.ts";
import cmsc201 from "../../tapes/cmsc201.tap?url&no-inline";
import list from "../../tapes/list-3.5.tzx?url&no-inline";
import { inBackground } from "../files/background.ts";
import { fetchFile } from "../links/fetch-file.ts";
import type { Opened } from "../player/read-file.ts";
import { labelOf, labelTape } from "../player/tapes.ts";
import type { Database } from "../storage/database.ts";
import type { ShelfEntry, StoredFile } from "../storage/records.ts";
import { count, fileSize } from "../ui/format.ts";
import { newId } from "../ui/id.ts";

export interface BuiltInTape {
  readonly name: string;
  readonly detail: string;
  readonly address: string;
}

export const LIST_TAPE: BuiltInTape = {
  name: "LIST library tape 3.5",
  detail: "Hangman, from a Long Island user group",
  address: list,
};

export const BUILT_IN_TAPES: readonly BuiltInTape[] = [
  LIST_TAPE,
  { name: "CMSC201 Hangman", detail: "A new game, by the rules of a 1997 course project", address: cmsc201 },
];

export async function loadBuiltIn({ name, address }: BuiltInTape): Promise<Tape> {
  const tape = readTapeImage(new Uint8Array(await (await fetchFile(address)).arrayBuffer()));
  return labelTape(tape, { name, choice: { model: "48", reason: "the tape is plain 48K BASIC" } });
}

/** A ZIP is kept whole up to this size. Of a larger one, only the file that was chosen is. */
const LARGEST_ZIP_KEPT = 64 << 20;
const KINDS: Readonly<Record<string, string>> = {
  disk: "+3 disk",
  listing: "BASIC listing",
  state: "saved machine",
  replay: "RZX recording",
};

/** Keeps an opened file on the shelf, and the ZIP that it came from if there is more in that. */
export async function shelve(database: Database, opened: Opened, source?: { file: Blob; name: string }): Promise<void> {
  const { name, kind } = opened;
  if (kind === "tape") await shelveTape(database, opened.tape);
  else if ("bytes" in opened) await shelveBytes(database, opened.bytes, name, KINDS[kind] ?? kind);
  if (source && opened.isOneOfSeveral && source.file.size <= LARGEST_ZIP_KEPT) {
    await shelveBytes(database, new Uint8Array(await source.file.arrayBuffer()), source.name, "ZIP");
  }
}

export function shelveTape(database: Database, tape: Tape): Promise<void> {
  const { id, name, choice } = labelOf(tape);
  return put(database, { id, contents: tape }, { name, choice, detail: describeTape(tape) });
}

function shelveBytes(database: Database, bytes: Uint8Array, name: string, kind: string): Promise<void> {
  return put(database, { id: newId(), contents: bytes }, { name, detail: `${kind}, ${fileSize(bytes.length)}` });
}

/** It takes the place of an earlier entry only if that has the same name and the same contents. */
async function put(database: Database, file: StoredFile, label: Omit<ShelfEntry, "id" | "time">): Promise<void> {
  const entry = { ...label, id: file.id, time: Date.now() };
  if (!(await database.put({ store: "files", record: file }, { store: "shelf", record: entry }))) return;
  for (const old of await database.all("shelf")) {
    if (old.name !== entry.name || old.time >= entry.time) continue;
    const stored = await database.get("files", old.id);
    if (stored && (await isSame(stored.contents, file.contents))) await database.delete("shelf", old.id);
  }
}

async function isSame(...pair: [StoredFile["contents"], StoredFile["contents"]]): Promise<boolean> {
  const bytesOf = async (contents: StoredFile["contents"]): Promise<Uint8Array> =>
    contents instanceof Uint8Array ? contents : (await inBackground("write", { tape: contents, format: "tzx" })).bytes;
  try {
    return sameBytes(await bytesOf(pair[0]), await bytesOf(pair[1]));
  } catch {
    // Two entries for one file do no harm, and one for two would.
    return false;
  }
}

function describeTape({ recording, files, records }: Tape): string {
  const size = records.reduce((sum, record) => sum + record.data.length, 0);
  const health = ["damaged", "repaired"].flatMap((health) => {
    const affected = files.filter((file) => file.health === health).length;
    return affected > 0 ? [`${affected} ${health}`] : [];
  });
  return [recording ? "recording" : "tape", count(files.length, "file"), ...health, fileSize(size)].join(", ");
}
