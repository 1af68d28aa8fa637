import type { ByteSource } from "../../source.ts";
import { latin1 } from "../../text.ts";
import { viewOf } from "./pcm.ts";
import { bytesAt, type Work } from "./work.ts";

/** One part of a WAV or AIFF file. The offset and length are those of its body. */
export interface Chunk {
  readonly tag: string;
  readonly offset: number;
  readonly length: number;
}

export const FIRST_CHUNK: number = 12;
export const MAX_CHUNKS: number = 1000;
const HEADER_LENGTH: number = 8;
/** After the last chunk, this much is padding and not sound. */
const MOST_PADDING: number = 1024;
/** The chunks that follow the samples hold tags and pictures. A longer one is sound that looks like a chunk by chance. */
const LONGEST_NOTES: number = 2 ** 26;

export function* chunkAt(file: ByteSource, offset: number, littleEndian: boolean): Work<Chunk | undefined> {
  const header: Uint8Array = yield* bytesAt(file, offset, HEADER_LENGTH);
  if (header.length < HEADER_LENGTH) return undefined;
  const length: number = viewOf(header).getUint32(4, littleEndian);
  return { tag: latin1(header.subarray(0, 4)), offset: offset + HEADER_LENGTH, length };
}

/** Where the next chunk begins. */
export function endOf({ offset, length }: Omit<Chunk, "tag">): number {
  return offset + length + (length % 2);
}

/**
 * Whether sound goes on after the samples' chunk. It does when a recorder stopped before it wrote the true size, and
 * when a file has outgrown the 4 GB that the size can count.
 */
export function* runsOn(file: ByteSource, samples: Omit<Chunk, "tag">, littleEndian: boolean): Work<boolean> {
  if (file.size - endOf(samples) <= MOST_PADDING) return false;
  const next: Chunk | undefined = yield* chunkAt(file, endOf(samples), littleEndian);
  if (!next || /^(ID3|APET)/.test(next.tag)) return false;
  return !/^\w[\w ]{3}$/.test(next.tag) || next.length > Math.min(LONGEST_NOTES, file.size - next.offset);
}
