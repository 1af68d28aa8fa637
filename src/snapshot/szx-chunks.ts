import { unzlibSync, zlibSync } from "fflate";
import { joinBytes, wordBytes } from "../bytes.ts";
import type { CartridgeChunk } from "../ula/index.ts";
import { ascii, copy, getLong, getWord, long, textAt } from "./bytes.ts";
import { damaged } from "./errors.ts";
import { CHUNK_SIZE } from "./memory.ts";

export interface Chunk {
  tag: string;
  body: Uint8Array;
}

const CHUNK_HEADER_SIZE: number = 8;
/** A page is a word of flags, its number and its bytes. */
const PAGE_HEADER_SIZE: number = 3;
const PAGE_FLAG = { zlib: 1, writable: 2, dock: 4 } as const;

/** A tag comes from the file, so it may be anything. */
function nameOf(tag: string): string {
  return tag.replaceAll("\0", "").replace(/[^ -~]/g, "?");
}

export function writeChunk(tag: string, ...parts: ArrayLike<number>[]): Uint8Array {
  const body = joinBytes(parts);
  return joinBytes([ascii(tag), long(body.length), body]);
}

export function readChunks(bytes: Uint8Array): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = 0; at < bytes.length; ) {
    // No tag begins with a zero: this is padding.
    if (bytes[at] === 0) break;
    const tag = textAt(bytes, at, 4);
    const start = at + CHUNK_HEADER_SIZE;
    at = start > bytes.length ? start : start + getLong(bytes, at + 4);
    if (at > bytes.length) throw damaged("szx", `it is cut off in its ${nameOf(tag)} chunk`);
    chunks.push({ tag, body: bytes.subarray(start, at) });
  }
  return chunks;
}

/** The body, once it is known to have the bytes that its reader will look at. */
function bodyOf({ tag, body }: Chunk, size: number): Uint8Array {
  if (body.length < size) throw damaged("szx", `its ${nameOf(tag)} chunk is too short`);
  return body;
}

export function findBody(chunks: readonly Chunk[], tag: string, size: number): Uint8Array | undefined {
  const chunk = chunks.find((candidate) => candidate.tag === tag);
  return chunk && bodyOf(chunk, size);
}

/** A zlib stream's last four bytes. fflate does not check them, and they are all that shows a flipped bit. */
function adler32(bytes: Uint8Array): number[] {
  const modulus = 65_521;
  let [a, b] = [1, 0];
  for (const byte of bytes) {
    a = (a + byte) % modulus;
    b = (b + a) % modulus;
  }
  return [b >> 8, b & 0xff, a >> 8, a & 0xff];
}

export function inflate(data: Uint8Array, size: number): Uint8Array | undefined {
  // No honest stream is this long, and the limit bounds the time that a hostile one can take.
  if (data.length > 2 * size + 64) return undefined;
  try {
    const bytes = unzlibSync(data, { out: new Uint8Array(size + 1) });
    return adler32(bytes).join() === data.subarray(-4).join() ? bytes : undefined;
  } catch {
    return undefined;
  }
}

export function writePage(tag: string, number: number, bytes: Uint8Array, flags: number = 0): Uint8Array {
  return writeChunk(tag, wordBytes(flags | PAGE_FLAG.zlib), [number], zlibSync(bytes));
}

export function pageNumberOf(chunk: Chunk): number {
  return bodyOf(chunk, PAGE_HEADER_SIZE)[2]!;
}

export function readPage(chunk: Chunk, size: number): Uint8Array {
  const number = pageNumberOf(chunk);
  const data = chunk.body.subarray(PAGE_HEADER_SIZE);
  const bytes = getWord(chunk.body, 0) & PAGE_FLAG.zlib ? inflate(data, size) : data;
  if (bytes?.length !== size) throw damaged("szx", `${chunk.tag} page ${number} does not unpack as it should`);
  return copy(bytes, 0, size);
}

/** The format's DOCK chunk has no way to name the HOME bank, so ours has the same layout under the tag HOME. */
export function writeCartridgePage({ bank, chunk, writable, bytes }: CartridgeChunk): Uint8Array {
  const flags = (writable ? PAGE_FLAG.writable : 0) | (bank === "dock" ? PAGE_FLAG.dock : 0);
  return writePage(bank === "home" ? "HOME" : "DOCK", chunk, bytes, flags);
}

export function readCartridgePage(page: Chunk): CartridgeChunk {
  const chunk = pageNumberOf(page);
  if (chunk > 7) throw damaged("szx", `it has a cartridge page numbered ${chunk}`);
  const flags = getWord(page.body, 0);
  const bank = page.tag === "HOME" ? "home" : flags & PAGE_FLAG.dock ? "dock" : "exrom";
  return { bank, chunk, writable: (flags & PAGE_FLAG.writable) !== 0, bytes: readPage(page, CHUNK_SIZE) };
}
