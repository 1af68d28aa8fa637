import * as fs from "node:fs";
import { constants } from "node:os";
import { basename, dirname, extname, join, resolve } from "node:path";
import { JszxError } from "../index.ts";
import { findPath, osPath, pathOf } from "./paths.ts";

const MEGABYTE = 1024 * 1024;
const CHUNK_SIZE = 64 * 1024;
const STANDARD_INPUT = 0;
const STANDARD_OUTPUTS: ReadonlyMap<string, number> = new Map([
  ["-", 1],
  ["/dev/stdout", 1],
  ["/dev/stderr", 2],
]);

/** The files that this command reads and writes, by `identity`, so that no output can take the place of an input. */
const used = { read: new Set<string>(), written: new Set<string>(), isInputTaken: false };

/** To be called before each command. */
export function forgetFiles(): void {
  used.read.clear();
  used.written.clear();
  used.isInputTaken = false;
}

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "no such file or folder. Check the path.",
  ENOTDIR: "part of that path is a file, not a folder. Check the path.",
  EISDIR: "that is a folder. Name a file.",
  EACCES: "permission denied. Check who owns it.",
  EPERM: "permission denied. Check who owns it.",
  EROFS: "the file system is read-only. Choose another place.",
  ENOSPC: "the disk is full. Make room, or choose another place.",
  ELOOP: "its symbolic links go round in a circle.",
  ENAMETOOLONG: "the name is too long.",
};

/** What went wrong with a file, in one line. */
export function fileError(path: string, error: unknown): JszxError {
  if (error instanceof JszxError) return error;
  const { code = "", message } = error as NodeJS.ErrnoException;
  return new JszxError(`${path}: ${CAUSES[code] ?? message}`);
}

function attempt<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw fileError(path, error);
  }
}

/** The files that `--rom` names. */
export function readRoms(paths: readonly string[] | undefined): Uint8Array[] | undefined {
  return paths?.map((path) => readInput(path, MEGABYTE));
}

/** Reads a whole file, or standard input for "-". Pipes and devices stop at the limit too. */
export function readInput(path: string, limit: number = 64 * MEGABYTE): Uint8Array {
  const name = path === "-" ? "standard input" : path;
  const tooBig = new JszxError(`${name} is larger than the limit of ${Math.round(limit / MEGABYTE)} MB.`);
  if (path === "-" && used.isInputTaken)
    throw new JszxError('"-" is given twice, and standard input is only one file.');
  used.isInputTaken ||= path === "-";
  return attempt(name, () => {
    protectInput(path);
    const file = path === "-" ? STANDARD_INPUT : fs.openSync(osPath(findPath(path)), "r");
    try {
      const { size } = fs.fstatSync(file);
      if (size > limit) throw tooBig;
      let bytes = new Uint8Array(size + CHUNK_SIZE);
      let length = 0;
      for (;;) {
        const count = fs.readSync(file, bytes, length, Math.min(bytes.length - length, 64 * MEGABYTE), null);
        if (count === 0) break;
        length += count;
        if (length > limit) throw tooBig;
        if (length < bytes.length) continue;
        const larger = new Uint8Array(length * 2);
        larger.set(bytes);
        bytes = larger;
      }
      if (length === 0) throw new JszxError(`${name} is empty. Copy or download it again.`);
      return bytes.subarray(0, length);
    } finally {
      if (file !== STANDARD_INPUT) fs.closeSync(file);
    }
  });
}

function statOf(path: string): fs.BigIntStats | undefined {
  return attempt(path, () => fs.statSync(osPath(findPath(path)), { bigint: true, throwIfNoEntry: false }));
}

function realPath(path: string): string {
  return pathOf(fs.realpathSync.native(osPath(findPath(path)), "buffer"));
}

/** The same for any two paths to one file, through links or other spellings. */
function identity(path: string): string {
  const stat = statOf(path);
  if (stat) return `${stat.dev}:${stat.ino}`;
  return statOf(dirname(path)) ? join(realPath(dirname(path)), basename(path)) : resolve(path);
}

function overwrites(path: string): JszxError {
  return new JszxError(`${path} is the input, and would be overwritten. Choose another name.`);
}

/** Keeps every output of this command away from a file. `readInput` and `checkOutputs` do it for theirs. */
export function protectInput(path: string): void {
  const id = identity(path === "-" ? "/dev/stdin" : path);
  if (used.written.has(id)) throw overwrites(path);
  used.read.add(id);
}

/** Refuses, before any work is done, outputs that could not be written or would destroy something. */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: readonly (string | undefined)[]): void {
  for (const path of inputs) if (path) protectInput(path);
  if (outputs.filter((path) => path === "-").length > 1) {
    throw new JszxError('"-" is named for two outputs, and standard output can take only one. Give the other a file.');
  }
  const written = new Set<string>();
  for (const path of outputs) {
    if (path === undefined || STANDARD_OUTPUTS.has(path)) continue;
    if (path === "") throw new JszxError("An output file has an empty name. Give it one.");
    const stat = statOf(path);
    if (stat?.isDirectory() || path.endsWith("/")) throw fileError(path, { code: "EISDIR" });
    if (stat && !stat.isFile()) continue;
    const folder = dirname(path);
    if (!statOf(folder)) throw new JszxError(`Cannot write ${path}: there is no folder ${folder}. Create it first.`);
    attempt(path, () => fs.accessSync(osPath(findPath(stat ? path : folder)), fs.constants.W_OK));
    const id = identity(path);
    if (used.read.has(id)) throw overwrites(path);
    if (written.has(id)) throw new JszxError(`${path} is named for two outputs. Give each its own file.`);
    written.add(id);
    used.written.add(id);
  }
}

/** The format that an output's extension asks for. Standard output has none, and gets `standard`. */
export function formatOf<Format extends string>(path: string, formats: readonly Format[], standard: Format): Format {
  if (STANDARD_OUTPUTS.has(path)) return standard;
  const format = formats.find((candidate) => `.${candidate}` === extname(path).toLowerCase());
  if (format) return format;
  const endings = formats.map((candidate) => `.${candidate}`);
  throw new JszxError(
    `Cannot tell the format of ${path}. End it in ${endings.slice(0, -1).join(", ")} or ${endings.at(-1)}.`,
  );
}

export interface Output {
  /** Never throws: a failure is kept for `commit`, so that the work and its other outputs go on. */
  write(data: Uint8Array | string): void;
  /** Writing has failed, or the reader of a pipe has left, so there is no use in making more. */
  readonly isClosed: boolean;
  /** Replaces the first bytes, as for a header that gives a size. A pipe keeps the ones that it was sent. */
  rewriteStart(bytes: Uint8Array): void;
  /** Puts the finished file in place. Until then, an older file of that name is untouched. */
  commit(): void;
  discard(): void;
}

const unfinished = new Set<Output>();
process.on("exit", () => {
  for (const output of unfinished) output.discard();
});

/** A signal would end the process without its "exit" event, and leave temporary files behind. */
function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    if (process.listenerCount(signal) === 0) process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

function writeAll(file: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) {
    try {
      done += fs.writeSync(file, bytes, done);
    } catch (error) {
      // Node leaves its own pipes non-blocking, so a slow reader shows up as EAGAIN.
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

let temporaries = 0;

/**
 * A buffered file that appears whole or not at all. Devices and pipes, which cannot be replaced, are written to, and
 * "-" is standard output.
 */
export function openOutput(path: string): Output {
  const standard = STANDARD_OUTPUTS.get(path);
  const name = path === "-" ? "standard output" : path;
  const stat = standard ? undefined : statOf(path);
  if (stat?.isFile() && used.read.has(identity(path))) throw overwrites(path);
  const target = stat?.isFile() ? realPath(path) : findPath(path);
  const replaceable = !standard && (stat?.isFile() ?? true);
  const temporary = replaceable
    ? osPath(join(dirname(target), `.jszx-${process.pid}-${temporaries++}.tmp`))
    : undefined;
  const mode = stat ? Number(stat.mode) & 0o777 : 0o666;
  const file = standard ?? attempt(name, () => fs.openSync(temporary ?? osPath(target), temporary ? "wx" : "w", mode));
  let text = "";
  let failure: NodeJS.ErrnoException | undefined;

  const unlessFailed = (action: () => void): void => {
    try {
      if (!failure) action();
    } catch (error) {
      failure = error as NodeJS.ErrnoException;
    }
  };
  const flush = (): void => {
    unlessFailed(() => writeAll(file, Buffer.from(text)));
    text = "";
  };
  const close = (): void => {
    if (unfinished.delete(output) && !standard) fs.closeSync(file);
  };
  const output: Output = {
    write(data: Uint8Array | string): void {
      if (typeof data === "string") {
        text += data;
        if (text.length >= CHUNK_SIZE) flush();
      } else {
        flush();
        unlessFailed(() => writeAll(file, data));
      }
    },
    get isClosed(): boolean {
      return failure !== undefined;
    },
    rewriteStart(bytes: Uint8Array): void {
      flush();
      if (temporary) unlessFailed(() => fs.writeSync(file, bytes, 0, bytes.length, 0));
    },
    commit(): void {
      flush();
      unlessFailed(close);
      if (temporary) unlessFailed(() => fs.renameSync(temporary, osPath(target)));
      output.discard();
      // A reader such as `head` may leave early. That is no error.
      if (failure && failure.code !== "EPIPE") throw fileError(name, failure);
    },
    discard(): void {
      close();
      if (temporary) fs.rmSync(temporary, { force: true });
    },
  };
  unfinished.add(output);
  exitOnSignals();
  return output;
}

export function writeOutput(path: string, data: Uint8Array | string): void {
  const output = openOutput(path);
  output.write(data);
  output.commit();
}
