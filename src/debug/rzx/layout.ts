// RZX 0.13, as Ramsoft specify it. Numbers are little-endian.

export const SIGNATURE: readonly number[] = Array.from("RZX!", (letter) => letter.charCodeAt(0));
export const FILE_HEADER = { major: 4, minor: 5, size: 10 } as const;
/** Older drafts stored frames in another way. Without security blocks, 0.13 is the same as this. */
export const MINOR_VERSION = 12;

/** Every block begins with its id and its whole length. The other offsets count from the id too. */
export const BLOCK = { length: 1, size: 5 } as const;
export const CREATOR = { id: 0x10, name: 5, nameLength: 20, major: 25, size: 29 } as const;
export const SNAPSHOT = { id: 0x30, flags: 5, extension: 9, length: 13, size: 17 } as const;
export const INPUT = { id: 0x80, frames: 5, tstate: 10, flags: 14, size: 18 } as const;

export const FLAG = { external: 1, encrypted: 1, compressed: 2 } as const;
/** A frame is a word of fetches, a word of port reads, and a byte for each read. */
export const FRAME_HEADER_SIZE = 4;
/** In place of the count of reads: they are those of the frame before. */
export const SAME_READS = 0xffff;

export const OUR_NAME = "jszx";
