import { checkFileBytes } from "./arguments.ts";
import { identify } from "./identify.ts";
import { type ReadOptions, readTapeImage } from "./read-image.ts";
import { readRecordedTape } from "./recorded-tape.ts";
import { isAudioFormat } from "./recording/index.ts";
import type { Tape } from "./tape.ts";

/** Reads a TAP, TZX, PZX, CSW, WAV or AIFF file. Damage becomes findings; only a file with nothing to keep throws. */
export function readTape(bytes: Uint8Array, options: ReadOptions = {}): Tape {
  const file: Uint8Array = checkFileBytes("The file of readTape", bytes);
  return (isAudioFormat(identify(file, options.name)) ? readRecordedTape : readTapeImage)(file, options);
}
