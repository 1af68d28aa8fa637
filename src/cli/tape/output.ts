import * as fs from "node:fs";
import { join } from "node:path";
import { JszxError, type Tape, type WritableFormat, writeTape } from "../../index.ts";
import { checkOutputs, fileError, writeOutput } from "../files.ts";
import { findPath, osPath } from "../paths.ts";
import { FELL_SHORT, note, raiseStatus } from "../terminal.ts";

export interface FolderFlags {
  readonly output: string;
  readonly force?: boolean;
}

const MOST_NAMED: number = 3;

export function isDamaged({ findings }: Tape): boolean {
  return findings.some(({ severity }) => severity === "error");
}

/** Writes a tape, and says what its format loses. A damaged one is written too, with exit status 1. */
export function saveTape(path: string, tape: Tape, format: WritableFormat, prefix: string = ""): void {
  if (tape.blocks.length === 0)
    throw new JszxError(`There is no tape signal to put in ${path}, so nothing was written.`);
  const { bytes, losses } = writeTape(tape, format);
  if (bytes.length === 0) {
    throw new JszxError(`The tape holds no bytes that a TAP could keep, so nothing was written to ${path}. Try .tzx.`);
  }
  writeOutput(path, bytes);
  for (const loss of losses) note(prefix + loss);
  if (isDamaged(tape)) raiseStatus(FELL_SHORT);
}

/** Refuses, before the long work of reading, what could never be the folder for a command's files. */
export function checkFolder({ output }: FolderFlags): void {
  if (output === "-" || output === "") throw new JszxError("This command writes several files, so -o needs a folder.");
  let stat: fs.Stats | undefined;
  try {
    stat = fs.statSync(osPath(findPath(output)), { throwIfNoEntry: false });
  } catch (error) {
    throw fileError(output, error);
  }
  if (stat && !stat.isDirectory()) throw new JszxError(`${output} is a file, and -o needs a folder.`);
}

/** Makes the folder, and gives the paths of these files in it. If any is there already, none is written unasked. */
export function pathsInFolder({ output, force }: FolderFlags, names: readonly string[]): string[] {
  const folder: string = findPath(output);
  const paths: string[] = names.map((name) => join(folder, name));
  let taken: string[];
  try {
    fs.mkdirSync(osPath(folder), { recursive: true });
    taken = paths.filter((path) => fs.lstatSync(osPath(path), { throwIfNoEntry: false }));
  } catch (error) {
    throw fileError(output, error);
  }
  if (taken.length > 0 && !force) {
    const more: string = taken.length > MOST_NAMED ? ` and ${taken.length - MOST_NAMED} more` : "";
    const subject: string = `${taken.slice(0, MOST_NAMED).join(", ")}${more} ${taken.length > 1 ? "exist" : "exists"}`;
    throw new JszxError(`${subject} already, so nothing was written. Choose another folder, or add --force.`, {
      code: "exists",
    });
  }
  checkOutputs(paths, []);
  return paths;
}
