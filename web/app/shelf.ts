import { readTape, type Tape } from "../../src/index.ts";
import cmsc201 from "../../tapes/cmsc201.tap?url&no-inline";
import list from "../../tapes/list-3.5.tzx?url&no-inline";
import type { Opened } from "../files/jobs.ts";
import { fetchFile } from "../links/fetch-file.ts";
import { labelOf, labelTape } from "../player/tapes.ts";
import type { Database } from "../storage/database.ts";
import type { ShelfEntry } from "../storage/records.ts";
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
  const tape = readTape(new Uint8Array(await (await fetchFile(address)).arrayBuffer()));
  return labelTape(tape, { name, choice: { model: "48", reason: "the tape is plain 48K BASIC" } });
}

const KINDS: Readonly<Record<string, string>> = { listing: "BASIC listing", state: "saved machine" };

/** Keeps an opened file on the shelf, in place of an earlier opening of the same one. */
export async function shelve(database: Database, opened: Opened): Promise<void> {
  const { name } = opened;
  const [id, contents, detail] =
    "tape" in opened
      ? [labelOf(opened.tape).id, opened.tape, describeTape(opened.tape)]
      : [newId(), opened.bytes, `${KINDS[opened.kind] ?? opened.kind}, ${fileSize(opened.bytes.length)}`];
  const earlier = (await database.all("shelf")).filter((entry) => entry.name === name && entry.detail === detail);
  const entry: ShelfEntry = { id, name, detail, time: Date.now() };
  if (!(await database.put({ store: "files", record: { id, contents } }, { store: "shelf", record: entry }))) return;
  for (const old of earlier) if (old.id !== id) await database.delete("shelf", old.id);
}

function describeTape({ format, files, records }: Tape): string {
  const size = records.reduce((sum, record) => sum + record.data.length, 0);
  return `${format === "wav" ? "recording" : "tape"}, ${count(files.length, "file")}, ${fileSize(size)}`;
}
