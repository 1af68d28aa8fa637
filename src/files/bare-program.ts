import { headerFor } from "../basic/index.ts";
import { createTape, fileBlocks } from "../tape/index.ts";
import type { Contents, FileOptions } from "./format.ts";
import { tapeNameOf } from "./source.ts";

export function isBareProgram(bytes: Uint8Array): boolean {
  return headerFor(bytes, "") !== undefined;
}

/** Tokenised BASIC with no header, as `zmakebas -r` and `tape extract` write it. */
export function bareProgramContents(bytes: Uint8Array, { fileName }: FileOptions): Contents {
  return { kind: "tape", tape: createTape(fileBlocks(headerFor(bytes, tapeNameOf(fileName))!, bytes)), notes: [] };
}
