import { hasText, uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { MAX_ZIP_ENTRIES } from "../limits.ts";
import { type ByteSource, readAt } from "../source.ts";
import { grouped, latin1 } from "../text.ts";

/** What a ZIP says of one of its files. None of it is trusted. */
export interface ZipEntry {
  readonly name: string;
  readonly method: number;
  readonly encrypted: boolean;
  readonly crc: number;
  readonly packedSize: number;
  readonly size: number;
  /** Of its local header. */
  readonly offset: number;
}

export const LOCAL_HEADER_LENGTH: number = 30;
const CENTRAL_HEADER_LENGTH: number = 46;
const END_LENGTH: number = 22;
const ZIP64_LOCATOR_LENGTH: number = 20;
const ZIP64_END_LENGTH: number = 56;
/** In a 32-bit field: see the ZIP64 one. */
const SEE_ZIP64: number = 0xffff_ffff;
const SIZES_FOLLOW_DATA: number = 8;
const LONGEST_DIRECTORY: number = 16 * 2 ** 20;

export function checkEntryCount(count: number): void {
  if (count > MAX_ZIP_ENTRIES)
    throw new TapeError(`The ZIP has more than the limit of ${grouped(MAX_ZIP_ENTRIES)} entries.`);
}

function entryName(bytes: Uint8Array): string {
  const utf8: string = new TextDecoder().decode(bytes);
  return (utf8.includes("\ufffd") ? latin1(bytes) : utf8).replaceAll("\\", "/");
}

/** The fields that local and central headers share, from the flags on. */
function sharedFields(header: Uint8Array): Omit<ZipEntry, "name" | "offset"> {
  const [crc, packedSize, size] = [uint(header, 8, 4), uint(header, 12, 4), uint(header, 16, 4)];
  return { encrypted: (header[0]! & 1) !== 0, method: uint(header, 2, 2), crc, packedSize, size };
}

function withZip64(entry: ZipEntry, extra: Uint8Array): ZipEntry {
  for (let at = 0; at < extra.length; at += 4 + uint(extra, at + 2, 2)) {
    if (uint(extra, at, 2) !== 1) continue;
    let field: number = 0;
    const wide = (narrow: number): number => (narrow === SEE_ZIP64 ? uint(extra, at + 4 + 8 * field++, 8) : narrow);
    return { ...entry, size: wide(entry.size), packedSize: wide(entry.packedSize), offset: wide(entry.offset) };
  }
  return entry;
}

async function centralDirectory(source: ByteSource): Promise<Uint8Array | undefined> {
  const tailAt: number = Math.max(0, source.size - (ZIP64_END_LENGTH + ZIP64_LOCATOR_LENGTH + END_LENGTH + 0xffff));
  const tail: Uint8Array = await readAt(source, tailAt, source.size);
  let end: number = tail.length - END_LENGTH;
  while (end >= 0 && !(tail[end] === 0x50 && hasText(tail, end, "PK\x05\x06"))) end--;
  if (end < 0) return undefined;
  const wide: number = end - ZIP64_LOCATOR_LENGTH - ZIP64_END_LENGTH;
  const [count, length, offset] =
    wide >= 0 && hasText(tail, wide, "PK\x06\x06")
      ? [uint(tail, wide + 32, 8), uint(tail, wide + 40, 8), uint(tail, wide + 48, 8)]
      : [uint(tail, end + 10, 2), uint(tail, end + 12, 4), uint(tail, end + 16, 4)];
  checkEntryCount(count);
  const directory: Uint8Array = await readAt(source, offset, Math.min(length, LONGEST_DIRECTORY));
  return count === 0 || hasText(directory, 0, "PK\x01\x02") ? directory : undefined;
}

/** A ZIP that was cut off has lost its directory, but each file that is left still has a header of its own. */
async function salvageEntries(source: ByteSource): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  for (let offset = 0; ; ) {
    const header: Uint8Array = await readAt(source, offset, LOCAL_HEADER_LENGTH);
    if (header.length < LOCAL_HEADER_LENGTH || !hasText(header, 0, "PK\x03\x04") || header[6]! & SIZES_FOLLOW_DATA)
      break;
    const name: string = entryName(await readAt(source, offset + LOCAL_HEADER_LENGTH, uint(header, 26, 2)));
    const entry: ZipEntry = { ...sharedFields(header.subarray(6)), name, offset };
    checkEntryCount(entries.push(entry));
    offset += LOCAL_HEADER_LENGTH + uint(header, 26, 2) + uint(header, 28, 2) + entry.packedSize;
  }
  if (entries.length === 0) throw new TapeError("The ZIP is cut off or damaged, and no file can be found in it.");
  return entries;
}

/** Lists a ZIP without unpacking anything. */
export async function readDirectory(source: ByteSource): Promise<ZipEntry[]> {
  const directory: Uint8Array | undefined = await centralDirectory(source);
  if (!directory) return salvageEntries(source);
  const entries: ZipEntry[] = [];
  for (let at = 0; hasText(directory, at, "PK\x01\x02"); ) {
    const nameAt: number = at + CENTRAL_HEADER_LENGTH;
    const extraAt: number = nameAt + uint(directory, at + 28, 2);
    const commentAt: number = extraAt + uint(directory, at + 30, 2);
    const name: string = entryName(directory.subarray(nameAt, extraAt));
    const entry: ZipEntry = { ...sharedFields(directory.subarray(at + 8)), name, offset: uint(directory, at + 42, 4) };
    checkEntryCount(entries.push(withZip64(entry, directory.subarray(extraAt, commentAt))));
    at = commentAt + uint(directory, at + 32, 2);
  }
  return entries;
}
