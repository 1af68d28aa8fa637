import type { WritableFormat } from "../../index.ts";
import { formatOf } from "../files.ts";

export const TAPE_FORMATS: readonly WritableFormat[] = ["tap", "tzx", "pzx", "wav"];

/** The format that an output's name asks for. Standard output gets a TZX, which can hold anything. */
export function tapeFormatOf(output: string): WritableFormat {
  return formatOf(output, TAPE_FORMATS, "tzx");
}
