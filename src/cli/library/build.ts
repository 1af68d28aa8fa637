import * as fs from "node:fs";
import { availableParallelism } from "node:os";
import { join, sep } from "node:path";
import { JszxError, type ModelId, VERDICTS } from "../../index.ts";
import { addressesOf, type CopyContent, type Found, gatherTitles, notesOn, siteFiles } from "../../internal.ts";
import { fileError } from "../files.ts";
import { builtFolder, libraryStyles } from "../package-files.ts";
import { osPath } from "../paths.ts";
import { Progress } from "../tape/progress.ts";
import { FELL_SHORT, note, print, raiseStatus, safe } from "../terminal.ts";
import { Cache } from "./cache.ts";
import { digest } from "./digest.ts";
import { mistakesIn, strayNotesWarning } from "./notes-file.ts";
import { SiteFolder, WORK_FOLDER } from "./site-folder.ts";
import { findSources, type Source } from "./sources.ts";
import { STAMPS, type Surveyed, survey } from "./survey.ts";

export interface LibraryFlags {
  readonly output: string;
  readonly title: string;
  readonly prefer?: ModelId;
  readonly repair?: boolean;
  readonly jobs?: number;
}

/** A copy, and where its content is in the cache. */
interface Place extends Found {
  readonly key: string;
  readonly index: number;
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** The files that are the same in every site: the emulator page, and the site's own scripts and styles. */
function fixedFiles(): Map<string, Uint8Array | string> {
  const under = (folder: string, prefix: string): [string, Uint8Array][] =>
    fs
      .readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => fs.statSync(join(folder, name)).isFile())
      .sort()
      .map((name) => [`${prefix}/${name.replaceAll(sep, "/")}`, fs.readFileSync(join(folder, name))]);
  return new Map<string, Uint8Array | string>([
    ...under(builtFolder("web"), "player"),
    ...under(builtFolder("library"), "assets"),
    ["assets/site.css", libraryStyles("site", "title")],
  ]);
}

/** A ZIP often holds one program in several formats. */
function isOneTitle(tapes: Surveyed["tapes"]): boolean {
  return new Set(tapes.flatMap(({ copies }) => copies.map(({ identity }) => identity))).size === 1;
}

/** Says which notes are sound, and yet have no effect. */
async function warnOfUnusedNotes(sources: readonly Source[], files: readonly Surveyed[]): Promise<void> {
  const withTapes = files.filter(({ tapes }) => tapes.length > 0);
  for (const { notes, tapes } of withTapes) {
    const line = notes.sections[0]?.lines.title;
    if (line && !isOneTitle(tapes))
      note(`${notes.path}:${line}: the title is not used, as there are several. Put it under a heading: [NAME].`);
  }
  const used = new Set(withTapes.map(({ notes }) => notes.path));
  for (const source of sources) {
    const warning = used.has(source.path) ? undefined : await strayNotesWarning(source);
    if (warning) note(warning);
  }
}

function placesIn({ source, notes, tapes }: Surveyed): Place[] {
  const title = isOneTitle(tapes) ? notes.sections[0]?.notes.title : undefined;
  return tapes.flatMap(({ key, copies }) =>
    copies.map((copy, index): Place => {
      const isAlone = copies.length === 1;
      const path = copy.entry ? `${source}/${copy.entry}` : source;
      const own = notesOn(notes.sections, copy, isAlone);
      return { copy, key, index, source: path, isAlone, notes: { ...own, title: own.title ?? title } };
    }),
  );
}

async function build(
  site: SiteFolder,
  paths: readonly string[],
  flags: LibraryFlags,
  progress: Progress,
): Promise<string[]> {
  const { title: name, prefer, repair, jobs = availableParallelism() } = flags;
  const fixed = fixedFiles();
  // The command's own files are named after their contents.
  const release = digest(...fixed.values(), ...fs.readdirSync(join(builtFolder("web"), "..")));
  const cache = new Cache(join(site.path, WORK_FOLDER, "cache"));
  const sources = findSources(paths);
  const { files, checked } = await survey(sources, cache, { release, jobs, prefer, repair }, progress);
  progress.clear();
  const all = files.flatMap(placesIn);
  if (all.length === 0) throw new JszxError(`There is no tape in ${paths.join(", ")}.`);
  const mistakes = files.flatMap(({ notes, tapes }) =>
    mistakesIn(
      notes,
      tapes.flatMap(({ copies }) => copies),
    ),
  );
  for (const mistake of mistakes) note(mistake);
  if (mistakes.length > 0) raiseStatus(FELL_SHORT);
  await warnOfUnusedNotes(sources, files);

  const hidden = new Set(all.filter(({ notes }) => notes.hide).map(({ copy }) => copy.identity));
  const places = all.filter(({ copy }) => !hidden.has(copy.identity));
  const titles = gatherTitles(places, site.record.addresses);
  const edition = digest(
    release,
    name,
    JSON.stringify(places.map(({ key, index, source, notes, copy }) => [key, index, source, notes, copy.verdict])),
  );
  let changes = { written: 0, removed: 0 };
  if (!site.holds(edition)) {
    const contentOf = ({ key, index, copy }: Place): CopyContent => {
      const content = copy.extension ? cache.content(key, index) : { listings: [] };
      if (content) return content;
      cache.remove((each) => each === key);
      throw new JszxError(`A file in ${cache.folder} was damaged, and has been removed. Build again.`);
    };
    let count = 0;
    for (const [path, data] of fixed) site.add(path, data);
    for (const [path, data] of siteFiles({ name, titles, edition, contentOf })) {
      site.add(path, data);
      progress.show(`Files of the site made: ${++count}`);
    }
    changes = site.commit(edition, addressesOf(titles));
    const [edited, ...others] = site.edited;
    const more = others.length > 0 ? ` The same goes for ${counted(others.length, "other file")}.` : "";
    if (edited) note(`${edited} had been changed since the last build, and was replaced.${more}`);
  }
  const wanted = new Set([STAMPS, ...all.map(({ key }) => key)]);
  // The cache has the whole of a title that only the notes on another tape hide.
  for (const { key, copy, notes } of all) if (hidden.has(copy.identity) && !notes.hide) wanted.delete(key);
  cache.remove((key) => !wanted.has(key));

  const verdicts = Object.keys(VERDICTS).flatMap((verdict) => {
    const count = titles.filter(({ shown }) => shown.copy.verdict === verdict).length;
    return count > 0 ? `${count} ${verdict}` : [];
  });
  return [
    `${safe(site.path)} has ${counted(titles.length, "title")}${titles.length > 0 ? `: ${verdicts.join(", ")}` : ""}.${hidden.size > 0 ? ` Hidden: ${hidden.size}.` : ""}`,
    `${counted(checked, "tape")} checked, ${counted(changes.written, "file")} written, ${changes.removed} removed.`,
  ];
}

export async function buildLibrary(paths: readonly string[], flags: LibraryFlags): Promise<void> {
  const progress = new Progress();
  let site: SiteFolder | undefined;
  try {
    if (flags.title.trim() === "") throw new JszxError("The site's name is empty. Give --title some text.");
    checkPaths(paths, flags.output);
    site = new SiteFolder(flags.output);
    const summary = await build(site, paths, flags, progress);
    progress.clear();
    print(summary.join("\n"));
  } catch (error) {
    progress.clear();
    throw error instanceof Error && "syscall" in error
      ? fileError((error as NodeJS.ErrnoException).path ?? flags.output, error)
      : error;
  } finally {
    site?.close();
  }
}

function checkPaths(paths: readonly string[], output: string): void {
  if (output === "" || output === "-") throw new JszxError("A site is a folder. Give -o its name.");
  const site = fs.statSync(output, { throwIfNoEntry: false });
  if (site && !site.isDirectory())
    throw new JszxError(`${output} is a file, and a site is a folder. Choose another name.`);
  for (const path of paths) {
    const { dev, ino } = fs.statSync(osPath(path));
    if (site?.dev === dev && site.ino === ino) {
      throw new JszxError(
        `${output} is where the tapes are. Give the site a folder of its own, such as ${join(output, "site")}.`,
      );
    }
  }
}
