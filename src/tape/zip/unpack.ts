import { Inflate } from "fflate";
import { ByteWriter, hasText, uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { type ByteSource, readAt } from "../source.ts";
import { LOCAL_HEADER_LENGTH, type ZipEntry } from "./directory.ts";

export const STORED: number = 0;
const DEFLATED: number = 8;
const METHOD_NAMES: Readonly<Record<number, string>> = {
  1: "Shrink",
  6: "Implode",
  9: "Deflate64",
  12: "bzip2",
  14: "LZMA",
};
const READ_STEP: number = 256 * 1024;
/** Deflate packs at most about 1,000 to 1, which bounds what one step can make. */
const INFLATE_STEP: number = 8 * 1024;

/** Inflates as far as it can: a stream that is damaged or cut off simply ends. */
export async function* inflated(packed: ByteSource): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const inflater: Inflate = new Inflate((chunk) => void ready.push(chunk));
  for (let offset = 0; offset < packed.size; offset += READ_STEP) {
    const bytes: Uint8Array = await readAt(packed, offset, READ_STEP);
    for (let at = 0; at < bytes.length; at += INFLATE_STEP) {
      try {
        inflater.push(bytes.subarray(at, at + INFLATE_STEP));
      } catch {
        return;
      }
      yield* ready.splice(0);
    }
  }
}

/** A deflated file as a source. Reading forwards is cheap; going back starts the stream again. */
class InflatingSource implements ByteSource {
  readonly size: number;
  readonly #packed: ByteSource;
  #chunks: AsyncGenerator<Uint8Array> | undefined;
  #chunk: Uint8Array = new Uint8Array();
  #chunkAt: number = 0;
  /** Reads share the stream, so they take turns. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(packed: ByteSource, size: number) {
    this.#packed = packed;
    this.size = size;
  }

  read(offset: number, length: number): Promise<Uint8Array> {
    const result: Promise<Uint8Array> = this.#turn.then(() => this.#read(offset, Math.min(offset + length, this.size)));
    this.#turn = result.catch(() => undefined);
    return result;
  }

  async #read(from: number, to: number): Promise<Uint8Array> {
    if (!this.#chunks || from < this.#chunkAt) {
      [this.#chunks, this.#chunk, this.#chunkAt] = [inflated(this.#packed), new Uint8Array(), 0];
    }
    const out: ByteWriter = new ByteWriter();
    for (;;) {
      out.bytes(this.#chunk.subarray(Math.max(0, from - this.#chunkAt), to - this.#chunkAt));
      if (this.#chunkAt + this.#chunk.length >= to) break;
      const next: IteratorResult<Uint8Array> = await this.#chunks.next();
      if (next.done) break;
      this.#chunkAt += this.#chunk.length;
      this.#chunk = next.value;
    }
    return out.finish();
  }
}

/** The contents of one of a ZIP's files. It never gives more than the size that the ZIP declares, but may give less. */
export async function entrySource(zip: ByteSource, entry: ZipEntry): Promise<ByteSource> {
  if (entry.encrypted) throw new TapeError("The file is locked with a password: unpack it first.");
  if (entry.method !== STORED && entry.method !== DEFLATED) {
    const method: string = METHOD_NAMES[entry.method] ?? `method ${entry.method}`;
    throw new TapeError(`The file is packed with ${method}, which we cannot read: unpack it first.`);
  }
  const header: Uint8Array = await readAt(zip, entry.offset, LOCAL_HEADER_LENGTH);
  if (!hasText(header, 0, "PK\x03\x04")) throw new TapeError("The ZIP is damaged: the file is not where it should be.");
  const start: number = entry.offset + LOCAL_HEADER_LENGTH + uint(header, 26, 2) + uint(header, 28, 2);
  const size: number = Math.max(0, Math.min(entry.packedSize, zip.size - start));
  const packed: ByteSource = {
    size,
    read: (offset, length) => readAt(zip, start + offset, Math.min(length, size - offset)),
  };
  return entry.method === STORED
    ? { ...packed, size: Math.min(size, entry.size) }
    : new InflatingSource(packed, entry.size);
}
