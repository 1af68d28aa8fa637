import { type BigIntStats, statSync } from "node:fs";
import { join } from "node:path";
import type { JszxError } from "../index.ts";
import { fileError } from "./files.ts";
import { listFolder, osPath } from "./paths.ts";

export interface WalkedFile {
  readonly path: string;
  /** The argument that led to it. */
  readonly root: string;
  /** It is that argument itself. */
  readonly isNamed: boolean;
  /** Absent for standard input. */
  readonly stat?: BigIntStats;
  /** Why the file or folder cannot be looked at. */
  readonly error?: JszxError;
}

const CLUTTER: RegExp = /^(\._|\.git$|__MACOSX$)/;

/** The files that some arguments name, and those in the folders that they name, in order of name. */
export function* walk(
  roots: readonly string[],
  isWanted: (path: string) => boolean = () => true,
): Generator<WalkedFile> {
  /** Links can lead to one folder twice, or round in a circle. */
  const visited: Set<string> = new Set();

  function* visit(path: string, root: string): Generator<WalkedFile> {
    const file: WalkedFile = { path, root, isNamed: path === root };
    try {
      const stat: BigIntStats | undefined =
        path === "-" && file.isNamed ? undefined : statSync(osPath(path), { bigint: true });
      if (!file.isNamed && !isWanted(path)) return;
      if (!stat?.isDirectory()) {
        // A pipe in a folder would make its reader wait for ever.
        if (file.isNamed || stat!.isFile()) yield { ...file, stat };
      } else if (!visited.has(`${stat.dev}:${stat.ino}`)) {
        visited.add(`${stat.dev}:${stat.ino}`);
        for (const name of listFolder(path)) if (!CLUTTER.test(name)) yield* visit(join(path, name), root);
      }
    } catch (error) {
      yield { ...file, error: fileError(path, error) };
    }
  }

  for (const root of roots) yield* visit(root, root);
}
