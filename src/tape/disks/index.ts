import type { DiskFormat, ParsedTape, Tape } from "../tape.ts";
import { isAerco, readAerco } from "./aerco.ts";
import { asTape, TRACK_SIZE } from "./disk.ts";
import { isLarken, readLarken } from "./larken.ts";
import { isOliger, readOliger } from "./oliger.ts";

/** Which of the Timex clubs' disk systems wrote an image, judged by its first track. */
export function identifyDisk(start: Uint8Array): DiskFormat | undefined {
  if (start.length < TRACK_SIZE) return undefined;
  return isAerco(start) ? "aerco" : isLarken(start) ? "larken" : isOliger(start) ? "oliger" : undefined;
}

/** Each gives a disk's files as SAVE would put them on tape. */
export const DISK_READERS: Readonly<Record<DiskFormat, (image: Uint8Array) => ParsedTape>> = {
  aerco: (image) => asTape(readAerco(image)),
  larken: (image) => asTape(readLarken(image)),
  oliger: (image) => asTape(readOliger(image)),
};

export function isFromDisk({ format }: Pick<Tape, "format">): boolean {
  return format in DISK_READERS;
}
