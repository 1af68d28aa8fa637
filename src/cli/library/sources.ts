import * as fs from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { fileError } from "../files.ts";
import { osPath, pathOf } from "../paths.ts";
import { note } from "../terminal.ts";
import { type WalkedFile, walk } from "../walk.ts";
import { WORK_FOLDER } from "./site-folder.ts";

export interface Source extends WalkedFile {
  /** What the site calls it: its path from the folder that was given. */
  readonly name: string;
}

function realPath(path: string): string {
  try {
    return pathOf(fs.realpathSync.native(osPath(path), "buffer"));
  } catch (error) {
    throw fileError(path, error);
  }
}

/** The files under the paths that a build was given. A site is no source, even if it lies among them. */
export function findSources(roots: readonly string[]): Source[] {
  const realRoots = roots.map(realPath);
  const isWanted = (path: string): boolean => {
    const real = realPath(path);
    const isInside = realRoots.some((root) => real === root || real.startsWith(join(root, sep)));
    if (!isInside) note(`${path} is left out: it is a link to somewhere outside the folders that were given.`);
    return isInside && !fs.existsSync(osPath(join(path, WORK_FOLDER)));
  };
  const names = new Set<string>();
  const seen = new Set<string>();
  return [...walk(roots, isWanted)]
    .filter(({ path }) => !seen.has(resolve(path)) && seen.add(resolve(path)))
    .map((file) => {
      const root = basename(resolve(file.root));
      const within = relative(file.root, file.path).replaceAll(sep, "/");
      const plain = (within && roots.length > 1 ? `${root}/${within}` : within || root).replace(/\p{Cs}/gu, "\ufffd");
      let name = plain;
      for (let copy = 2; names.has(name); copy++) name = `(${copy})/${plain}`;
      names.add(name);
      return { ...file, name };
    });
}
