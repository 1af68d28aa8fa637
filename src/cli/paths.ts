import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { JszxError } from "../index.ts";

/** In a name that is not UTF-8, each byte above 127 is kept as a lone surrogate: this plus the byte. */
const RAW_BASE = 0xdc00;
const RAW_BYTE = /([\udc80-\udcff])/u;
/** What Node puts in an argument for bytes that are not UTF-8. */
const REPLACEMENT = "\ufffd";
/** Brackets are not wildcards, since the names of archived tapes are full of them. */
const WILDCARDS = /([*?]+)/;

/** A path as `node:fs` must be given it, if it may have come from the user or from `listFolder`. */
export function osPath(path: string): string | Buffer {
  if (!RAW_BYTE.test(path)) return path;
  const parts = path.split(RAW_BYTE);
  return Buffer.concat(parts.map((part, i) => (i % 2 ? Buffer.of(part.charCodeAt(0) - RAW_BASE) : Buffer.from(part))));
}

/** A path that `node:fs` gave as bytes, as a string that `osPath` turns back into them. */
export function pathOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : RAW_BASE + byte)));
}

/** The names in a folder, in order. */
export function listFolder(folder: string): string[] {
  return readdirSync(osPath(folder), "buffer").map(pathOf).sort();
}

/** The files that an argument may have named before Node replaced those of its bytes that are not UTF-8. */
function originalsOf(path: string): string[] {
  if (existsSync(osPath(path))) return [path];
  if (!path.includes(REPLACEMENT)) return [];
  return originalsOf(dirname(path)).flatMap((folder) =>
    listFolder(folder)
      .filter((name) => osPath(name).toString() === basename(path))
      .map((name) => join(folder, name)),
  );
}

async function matchesOf(path: string): Promise<string[]> {
  const named = originalsOf(path);
  if (named.length > 0 || !WILDCARDS.test(path)) return named;
  const { convertPathToPattern, glob } = await import("tinyglobby");
  const pattern = path.split(WILDCARDS).map((part, i) => (i % 2 || !part ? part : convertPathToPattern(part)));
  const matches = await glob(pattern.join(""), {
    onlyFiles: false,
    expandDirectories: false,
    absolute: isAbsolute(path),
    caseSensitiveMatch: process.platform !== "win32",
  });
  return [...new Set(matches.flatMap((match) => originalsOf(match.replace(/\/$/, ""))))].sort();
}

/** The files that arguments name, with `*`, `?` and `**` expanded. An argument that names nothing is kept. */
export async function expandPaths(paths: readonly string[]): Promise<string[]> {
  const expanded: string[][] = [];
  for (const [index, path] of paths.entries()) {
    // Different names can reach us as the same argument, and the first of those has stood for them all.
    if (path.includes(REPLACEMENT) && paths.indexOf(path) < index) continue;
    const matches = await matchesOf(path).catch(() => []);
    expanded.push(matches.length > 0 ? matches : [path]);
  }
  return expanded.flat();
}

function onlyOne(path: string, matches: readonly string[]): string {
  if (matches.length <= 1) return matches[0] ?? path;
  const some = `${matches.slice(0, 3).join(", ")}${matches.length > 3 ? " and more" : ""}`;
  throw new JszxError(`${path} matches ${matches.length} files (${some}), and only one can be used here.`);
}

export async function expandPath(path: string): Promise<string> {
  return onlyOne(path, await expandPaths([path]));
}

/** An option's file, or the folder of one that is yet to be written, by the name that it really has. */
export function findPath(path: string): string {
  if (!path.includes(REPLACEMENT)) return path;
  const matches = originalsOf(path);
  return matches.length > 0 ? onlyOne(path, matches) : join(findPath(dirname(path)), basename(path));
}
