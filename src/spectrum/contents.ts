import { loadRoms } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { isStateFile, type MachineState, readStateFile } from "../machine/index.ts";
import { identifySnapshot, readSnapshot, type Snapshot } from "../snapshot/index.ts";
import { type ArchiveEntry, identify, listArchive, openTape, type Tape, type TapeInput } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import type { Openable, OpenOptions } from "./options.ts";

/** What a file holds, and anything that its user should know about the way that it was read. */
export type Contents = { notes: string[] } & (
  | { kind: "empty" }
  | { kind: "tape" | "listing"; tape: Tape; model?: ModelId; name?: string }
  | { kind: "snapshot"; snapshot: Snapshot }
  | { kind: "state"; state: MachineState }
);

/** Only a recording or a ZIP may be larger, and those are read as streams. */
const LARGEST_IN_MEMORY = 64 * 1024 * 1024;
const SIGNATURE_SIZE = 64;
/** No snapshot or listing in a ZIP is larger, and no more of its files than this are looked into. */
const LARGEST_SNIFFED = 1024 * 1024;
const MOST_SNIFFED = 200;
const MOST_PROBLEMS = 5;
const TAPES = "TAP, TZX, PZX, CSW, WAV, ZIP";
const SNAPSHOTS = "SNA, Z80, SZX, SCR, DCK";

async function bytesOf(file: TapeInput, length: number): Promise<Uint8Array> {
  if ("subarray" in file) return file.subarray(0, length);
  const size = Math.min(length, file.size);
  return "read" in file ? file.read(0, size) : new Uint8Array(await file.slice(0, size).arrayBuffer());
}

async function readListing(bytes: Uint8Array, name: string, options: OpenOptions): Promise<Contents | undefined> {
  const { buildListing, describeProblem, isListing } = await import("./listings.ts");
  if (!isListing(bytes) && !/\.bas$/i.test(name)) return undefined;
  const build = await buildListing([{ name: name || "listing", text: bytes }], { machine: options.machine });
  const said = (severity: string): string[] =>
    build.problems.filter((problem) => problem.severity === severity).map(describeProblem);
  if (!build.tape) {
    const [first, ...others] = said("error");
    throw new JszxError(`${first}${others.length > 0 ? ` (and ${others.length} more)` : ""}`);
  }
  const notes = said("warning").slice(0, MOST_PROBLEMS);
  return { kind: "listing", tape: await openTape(build.tape), model: build.machine, notes };
}

async function isOpenable(entry: ArchiveEntry): Promise<boolean> {
  if (entry.problem || entry.size === 0 || entry.size > LARGEST_SNIFFED) return false;
  const bytes = await entry.bytes();
  if (isStateFile(bytes) || identifySnapshot(bytes, entry.path)) return true;
  return (await import("./listings.ts")).isListing(bytes);
}

async function readArchive(file: TapeInput, options: OpenOptions): Promise<Contents> {
  const entries = await listArchive(file);
  const usable = entries.filter((entry) => entry.format);
  // Tapes come with notes and screens that nobody means to open, so beside tapes only snapshots are offered.
  const others = entries.filter(
    (entry) => !entry.format && (usable.length === 0 || /\.(sna|z80|szx|dck)$/i.test(entry.path)),
  );
  for (const entry of others.slice(0, MOST_SNIFFED)) if (await isOpenable(entry)) usable.push(entry);
  if (usable.length === 0) {
    const failed = entries.find((entry) => entry.problem);
    throw new JszxError(failed ? `${failed.path}: ${failed.problem}` : "The ZIP holds no tape, snapshot or listing.");
  }
  const { choose, load } = options;
  let entry = usable[0];
  if (usable.length > 1 && choose) entry = usable[await choose(usable.map(({ path }) => path))];
  else if (usable.length > 1 && typeof load === "string") entry = (await entryWithFile(usable, load)) ?? entry;
  if (!entry) throw new JszxError("None of the files in the ZIP was chosen.");
  const contents: Contents = entry.format
    ? { kind: "tape", tape: await entry.open(options), name: entry.path, notes: [] }
    : await readFile(await entry.bytes(), { ...options, fileName: entry.path });
  if (usable.length > 1 && !choose)
    contents.notes.unshift(`The ZIP holds ${usable.length} files; this is ${entry.path}.`);
  return contents;
}

async function entryWithFile(entries: readonly ArchiveEntry[], name: string): Promise<ArchiveEntry | undefined> {
  for (const entry of entries.filter(({ format }) => format && format !== "wav").slice(0, MOST_SNIFFED)) {
    const tape = await entry.open().catch(() => undefined);
    if (tape?.files.some((file) => file.name.toLowerCase() === name.toLowerCase())) return entry;
  }
  return undefined;
}

async function readFile(file: TapeInput, options: OpenOptions): Promise<Contents> {
  const { fileName: name = "", onProgress, signal, repair } = options;
  const asTape = async (input: TapeInput): Promise<Contents & { tape: Tape }> => ({
    kind: "tape",
    tape: await openTape(input, { name, onProgress, signal, repair }),
    notes: [],
  });
  const start = await bytesOf(file, SIGNATURE_SIZE);
  const streamed = identify(start);
  if (streamed === "zip") return readArchive(file, options);
  const size = "subarray" in file ? file.length : file.size;
  if (streamed === "wav" || size === 0 || size > LARGEST_IN_MEMORY) return asTape(file);

  const bytes = await bytesOf(file, size);
  if (isStateFile(bytes)) return { kind: "state", state: readStateFile(bytes), notes: [] };
  const snapshotKind = identifySnapshot(bytes, name);
  if (identify(bytes, name)) {
    const contents = await asTape(bytes);
    // A TAP has no signature, so a snapshot can start like one. It will not hold a file.
    const isFeint = snapshotKind && contents.tape.format === "tap" && !contents.tape.files.some((each) => each.header);
    if (!isFeint || /\.tap$/i.test(name)) return contents;
  }
  if (snapshotKind) {
    const snapshot = readSnapshot(bytes, name, { machine: options.machine, rom: (await loadRoms("48"))[0] });
    return { kind: "snapshot", snapshot, notes: snapshot.notes };
  }
  const listing = await readListing(bytes, name, options);
  if (listing) return listing;
  // The tape reader has the last word, since it can name the files that are mistaken for tapes.
  return asTape(bytes).catch((error: Error) => {
    if (!error.message.startsWith("This is not a tape:")) throw error;
    throw new JszxError(
      `${name || "This"} is not a Spectrum file. Open a tape (${TAPES}), a snapshot (${SNAPSHOTS}) or a BASIC listing.`,
    );
  });
}

/** Finds out what a file is from its contents, and reads it. */
export async function readContents(file: Openable | undefined, options: OpenOptions): Promise<Contents> {
  if (file === undefined) return { kind: "empty", notes: [] };
  if (file instanceof ArrayBuffer) return readFile(new Uint8Array(file), options);
  if (typeof file !== "object" || file === null) {
    throw new JszxError("Spectrum.open takes a file's bytes, not its name: read the file first.");
  }
  if ("subarray" in file || "size" in file) return readFile(file, options);
  return "blocks" in file ? { kind: "tape", tape: file, notes: [] } : { kind: "state", state: file, notes: [] };
}
