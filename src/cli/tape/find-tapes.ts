import * as fs from "node:fs";
import { join } from "node:path";
import { type ArchiveEntry, type ByteSource, listArchive, type ReadOptions, TapeError } from "../../index.ts";
import { fileError } from "../files.ts";
import { type Job, type Row, unreadable } from "./check-job.ts";
import { sniff, withSource } from "./input.ts";

/** Takes a tape to check, or the verdict on a file that there is no use in checking. It resolves when it wants more. */
export type Taker = (found: Job | Row) => Promise<void>;

/** A file with such a name that is no tape deserves a verdict. Any other is somebody's readme or cover scan. */
const TAPE_NAME: RegExp = /\.(tap|tzx|pzx|csw|wav|zip)$/i;
const CLUTTER: RegExp = /^(\._|\.git$|__MACOSX$)/;

async function takeFromZip(
  path: string,
  zip: ByteSource,
  isNamed: boolean,
  options: ReadOptions,
  take: Taker,
): Promise<void> {
  const entries: ArchiveEntry[] = (await listArchive(zip)).filter(
    (entry) => entry.format || TAPE_NAME.test(entry.path),
  );
  if (entries.length === 0 && isNamed) throw new TapeError("The ZIP holds no tape.");
  for (const entry of entries) {
    const inner: string = `${path}/${entry.path}`;
    await take(
      await entry.open(options).then(
        (tape): Job => ({ path: inner, tape }),
        (error: unknown) => unreadable(inner, error),
      ),
    );
  }
}

/** Finds the tapes in files, folders and ZIPs, in order of name. */
export async function findTapes(paths: readonly string[], options: ReadOptions, take: Taker): Promise<void> {
  /** Links can lead to one folder twice, or round in a circle. */
  const visited: Set<string> = new Set();

  const visitFile = async (path: string, isNamed: boolean): Promise<void> => {
    const isTape: boolean = await withSource(path, async (source) => {
      const format: string | undefined = await sniff(source, path);
      if (format === "zip") await takeFromZip(path, source, isNamed, options, take);
      return format !== "zip" && (format !== undefined || isNamed || TAPE_NAME.test(path));
    });
    if (isTape) await take({ path });
  };

  const visit = async (path: string, isNamed: boolean): Promise<void> => {
    try {
      const stat: fs.BigIntStats = fs.statSync(path, { bigint: true });
      if (stat.isFile()) return await visitFile(path, isNamed);
      // A pipe in a folder would make us wait for ever, and one that is named can be read only once.
      if (!stat.isDirectory() && isNamed) throw new TapeError("This is neither a file nor a folder.");
      if (!stat.isDirectory() || visited.has(`${stat.dev}:${stat.ino}`)) return;
      visited.add(`${stat.dev}:${stat.ino}`);
      for (const name of fs.readdirSync(path).sort()) if (!CLUTTER.test(name)) await visit(join(path, name), false);
    } catch (error) {
      const isOfDisk: boolean = error instanceof Error && "syscall" in error;
      await take(unreadable(path, isOfDisk ? fileError(path, error) : error));
    }
  };

  for (const path of paths) await visit(path, true);
}
