import {
  chooseModel,
  diagnose,
  findBetterModel,
  type ModelId,
  type Tape,
  type WritableFormat,
  writeTape,
} from "../../src/index.ts";
import { type Contents, needsUsr0, readAnyFile } from "../../src/internal.ts";

export interface ReadRequest {
  file: Blob;
  name: string;
  /** Which of the entries that an earlier reading of this ZIP gave. */
  entry?: number;
  /** Takes the ZIP's tape that has a file of this name, or with false its first, and asks nothing. */
  load?: string | false;
  machine?: ModelId;
  /** Applies the repairs that a recording offers. */
  repair?: boolean;
  /** Further recordings of the same side. */
  takes?: Blob[];
}

/** What a file holds, and its name: for one that was chosen from a ZIP, the name that it had there. */
export type NamedContents = Contents & { name: string };

/** Reads any file. A ZIP of several gives their paths, until the request says which one is wanted. */
async function contents(
  { file, name, entry, load, machine, repair, takes }: ReadRequest,
  onProgress: (fraction: number) => void,
): Promise<NamedContents | { entries: string[] }> {
  let entries: string[] | undefined;
  const choose = (paths: string[]): number => {
    entries = paths;
    return entry ?? -1;
  };
  try {
    const choice = load === undefined ? { choose } : { load };
    const found = await readAnyFile(file, { fileName: name, machine, repair, takes, onProgress, ...choice });
    const named = { ...found, name: found.name?.split("/").at(-1) ?? name };
    return named.kind === "tape" ? { ...named, tape: { ...named.tape, findings: diagnose(named.tape) } } : named;
  } catch (error) {
    if (entries && entry === undefined) return { entries };
    throw error;
  }
}

/** Work that can take long enough to freeze a page. */
export const jobs = {
  contents,
  write: async ({ tape, format }: { tape: Tape; format: WritableFormat }) => writeTape(tape, format),
  chooseModel: async ({ tape, ...options }: { tape: Tape } & Parameters<typeof chooseModel>[1]) =>
    chooseModel(tape, options),
  needsUsr0: async ({ tape, file }: { tape: Tape; file: number }) => needsUsr0(tape, file),
  findBetterModel: async ({ tape, file, failedOn }: { tape: Tape; file: number; failedOn: ModelId }) =>
    findBetterModel(tape, file, failedOn),
} as const;

export type Jobs = typeof jobs;
