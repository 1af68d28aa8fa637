import {
  chooseModel,
  diagnose,
  findBetterModel,
  identify,
  type MachineState,
  type ModelId,
  Spectrum,
  type Tape,
  type TapeFile,
  type WritableFormat,
  writeTape,
} from "../../src/index.ts";
import { type Contents, readAnyFile } from "../../src/internal.ts";

const SIGNATURE_BYTES = 64;

/** A file that is not a tape, with bytes that will open it again. */
interface Loose {
  kind: Spectrum["kind"];
  notes: readonly string[];
  bytes: Uint8Array;
}

/** What a file turned out to hold: a tape, a listing's program, or a whole machine. */
export type Opened = { name: string } & (
  | { tape: Tape }
  | (Loose & { program: TapeFile; model: ModelId })
  | (Loose & { state: MachineState })
);

export interface ReadRequest {
  file: Blob;
  name: string;
  /** Which of the entries that an earlier reading of this ZIP gave. */
  entry?: number;
  machine?: ModelId;
  /** Applies the repairs that a recording offers. */
  repair?: boolean;
}

async function read(
  request: ReadRequest,
  onProgress: (fraction: number) => void,
): Promise<Opened | { entries: string[] }> {
  const { file, entry, repair } = request;
  let { name } = request;
  let entries: string[] | undefined;
  // With no entry given, choosing none ends the opening, and the page is sent the names to ask about.
  const choose = (paths: string[]): number => {
    if (entry === undefined) entries = paths;
    else name = paths[entry]?.split("/").at(-1) ?? name;
    return entry ?? -1;
  };
  const format = identify(new Uint8Array(await file.slice(0, SIGNATURE_BYTES).arrayBuffer()));
  // A tape's machine is chosen when one of its programs is started, so no time is spent on that here.
  const isTape = (format !== undefined && format !== "zip" && format !== "tap") || /\.tap$/i.test(name);
  const machine = request.machine ?? (isTape ? "48" : undefined);
  let spectrum: Spectrum;
  try {
    spectrum = await Spectrum.open(file, { fileName: name, machine, repair, wait: false, choose, onProgress });
  } catch (error) {
    if (entries) return { entries };
    throw error;
  }
  const { kind, notes, deck } = spectrum;
  if (kind === "tape") return { name, tape: { ...deck.tape!, findings: diagnose(deck.tape!) } };
  const bytes = format === "zip" ? spectrum.machine.snapshot("jszx") : new Uint8Array(await file.arrayBuffer());
  const loose = { name, kind, notes, bytes };
  if (kind === "listing") return { ...loose, program: deck.tape!.files[0]!, model: spectrum.machine.model.id };
  return { ...loose, state: spectrum.machine.capture() };
}

/** What a file holds, and its name: for one that was chosen from a ZIP, the name that it had there. */
export type NamedContents = Contents & { name: string };

/** Reads any file. A ZIP of several gives their paths, until the request says which one is wanted. */
async function contents(
  { file, name, entry, machine, repair }: ReadRequest,
  onProgress: (fraction: number) => void,
): Promise<NamedContents | { entries: string[] }> {
  let entries: string[] | undefined;
  const choose = (paths: string[]): number => {
    entries = paths;
    return entry ?? -1;
  };
  try {
    const found = await readAnyFile(file, { fileName: name, machine, repair, choose, onProgress });
    const named = { ...found, name: (entries && found.name?.split("/").at(-1)) ?? name };
    return named.kind === "tape" ? { ...named, tape: { ...named.tape, findings: diagnose(named.tape) } } : named;
  } catch (error) {
    if (entries && entry === undefined) return { entries };
    throw error;
  }
}

/** Work that can take long enough to freeze a page. */
export const jobs = {
  read,
  contents,
  write: async ({ tape, format }: { tape: Tape; format: WritableFormat }) => writeTape(tape, format),
  chooseModel: async ({ tape, ...options }: { tape: Tape; file?: number; name: string }) => chooseModel(tape, options),
  findBetterModel: async ({ tape, file, failedOn }: { tape: Tape; file: number; failedOn: ModelId }) =>
    findBetterModel(tape, file, failedOn),
} as const;

export type Jobs = typeof jobs;
