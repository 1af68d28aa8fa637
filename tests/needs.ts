import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

/** `.ci/run` sets JSZX_NO_SKIPS, so that a check cannot go quiet there for want of something. */
function isMissing(what) {
  if (process.env.JSZX_NO_SKIPS) throw new Error(`These tests need ${what}, and may not be skipped here.`);
  return true;
}

/** For `skipIf`: whether any of these programs is not on PATH. */
export function lacks(...programs) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const absent = programs.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  return absent.length > 0 && isMissing(absent.join(" and "));
}

/** A path in the reference material, which is beside the repository and not in it. */
export const shared = (path) => fileURLToPath(new URL(`../../shared/${path}`, import.meta.url));

/** For `skipIf`: whether that part of the reference material is absent. */
export const lacksShared = (path) => !existsSync(shared(path)) && isMissing(shared(path));
