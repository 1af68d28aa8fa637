import { JszxError } from "../../src/index.ts";
import type { Records, SessionRecord, StoreName } from "./records.ts";

type Stored = Record<string, unknown>;
type Shape = Readonly<Record<string, "string" | "number" | "object" | "bytes">>;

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

export const STORE_NAMES = Object.keys(STORES) as readonly StoreName[];

/** The version that a store's records are written in. */
export function versionOf(store: StoreName): number {
  return 1 + (STORES[store].migrations?.length ?? 0);
}

/** A stored record in today's form. Throws with what is wrong with it. */
export function migrate<Name extends StoreName>(store: Name, stored: Stored): Records[Name] {
  const { what, shape, migrations = [] } = STORES[store];
  const damaged = (field: string): JszxError =>
    new JszxError(`${what} is damaged: its ${field} field cannot be read.`, { code: "damaged" });
  const { version } = stored;
  if (typeof version !== "number" || !(version >= 1)) throw damaged("version");
  if (version > versionOf(store)) {
    throw new JszxError(`${what} was written by a newer jszx. Reload the page to update it.`, { code: "too-new" });
  }
  const record = migrations.slice(version - 1).reduce((old, step) => step(old), stored);
  for (const [name, type] of Object.entries(shape)) {
    const value = record[name];
    const fits = type === "bytes" ? value instanceof Uint8Array : typeof value === type && value !== null;
    if (!fits) throw damaged(name);
  }
  return record as unknown as Records[Name];
}
