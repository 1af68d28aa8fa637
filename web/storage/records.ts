import { JszxError, type MachineState, type ModelId, type Tape } from "../../src/index.ts";
import type { Showing } from "../player/operator.ts";

/** Written into every record. To change a record's shape, raise it, convert in `checked`, and add a fixture. */
export const RECORD_VERSION = 1;

/** Where one tab left off. */
export interface Desk extends Showing {
  id: string;
  time: number;
  thumbnail: string;
  /** Without its tapes, which are large and rarely change. */
  state: MachineState;
  tape?: { id: string; name: string };
  wantedModel?: ModelId;
  paused: boolean;
  /** The link that it came from, and a fingerprint of the file that the link gave. */
  link?: { address: string; fingerprint: string };
  drafts: Record<string, string>;
}

/** A tape, or the bytes of any other file, for as long as a desk or the shelf refers to it. */
export interface StoredFile {
  id: string;
  contents: Tape | Uint8Array;
}

export interface ShelfEntry {
  /** The same as its file's. */
  id: string;
  time: number;
  name: string;
  detail: string;
}

/** What one SAVE added to the user's own tape, as a TZX image. Tabs only ever add these, so none overwrites another. */
export interface Take {
  id: string;
  time: number;
  bytes: Uint8Array;
}

export interface NamedSave {
  id: string;
  time: number;
  name: string;
  thumbnail: string;
  /** The same bytes as an exported .jszx file. */
  bytes: Uint8Array;
  /** An imported save has neither of these. */
  showing?: Showing;
  tapeName?: string;
}

export interface OwnRom {
  /** The model. */
  id: string;
  name: string;
  bytes: Uint8Array;
}

export interface Records {
  desks: Desk;
  files: StoredFile;
  shelf: ShelfEntry;
  takes: Take;
  saves: NamedSave;
  roms: OwnRom;
}

export type StoreName = keyof Records;

type Shape = Readonly<Record<string, "string" | "number" | "object" | "bytes">>;

const STORES: Readonly<Record<StoreName, { what: string; shape: Shape }>> = {
  desks: {
    what: "The record of where you left off",
    shape: { time: "number", title: "string", thumbnail: "string", state: "object", drafts: "object" },
  },
  files: { what: "A stored file", shape: { contents: "object" } },
  shelf: { what: "An entry on the shelf", shape: { time: "number", name: "string", detail: "string" } },
  takes: { what: "A file on your own tape", shape: { time: "number", bytes: "bytes" } },
  saves: { what: "A named save", shape: { time: "number", name: "string", thumbnail: "string", bytes: "bytes" } },
  roms: { what: "Your own ROM", shape: { name: "string", bytes: "bytes" } },
};

export const STORE_NAMES = Object.keys(STORES) as readonly StoreName[];

/** Returns a stored record, or throws with what is wrong with it. */
export function checked<Store extends StoreName>(store: Store, record: Record<string, unknown>): Records[Store] {
  const { what, shape } = STORES[store];
  if (typeof record.version === "number" && record.version > RECORD_VERSION) {
    throw new JszxError(`${what} was written by a newer jszx. Reload the page to update it.`);
  }
  for (const [name, type] of Object.entries({ version: "number", ...shape })) {
    const value = record[name];
    const fits = type === "bytes" ? value instanceof Uint8Array : typeof value === type && value !== null;
    if (!fits) throw new JszxError(`${what} is damaged: its ${name} field cannot be read.`);
  }
  return record as unknown as Records[Store];
}

export function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
}
