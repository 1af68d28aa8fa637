import * as fs from "node:fs";
import {
  type ArchiveEntry,
  type ByteSource,
  identify,
  JszxError,
  listArchive,
  openTape,
  type ReadOptions,
  type Tape,
  TapeError,
  type TapeFormat,
} from "../../index.ts";
import { fileError, readInput } from "../files.ts";
import { findPath, osPath } from "../paths.ts";
import { note } from "../terminal.ts";
import { Progress } from "./progress.ts";

export interface InputFlags {
  readonly entry?: string;
  readonly repair?: boolean;
  readonly invert?: boolean;
}

/** As much as `identify` needs: a TAP's longest first block. */
const SNIFF_BYTES: number = 0x10002;
const MOST_NAMED: number = 8;

/** Lends a file as a source, so that a long recording or a large ZIP is never in memory whole. */
export async function withSource<T>(path: string, use: (source: ByteSource) => Promise<T>): Promise<T> {
  let file: number | undefined;
  try {
    const stat: fs.Stats | undefined = path === "-" ? undefined : fs.statSync(osPath(findPath(path)));
    if (!stat?.isFile()) {
      const bytes: Uint8Array = readInput(path);
      return await use({ size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) });
    }
    const opened: number = fs.openSync(osPath(findPath(path)), "r");
    file = opened;
    const read = (offset: number, length: number): Uint8Array => {
      const bytes: Uint8Array = new Uint8Array(length);
      return bytes.subarray(0, fs.readSync(opened, bytes, 0, length, offset));
    };
    return await use({ size: stat.size, read });
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? fileError(path, error) : error;
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}

export async function sniff(source: ByteSource, name?: string): Promise<TapeFormat | "zip" | undefined> {
  return identify(await source.read(0, Math.min(source.size, SNIFF_BYTES)), name);
}

function pathsOf(entries: readonly ArchiveEntry[]): string {
  const named: string[] = entries.slice(0, MOST_NAMED).map((entry) => entry.path);
  return named.join(", ") + (entries.length > MOST_NAMED ? ` and ${entries.length - MOST_NAMED} more` : "");
}

async function openFromZip(zip: ByteSource, wanted: string | undefined, options: ReadOptions): Promise<Tape> {
  const tapes: ArchiveEntry[] = (await listArchive(zip)).filter((entry) => entry.format);
  if (tapes.length === 0) return openTape(zip, options);
  const isWanted = ({ path }: ArchiveEntry): boolean => `/${path}`.toLowerCase().endsWith(`/${wanted?.toLowerCase()}`);
  const entry: ArchiveEntry | undefined =
    wanted === undefined ? tapes[0] : (tapes.find(({ path }) => path === wanted) ?? tapes.find(isWanted));
  if (!entry) throw new TapeError(`There is no tape named ${wanted}. The ZIP holds ${pathsOf(tapes)}.`);
  if (wanted === undefined && tapes.length > 1) {
    note(`This is ${entry.path}. With --entry you can choose ${pathsOf(tapes.slice(1))}.`);
  }
  return entry.open(options);
}

/** Opens the tape that a command was given. */
export async function openInput(path: string, { entry, repair, invert }: InputFlags): Promise<Tape> {
  const progress: Progress = new Progress();
  const onProgress = (fraction: number): void =>
    progress.show(`Decoding the recording: ${Math.floor(100 * fraction)}%`);
  const options: ReadOptions = { name: path, repair, invert, onProgress };
  try {
    return await withSource(path, async (source) => {
      if ((await sniff(source)) === "zip") return openFromZip(source, entry, options);
      if (entry !== undefined) throw new TapeError("This is no ZIP, so --entry has nothing to choose from.");
      return openTape(source, options);
    });
  } catch (error) {
    throw error instanceof TapeError ? new JszxError(`${path}: ${error.message}`) : error;
  } finally {
    progress.clear();
  }
}
