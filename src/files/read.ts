import { JszxError } from "../errors.ts";
import { sourceOf, TapeError, type TapeInput } from "../tape/index.ts";
import type { Contents, FileOptions, Format, Side } from "./format.ts";
import { formatsHolding, forSpectrum, identifyFile, refusal } from "./identify.ts";
import { sidesOf } from "./sides.ts";
import { listZip, nothingIn, type ZipMember } from "./zip.ts";

export interface AnyFileOptions extends FileOptions {
  /** Picks one of the files in a ZIP, by index. It is asked only if there are several. */
  choose?(paths: string[]): number | Promise<number>;
  /** Picks one by its path, or by the end of its path. */
  readonly entry?: string;
  /** Without either, the first tape that has a file of this name is taken, or else the first file. */
  readonly load?: string | number | false;
}

/** No more of a ZIP's tapes than this are read in search of a name. */
const MOST_SEARCHED = 200;
const MOST_SIDES = 16;
const MOST_NAMED = 8;

function pathsOf(members: readonly ZipMember[]): string {
  const more = members.length > MOST_NAMED ? ` and ${members.length - MOST_NAMED} more` : "";
  return (
    members
      .slice(0, MOST_NAMED)
      .map(({ path }) => path)
      .join(", ") + more
  );
}

/** Tapes come with notes, screens and POKEs that nobody means to open, so beside tapes only programs are offered. */
function offered(members: readonly ZipMember[]): ZipMember[] {
  const holding = (...kinds: string[]): ZipMember[] =>
    members.filter(({ format }) => format?.read && kinds.includes(format.holds));
  const tapes = holding("tape");
  const others = holding("disk", "snapshot", "state", "replay");
  if (tapes.length > 0) return [...tapes, ...others.filter(({ format }) => format!.id !== "scr")];
  const programs = holding("disk", "snapshot", "state", "replay", "listing");
  return programs.length > 0 ? programs : holding("pokes", "rom");
}

function memberNamed(members: readonly ZipMember[], wanted: string, what: string): ZipMember {
  const folded = (path: string): string => `/${path}`.normalize().toLowerCase();
  const member =
    members.find(({ path }) => path === wanted) ?? members.find(({ path }) => folded(path).endsWith(folded(wanted)));
  if (member) return member;
  throw new TapeError(`There is no ${what} named ${wanted}. The ZIP holds ${pathsOf(members)}.`, { code: "no-entry" });
}

async function memberWithFile(members: readonly ZipMember[], name: string): Promise<ZipMember | undefined> {
  const tapes = members.filter(({ format }) => format?.holds === "tape" && !format.isSlow);
  for (const member of tapes.slice(0, MOST_SEARCHED)) {
    const contents = await member.read().catch(() => undefined);
    const files = contents?.kind === "tape" ? contents.tape.files : [];
    if (files.some((file) => file.name.toLowerCase() === name.toLowerCase())) return member;
  }
  return undefined;
}

async function chooseMember(members: readonly ZipMember[], options: AnyFileOptions): Promise<ZipMember> {
  const { choose, entry, load } = options;
  if (entry !== undefined) return memberNamed(members, entry, "file");
  if (members.length === 1) return members[0]!;
  if (!choose)
    return (typeof load === "string" && (await memberWithFile(members, load))) || sidesOf(members[0]!, members)[0]!;
  const member = members[await choose(members.map(({ path }) => path))];
  if (!member) throw new JszxError("None of the files in the ZIP was chosen.", { code: "no-entry" });
  return member;
}

/** The sides of its title that follow one of a ZIP's tapes. A recording takes too long to read on the chance. */
export async function laterSides(member: ZipMember, members: readonly ZipMember[]): Promise<Side[]> {
  const title = sidesOf(
    member,
    members.filter(({ format }) => format?.holds === "tape" && !format.isSlow),
  );
  const sides: Side[] = [];
  for (const later of title.slice(title.indexOf(member) + 1).slice(0, MOST_SIDES)) {
    const contents = await later.read().catch(() => undefined);
    if (contents?.kind === "tape") sides.push({ name: later.path, tape: contents.tape });
  }
  return sides;
}

async function readFromZip(zip: TapeInput, options: AnyFileOptions): Promise<Contents> {
  const all = await listZip(zip);
  const members = offered(all);
  if (members.length === 0) throw nothingIn(all, "tape, snapshot or listing");
  const member = await chooseMember(members, options);
  const contents = await member.read(options);
  const sides = contents.kind === "tape" ? await laterSides(member, members) : [];
  if (sides.length > 0) Object.assign(contents, { sides });
  if (members.length > 1 && !options.choose && options.entry === undefined) {
    contents.notes.unshift(`The ZIP holds ${members.length} files; this is ${member.path}.`);
  }
  return contents;
}

/** A fault of a recording's own file is at a time and in no block, so nothing that loads a block would mention it. */
function withFaultsOfAudio(contents: Contents): Contents {
  const findings = contents.kind === "tape" && contents.tape.recording ? contents.tape.findings : [];
  const faults = findings.filter(({ block, seconds }) => block === undefined && seconds !== undefined);
  contents.notes.push(...faults.slice(0, MOST_NAMED).map(({ message }) => message));
  return contents;
}

/** Finds out what a file is, and reads it. A ZIP gives one of its files. */
export async function readAnyFile(input: TapeInput, options: AnyFileOptions = {}): Promise<Contents> {
  const file = sourceOf(input);
  const format = await identifyFile(file, options.fileName);
  if (format?.holds === "files") return withFaultsOfAudio(await readFromZip(file, options));
  if (format?.read) return withFaultsOfAudio(forSpectrum(await format.read(file, options), options));
  if (format || file.size === 0) throw refusal(file, format, "");
  const kinds = `a tape (${formatsHolding("tape")}, ZIP), a snapshot (${formatsHolding("snapshot")}), a +3 disk or a BASIC listing`;
  throw new JszxError(`This is not a Spectrum file. Open ${kinds}.`, {
    code: "unknown-format",
  });
}

export type TapeContents = Extract<Contents, { kind: "tape" | "disk" }>;

const givesTape = (format: Format | undefined): boolean => format?.holds === "tape" || format?.holds === "disk";

async function readTapeFromZip(zip: TapeInput, options: AnyFileOptions): Promise<Contents> {
  const all = await listZip(zip);
  const tapes = all.filter(({ format }) => givesTape(format));
  if (tapes.length === 0) throw nothingIn(all, "tape");
  const { entry } = options;
  const member = entry === undefined ? tapes[0]! : memberNamed(tapes, entry, "tape");
  const contents = await member.read(options);
  if (entry === undefined && tapes.length > 1) {
    contents.notes.unshift(`This is ${member.path}. With --entry you can choose ${pathsOf(tapes.slice(1))}.`);
  }
  return contents;
}

/** Reads whatever gives a tape: an image, a recording, a disk, or one of these in a ZIP. Anything else is refused. */
export async function readAnyTape(input: TapeInput, options: AnyFileOptions = {}): Promise<TapeContents> {
  const file = sourceOf(input);
  const format = await identifyFile(file, options.fileName);
  if (format?.holds === "files") return (await readTapeFromZip(file, options)) as TapeContents;
  if (options.entry !== undefined) {
    throw new TapeError("This is no ZIP, so --entry has nothing to choose from.", { code: "no-entry" });
  }
  if (givesTape(format)) return forSpectrum(await format!.read!(file, options), options) as TapeContents;
  if (format?.read) throw new TapeError(`This is ${format.name}, not a tape.`, { code: "not-a-tape" });
  throw refusal(file, format, `This is not a tape: ${formatsHolding("tape")} and ZIP can be read.`);
}
