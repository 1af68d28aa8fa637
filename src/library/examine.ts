import { type BasicFile, basicFileOn, programFile } from "../basic/index.ts";
import { checkMachine, checkTape, findTitles, isReconstruction, type ProgramCheck } from "../check/index.ts";
import type { Machine, Side } from "../machine/index.ts";
import { cutTape, describeFile, joinTapes, type Tape, type TapeFile, writeTape } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import type { Copy, CopyContent, FileRow, TapeWords } from "./copy.ts";
import { type ShownListing, showListing, withoutNumber } from "./listing.ts";
import type { Notes, Subject } from "./notes.ts";
import { wordsInListing } from "./search.ts";
import { hashLines } from "./versions.ts";

/** What a host supplies for looking at a tape. */
export interface Examiner {
  readonly prefer: ModelId | undefined;
  notesOn(subject: Subject): Notes;
  digest(...parts: (string | Uint8Array)[]): string;
  encodePng(picture: NonNullable<ProgramCheck["picture"]>): Uint8Array;
}

export type Examined = readonly [Copy, CopyContent];

type Parts = Pick<Copy, "identity" | "entry"> &
  Partial<Pick<Copy, "number" | "labels" | "files" | "tapeWords" | "extension">>;

function wordsOn({ blocks }: Tape): TapeWords {
  const fields = blocks.flatMap((block) => (block.kind === "info" ? block.fields : []));
  const values = (name: string): string[] =>
    fields
      .filter((field) => field.name === name)
      .map(({ text }) => text.trim())
      .filter(Boolean);
  const [title, author, year, publisher] = ["Title", "Author", "Year", "Publisher"].map((name) => values(name)[0]);
  const texts = blocks.flatMap((block) => (block.kind === "text" && block.text.trim()) || []);
  return { title, author, year, publisher, comments: values("Comment"), texts: [...new Set(texts)] };
}

function examined(check: ProgramCheck, parts: Parts, content: CopyContent): Examined {
  const { program, machine, machineReason, verdict, reason, notes, uses, udgs } = check;
  const lines = content.listings.flatMap((listing) => listing.lines.map(withoutNumber));
  const copy: Copy = {
    ...{ program, machine, machineReason, verdict, reason, notes, uses },
    ...{
      number: undefined,
      labels: [],
      files: [],
      tapeWords: { comments: [], texts: [] },
      extension: undefined,
      ...parts,
    },
    hasScreenshot: content.screenshot !== undefined,
    lineCount: lines.length,
    lineHashes: hashLines(lines),
    words: wordsInListing(lines),
  };
  return [copy, { ...content, udgs }];
}

/** A file with a verdict and nothing to show: it cannot be read, or holds nothing to load. */
export function unexamined(
  check: Pick<ProgramCheck, "verdict" | "reason">,
  identity: string,
  entry: string | undefined,
): Examined {
  const nothing = { program: null, file: null, machine: null, loaded: [], uses: [], notes: [] };
  return examined({ ...nothing, ...check }, { identity, entry }, { listings: [] });
}

/** As little of a title as will tell its copies, and the notes that name it. */
export function withoutContent([{ identity, entry, program, number, verdict }]: Examined): Examined {
  const [copy, content] = unexamined({ verdict, reason: "" }, identity, entry);
  return [{ ...copy, program, number }, content];
}

async function listingsOf(files: readonly (BasicFile | undefined)[], machine: ModelId | null): Promise<ShownListing[]> {
  const listings: ShownListing[] = [];
  for (const file of files) {
    const prefix = listings.length === 0 ? "line-" : `part-${listings.length + 1}-line-`;
    if (file?.header.type === "program") listings.push(await showListing(file, prefix, machine ?? undefined));
  }
  return listings.filter(({ lines }) => lines.length > 0);
}

function rowOf(file: TapeFile): FileRow {
  return { name: file.name, description: describeFile(file), length: file.length, health: file.health };
}

function labelsOf({ files, findings }: Tape, own: readonly number[]): string[] {
  const repairs = findings.filter(({ severity, file = -1 }) => severity === "repair" && own.includes(file));
  const labels = repairs.map(({ code }) => (code === "salvage" ? "salvaged" : "repaired"));
  return [...new Set(labels), ...(isReconstruction(files[own[0]!]!) ? ["reconstruction"] : [])];
}

/** Names do not count, and nor does the word of a CODE file's header that the ROM ignores. */
function identityOf(files: readonly TapeFile[], { digest }: Examiner): string {
  const heading = ({ type, length, autostart, address }: TapeFile): string =>
    `${type} ${length} ${autostart ?? address}`;
  return digest(...files.flatMap((file) => [heading(file), file.data]));
}

/** One check for each title. Files that no program leads to are titles too. */
async function checkTitles(
  tape: Tape,
  name: string,
  notesOn: (file: number) => Notes,
  { prefer }: Examiner,
): Promise<ProgramCheck[]> {
  const forFile = (file: number): Notes => {
    const { machine, keys } = notesOn(file);
    return { machine, keys };
  };
  const checks = new Map<number | null, ProgramCheck>();
  const add = async (file?: number): Promise<void> => {
    for await (const check of checkTape(tape, { name, prefer, picture: true, forFile, file })) {
      if (check.partOf === undefined && !checks.has(check.file)) checks.set(check.file, check);
    }
  };
  await add();
  const met = new Set([...checks.values()].flatMap(({ file, loaded }) => [file, ...loaded]));
  for (const { files } of findTitles(tape)) {
    if (!met.has(files[0]!) && tape.files[files[0]!]!.header) await add(files[0]);
  }
  return [...checks.values()];
}

/** The titles on a tape, or on the sides of one. A side is named by its path in a ZIP, or by nothing. */
export async function examineTape(sides: readonly Side[], name: string, examiner: Examiner): Promise<Examined[]> {
  const tape = sides.length === 1 ? sides[0]!.tape : joinTapes(sides.map((side) => side.tape));
  const places = sides.flatMap((side) => side.tape.files.map((_, index) => ({ side, number: index + 1 })));
  const placeOf = (file: number | null): { side: Side; number?: number } => places[file ?? -1] ?? { side: sides[0]! };
  const notesOn = (file: number): Notes => {
    const { side, number } = placeOf(file);
    return examiner.notesOn({ program: tape.files[file]!.name, number, entry: side.name || undefined });
  };
  const groups = findTitles(tape).flatMap(({ files }) => files.map(() => files));
  const all = await checkTitles(tape, name, notesOn, examiner);
  // Damage that no run met is a part of the title that it lies in, if there is one.
  const isPart = ({ file, machine }: ProgramCheck): boolean =>
    machine === null && all.some((other) => other.machine && (file === null || groups[other.file!]!.includes(file)));
  const checks = all.filter((check) => !isPart(check));
  const starts = checks.map(({ file }) => file);

  const filesOf = ({ file, loaded }: ProgramCheck): number[] => {
    if (file === null) return [...tape.files.keys()];
    const own = new Set([...groups[file]!.filter((each) => each >= file), ...loaded]);
    return [...own].sort((a, b) => a - b);
  };
  const contents = checks.map(filesOf);
  // A title that loads a hidden one must not bring it back in its download.
  const published = contents.map((files) =>
    files.filter((file, at) => at === 0 || !(starts.includes(file) && notesOn(file).hide)),
  );
  const cuts = cutTape(tape, published);
  const extension = tape.format === "tap" ? "tap" : "tzx";

  const describe = async (check: ProgramCheck, index: number): Promise<Examined> => {
    const { side, number } = placeOf(check.file);
    const entry = side.name || undefined;
    const files = published[index]!.map((file) => tape.files[file]!);
    if (files.length === 0) return unexamined(check, examiner.digest(writeTape(tape, "tzx").bytes), entry);
    const damage = all.filter(
      (other) => isPart(other) && (other.file === null || contents[index]!.includes(other.file)),
    );
    const listed = published[index]!.filter((file, at) => at === 0 || !starts.includes(file));
    return examined(
      { ...check, notes: [...damage.map(({ reason }) => reason), ...check.notes] },
      {
        identity: identityOf(
          contents[index]!.map((file) => tape.files[file]!),
          examiner,
        ),
        ...{ entry, number, extension, labels: labelsOf(tape, published[index]!), tapeWords: wordsOn(side.tape) },
        files: files.map(rowOf),
      },
      {
        download: writeTape(cuts[index]!, extension).bytes,
        listings: await listingsOf(
          listed.map((file) => basicFileOn(tape, file)),
          check.machine,
        ),
        screenshot: check.picture && examiner.encodePng(check.picture),
      },
    );
  };
  return Promise.all(checks.map(describe));
}

/** The title of a snapshot, a cartridge or a disk that has set a machine going. Its download is the file itself. */
export async function examineMachine(
  machine: Machine,
  file: { bytes: Uint8Array; extension: string; entry: string | undefined; onDisk?: Tape },
  examiner: Examiner,
): Promise<Examined> {
  const { bytes, extension, entry, onDisk } = file;
  const inMemory = machine.program();
  const programs = onDisk?.files.map((_, index) => basicFileOn(onDisk, index)) ?? [
    inMemory && programFile(inMemory, ""),
  ];
  const listings = await listingsOf(programs, machine.model.id);
  const check = checkMachine(machine, {
    picture: true,
    keys: examiner.notesOn({ program: null, number: undefined, entry }).keys,
  });
  return examined(
    check,
    { identity: examiner.digest(bytes), entry, extension, files: onDisk?.files.map(rowOf) ?? [] },
    {
      download: bytes,
      listings,
      screenshot: check.picture && examiner.encodePng(check.picture),
    },
  );
}
