import { basename, extname } from "node:path";
import { type ModelId, Spectrum } from "../../index.ts";
import {
  type Examined,
  type Examiner,
  examineMachine,
  examineTape,
  notesOn,
  type Section,
  unexamined,
  withoutContent,
} from "../../internal.ts";
import { encodeSmallPng } from "../png.ts";
import { type Job, openJob, type ReadSettings, unreadable } from "../tape/check-job.ts";
import { Cache } from "./cache.ts";
import { digest } from "./digest.ts";

export interface LibraryJob extends Job {
  /** The file on disk. It is a ZIP if `path` goes on beyond it. */
  readonly file: string;
  readonly key: string;
  readonly sections: readonly Section[];
}

export interface LibrarySettings extends ReadSettings {
  readonly prefer?: ModelId;
  readonly cache: string;
}

/** A path within the file's ZIP; nothing for the file itself. */
export const entryOf = (path: string, file: string): string | undefined => path.slice(file.length + 1) || undefined;

/** A file that could not be checked. Its reason must not give away where the file is kept. */
export function unreadableCopy(path: string, file: string, reason: string, key: string): Examined {
  return unexamined(
    { verdict: "unreadable", reason: reason.replaceAll(file, basename(file)) },
    key,
    entryOf(path, file),
  );
}

async function examine(job: LibraryJob, settings: LibrarySettings): Promise<Examined[]> {
  const { path, file, sections } = job;
  const contents = await openJob(job, settings);
  const entry = entryOf(path, file);
  const examiner: Examiner = {
    prefer: ("model" in contents && contents.model) || settings.prefer,
    notesOn: (subject) => notesOn(sections, subject, false),
    digest,
    encodePng: encodeSmallPng,
  };
  if (contents.kind === "tape" || contents.kind === "listing") {
    const later = ("sides" in contents && contents.sides) || [];
    const sides = [{ name: path, tape: contents.tape }, ...later].map(({ name, tape }) => ({
      name: entryOf(name, file) ?? "",
      tape,
    }));
    return examineTape(sides, basename(path), examiner);
  }
  // A snapshot, a cartridge or a disk is for one machine, whatever the notes say.
  const { machine } = await Spectrum.open(contents, { wait: false });
  const extension = /^\.([a-z\d]{1,4})$/.exec(extname(path).toLowerCase())?.[1] ?? "bin";
  const bytes = "bytes" in contents ? contents.bytes : new Uint8Array();
  const onDisk = contents.kind === "disk" ? contents.tape : undefined;
  return [await examineMachine(machine, { bytes, extension, entry, onDisk }, examiner)];
}

/** Checks one tape, and puts what it finds in the cache. Whatever goes wrong with the tape is its verdict. */
export async function runLibraryJob(job: LibraryJob, settings: LibrarySettings): Promise<void> {
  const examined = await examine(job, settings).catch((error: unknown) => [
    unreadableCopy(job.path, job.file, unreadable(job.path, error).reason, job.key),
  ]);
  // The cache is in the site's folder, and may well be uploaded with it.
  const toKeep = (each: Examined): Examined =>
    notesOn(job.sections, each[0], false).hide ? withoutContent(each) : each;
  new Cache(settings.cache).store(job.key, examined.map(toKeep));
}
