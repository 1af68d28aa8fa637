import { JszxError } from "../../src/index.ts";
import type { Records, SessionRecord, StoreName } from "./records.ts";

type Stored = Record<string, unknown>;
type Shape = Readonly<Record<string, "string" | "number" | "object" | "list" | "bytes">>;

interface Store {
  /** What to call one of its records in a message. */
  readonly what: string;
  /** The fields that a record of today's version must have. */
  readonly shape: Shape;
  /** The first turns version 1 into 2, and so on. To change a record, add one here, and a fixture of the old form. */
  readonly migrations?: readonly ((record: Stored) => Stored)[];
}

/** Version 1 held only drafts, and took a link's `machine` for the user's own choice. */
function sessionFrom1({ drafts, ...record }: Stored): Stored {
  const { link, wantedModel, tape } = record as Partial<SessionRecord>;
  const isLinks = wantedModel && new URLSearchParams(link?.address).get("machine")?.toLowerCase() === wantedModel;
  const choice = { model: wantedModel, reason: "the link asks for it" };
  return {
    ...record,
    ...(isLinks && { wantedModel: undefined, tape: tape && { ...tape, choice } }),
    // It does not say what it holds, so it is taken to hold something.
    holds: "work",
    texts: drafts,
    parts: [],
  };
}

const STORES: Readonly<Record<StoreName, Store>> = {
  desks: {
    what: "The record of where you left off",
    shape: { time: "number", title: "string", thumbnail: "string", state: "object", texts: "object", parts: "object" },
    migrations: [sessionFrom1],
  },
  parts: { what: "A part of where you left off", shape: {} },
  files: { what: "A stored file", shape: { contents: "object" } },
  shelf: { what: "An entry on the shelf", shape: { time: "number", name: "string", detail: "string" } },
  takes: { what: "A file on your own tape", shape: { time: "number", bytes: "bytes" } },
  saves: { what: "A named save", shape: { time: "number", name: "string", thumbnail: "string", bytes: "bytes" } },
  roms: { what: "Your own ROM", shape: { name: "string", bytes: "bytes" } },
  drafts: { what: "An earlier draft", shape: { time: "number", text: "string" } },
  recordings: { what: "A recording", shape: { time: "number", name: "string", seconds: "number", bytes: "bytes" } },
};

/** The values of the `parts` store, by their keys. Each has a version of its own. One of any other key is left as it is. */
const PARTS: ReadonlyMap<string, Store> = new Map<string, Store>([
  ["breakpoints", { what: "Your list of breakpoints", shape: { list: "list" } }],
  ["symbols", { what: "Your list of symbols", shape: { name: "string", list: "list" } }],
  ["paper", { what: "Your printed paper", shape: { sheets: "list" } }],
  ["disks", { what: "Your list of written disks", shape: { disks: "list" } }],
]);

export const STORE_NAMES = Object.keys(STORES) as readonly StoreName[];

/** The version that a store's records are written in. */
export function versionOf(store: StoreName): number {
  return 1 + (STORES[store].migrations?.length ?? 0);
}

/** A stored record in today's form. Throws with what is wrong with it. */
export function migrate<Name extends StoreName>(store: Name, stored: Stored): Records[Name] {
  const record = upToDate(STORES[store], stored);
  const part = store === "parts" && PARTS.get(String(record.id).split("/").at(-1)!);
  return (part ? { ...record, value: upToDate(part, Object(record.value)) } : record) as unknown as Records[Name];
}

function upToDate({ what, shape, migrations = [] }: Store, stored: Stored): Stored {
  const damaged = (field: string): JszxError =>
    new JszxError(`${what} is damaged: its ${field} field cannot be read.`, { code: "damaged" });
  const { version } = stored;
  if (typeof version !== "number" || !(version >= 1)) throw damaged("version");
  if (version > 1 + migrations.length) {
    throw new JszxError(`${what} was written by a newer jszx. Reload the page to update it.`, { code: "too-new" });
  }
  const record = migrations.slice(version - 1).reduce((old, step) => step(old), stored);
  for (const [name, type] of Object.entries(shape)) {
    if (!fits(record[name], type)) throw damaged(name);
  }
  return record;
}

function fits(value: unknown, type: Shape[string]): boolean {
  if (type === "bytes") return value instanceof Uint8Array;
  return type === "list" ? Array.isArray(value) : typeof value === type && value !== null;
}
