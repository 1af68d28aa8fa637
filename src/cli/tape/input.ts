import * as fs from "node:fs";
import type { ByteSource, Tape } from "../../index.ts";
import { type AnyFileOptions, aboutFile, readAnyTape } from "../../internal.ts";
import { fileError, protectInput, readInput } from "../files.ts";
import { expandPaths, findPath, osPath } from "../paths.ts";
import { note } from "../terminal.ts";
import { Progress } from "./progress.ts";

export interface InputFlags {
  readonly entry?: string;
  readonly repair?: boolean;
  readonly invert?: boolean;
  readonly take?: readonly string[];
}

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

async function withSources<T>(paths: readonly string[], use: (sources: ByteSource[]) => Promise<T>): Promise<T> {
  const [first, ...rest] = paths;
  if (first === undefined) return use([]);
  return withSource(first, (source) => withSources(rest, (others) => use([source, ...others])));
}

/** Reads a command's input in some way, with its further takes, and shows the progress of a recording. */
export async function readWithTakes<T extends { readonly notes: readonly string[] }>(
  path: string,
  { entry, repair, invert, take = [] }: InputFlags,
  read: (source: ByteSource, options: AnyFileOptions) => Promise<T>,
): Promise<T> {
  const progress: Progress = new Progress();
  const onProgress = (fraction: number): void =>
    progress.show(`Decoding the recording: ${Math.floor(100 * fraction)}%`);
  const paths: string[] = [path, ...(await expandPaths(take))];
  paths.forEach(protectInput);
  try {
    const options: AnyFileOptions = { fileName: path, entry, repair, invert, onProgress, anyComputer: true };
    const contents: T = await withSources(paths, ([source, ...takes]) =>
      aboutFile(paths.join(", "), () => read(source!, { ...options, takes })),
    );
    progress.clear();
    for (const text of contents.notes) note(text);
    return contents;
  } finally {
    progress.clear();
  }
}

/** Opens the tape that a command was given. */
export async function openInput(path: string, flags: InputFlags): Promise<Tape> {
  return (await readWithTakes(path, flags, readAnyTape)).tape;
}
