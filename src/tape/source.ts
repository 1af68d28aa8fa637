import { checkFileBytes } from "./arguments.ts";

/** Bytes that need not all be in memory at once, such as an open file. */
export interface ByteSource {
  readonly size: number;
  read(offset: number, length: number): Uint8Array | Promise<Uint8Array>;
}

/** As much of a Blob or a File as we use. */
export interface BlobLike {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export type TapeInput = Uint8Array | BlobLike | ByteSource;

export function sourceOf(input: TapeInput): ByteSource {
  if (typeof input !== "object" || input === null || !("size" in input)) {
    const bytes: Uint8Array = checkFileBytes("The file", input);
    return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
  }
  if ("read" in input) return input;
  const read = async (offset: number, length: number): Promise<Uint8Array> =>
    new Uint8Array(await input.slice(offset, offset + length).arrayBuffer());
  return { size: input.size, read };
}

/** Reads what there is of a range. */
export async function readAt(source: ByteSource, offset: number, length: number): Promise<Uint8Array> {
  const there: number = Math.min(length, source.size - offset);
  return there > 0 && offset >= 0 ? source.read(offset, there) : new Uint8Array();
}
