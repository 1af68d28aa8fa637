import { TapeError } from "./error.ts";
import { grouped } from "./text.ts";

const LIMIT = { code: "limit" } as const;
const MB: number = 2 ** 20;

export const MAX_IMAGE_BYTES: number = 64 * MB;
/** A block can take one byte of the file and a hundred of memory. Real tapes have a few thousand at most. */
export const MAX_BLOCKS: number = 500_000;
export const MAX_RECORDING_HOURS: number = 12;
/** Of one that we write. */
export const MAX_WAV_BYTES: number = 2048 * MB;
export const MAX_ZIP_BYTES: number = 2048 * MB;
export const MAX_ZIP_ENTRIES: number = 10_000;
/** A ZIP in a ZIP is the deepest that we open. */
export const MAX_ZIP_DEPTH: number = 2;

export function checkImageSize(size: number): void {
  if (size <= MAX_IMAGE_BYTES) return;
  throw new TapeError(
    `The file is ${grouped(Math.ceil(size / MB))} MB, and the limit for a tape image is 64 MB.`,
    LIMIT,
  );
}

export function checkBlockCount(count: number): void {
  if (count > MAX_BLOCKS)
    throw new TapeError(`The tape has more than the limit of ${grouped(MAX_BLOCKS)} blocks.`, LIMIT);
}

export function tooLargeAs(format: string): TapeError {
  return new TapeError(
    `As ${format} the tape would pass the limits of 64 MB and ${grouped(MAX_BLOCKS)} blocks.`,
    LIMIT,
  );
}
