import { JszxError, type WritableFormat } from "../../index.ts";

export const TAPE_FORMATS: readonly WritableFormat[] = ["tap", "tzx", "pzx", "wav"];

/** The format that an output's extension, given without its dot, asks for. */
export function tapeFormatOf(output: string, extension: string): WritableFormat {
  const format = TAPE_FORMATS.find((each) => each === extension.toLowerCase());
  if (format) return format;
  throw new JszxError(`Cannot tell what to write to ${output}. End its name in .tap, .tzx, .pzx or .wav.`);
}
