import { basename } from "node:path";
import { serialize } from "node:v8";
import { type Copy, closeness, type Section } from "../../internal.ts";
import { type Job, unreadable } from "../tape/check-job.ts";
import { takeTapes } from "../tape/find-tapes.ts";
import { Pool } from "../tape/pool.ts";
import type { Progress } from "../tape/progress.ts";
import type { Cache } from "./cache.ts";
import { digest, digestOfFile } from "./digest.ts";
import { entryOf, type LibraryJob, type LibrarySettings, unreadableCopy } from "./library-job.ts";
import { type NotesFile, notesFinder, readNotes } from "./notes-file.ts";
import type { Source } from "./sources.ts";

/** The cache's list of the tapes in each file, by the file's stamp. */
export const STAMPS = "stamps";
/** A tape from a ZIP is in memory while it waits. */
const WAITING_PER_THREAD = 4;

/** A file on disk, and what was found in it. */
export interface Surveyed {
  readonly source: string;
  readonly notes: NotesFile;
  /** Each of its tapes: its key in the cache, and its programs. */
  readonly tapes: readonly { readonly key: string; copies: Copy[] }[];
}

export interface SurveyOptions extends Omit<LibrarySettings, "cache"> {
  readonly jobs: number;
  /** Stands for this build of jszx. */
  readonly release: string;
}

/** The notes that change how a tape is checked, as against those that only change what is said of it. */
function runningNotes(sections: readonly Section[]): string {
  const rows = sections.map(({ heading, notes: { machine, keys, hide } }) => ({ heading, machine, keys, hide }));
  return JSON.stringify(rows.filter(({ machine, keys, hide }) => (machine ?? keys ?? hide) !== undefined));
}

/** Of a ZIP's notes, those that concern one of its tapes. */
function sectionsFor({ path, contents }: Job, file: string, sections: readonly Section[]): readonly Section[] {
  if (contents?.kind !== "tape") return sections;
  const subjects = [{ name: path, tape: contents.tape }, ...(contents.sides ?? [])].flatMap(({ name, tape }) =>
    [undefined, ...tape.files].map((each, number) => ({
      program: each?.name ?? null,
      number,
      entry: entryOf(name, file),
    })),
  );
  return sections.filter((section) => subjects.some((subject) => closeness(section, subject) > 0));
}

/** Stands for the contents of a tape from a ZIP, wherever the ZIP is. */
function digestOfEntry({ contents }: Job, file: string): string {
  const sides = contents?.kind === "tape" ? contents.sides?.map(({ name, tape }) => [entryOf(name, file), tape]) : [];
  return digest(serialize({ ...contents, sides }));
}

/**
 * Finds every program in some files. A file whose size and times are as before is not opened, and a tape whose
 * contents are as before is not checked.
 */
export async function survey(
  all: readonly Source[],
  cache: Cache,
  { jobs, release, ...options }: SurveyOptions,
  progress: Progress,
): Promise<{ files: Surveyed[]; checked: number }> {
  const conditions = digest(release, JSON.stringify(options));
  const settings: LibrarySettings = { ...options, cache: cache.folder };
  const pool = new Pool<LibraryJob, void>(new URL("./library-worker", import.meta.url), jobs, settings);
  const earlier = cache.read<Map<string, string[]>>(STAMPS);
  /** By key, so that two files that are the same share one check. */
  const running = new Map<string, Promise<void>>();
  /** The tapes whose threads died. They are worth another try next time. */
  const lost = new Map<string, Copy[]>();
  let failure: unknown;
  let checked = 0;

  const start = async (job: LibraryJob): Promise<void> => {
    if (running.has(job.key) || cache.copies(job.key)) return;
    while (running.size >= jobs * WAITING_PER_THREAD) await Promise.race(running.values());
    const fail = (error: unknown): void => {
      // A full disk is no fault of the tape's.
      if (error instanceof Error && "syscall" in error) failure = error;
      else lost.set(job.key, [unreadableCopy(job.path, job.file, unreadable(job.path, error).reason, job.key)[0]]);
    };
    const finish = (): void => void (running.delete(job.key) && checked++);
    running.set(job.key, pool.run(job).catch(fail).finally(finish));
  };

  const keysIn = async (source: Source, notes: NotesFile): Promise<string[]> => {
    const file = source.path;
    const keys: string[] = [];
    await takeTapes(source, options, async (found) => {
      if ("verdict" in found) {
        const key = digest(source.name, entryOf(found.path, file) ?? "", found.reason.replaceAll(file, ""));
        cache.store(key, [unreadableCopy(found.path, file, found.reason, key)]);
        keys.push(key);
        return;
      }
      const sections = sectionsFor(found, file, notes.sections);
      const contents = found.contents ? digestOfEntry(found, file) : await digestOfFile(file);
      const key = digest(conditions, contents, basename(found.path), runningNotes(sections));
      keys.push(key);
      await start({ ...found, file, key, sections });
    });
    return keys;
  };

  const stamps = new Map<string, string[]>();
  const files: Surveyed[] = [];
  const notesPath = notesFinder(all);
  // A wildcard names the notes along with their tapes.
  const notesPaths = new Set(all.map(({ path }) => notesPath(path)));
  const sources = all.filter(({ path }) => !notesPaths.has(path));
  try {
    for (const [index, source] of sources.entries()) {
      progress.show(`Checking file ${index + 1} of ${sources.length}; tapes checked: ${checked}`);
      const { name, path, stat } = source;
      const notes = await readNotes(notesPath(path));
      const times = stat?.isFile() ? `${stat.ino} ${stat.size} ${stat.mtimeNs} ${stat.ctimeNs}` : undefined;
      const stamp = times && digest(conditions, name, times, runningNotes(notes.sections));
      let tapes = earlier?.get(stamp ?? "")?.map((key) => ({ key, copies: cache.copies(key) }));
      if (!tapes?.every(({ copies }) => copies))
        tapes = (await keysIn(source, notes)).map((key) => ({ key, copies: undefined }));
      if (stamp)
        stamps.set(
          stamp,
          tapes.map(({ key }) => key),
        );
      files.push({ source: name, notes, tapes: tapes as Surveyed["tapes"] });
      if (failure) throw failure;
    }
    while (running.size > 0) {
      progress.show(`Tapes checked: ${checked}; still to check: ${running.size}`);
      await Promise.race(running.values());
    }
    if (failure) throw failure;
  } finally {
    await pool.close();
  }
  for (const tape of files.flatMap(({ tapes }) => tapes)) tape.copies ??= lost.get(tape.key) ?? cache.copies(tape.key)!;
  cache.write(STAMPS, stamps);
  return { files, checked };
}
