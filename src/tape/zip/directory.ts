import { hasText, uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { MAX_ZIP_ENTRIES } from "../limits.ts";
import { type ByteSource, readAt } from "../source.ts";
import { grouped } from "../text.ts";
import { entryName, extraField } from "./names.ts";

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
export const ZIP64_FIELD: number = 1;
const LONGEST_DIRECTORY: number = 16 * 2 ** 20;

export function checkEntryCount(count: number): void {
  if (count > MAX_ZIP_ENTRIES)
    throw new TapeError(`The ZIP has more than the limit of ${grouped(MAX_ZIP_ENTRIES)} entries.`, { code: "limit" });
}

/** The fields that local and central headers share, from the flags on. */
export function sharedFields(header: Uint8Array): Omit<ZipEntry, "name" | "offset"> {
  const [crc, packedSize, size] = [uint(header, 8, 4), uint(header, 12, 4), uint(header, 16, 4)];
  return { encrypted: (header[0]! & 1) !== 0, method: uint(header, 2, 2), crc, packedSize, size };
}

export function withZip64(entry: ZipEntry, extra: Uint8Array): ZipEntry {
  const body: Uint8Array | undefined = extraField(extra, ZIP64_FIELD);
  if (!body) return entry;
  let field: number = 0;
  const wide = (narrow: number): number => (narrow === SEE_ZIP64 ? uint(body, 8 * field++, 8) : narrow);
  return { ...entry, size: wide(entry.size), packedSize: wide(entry.packedSize), offset: wide(entry.offset) };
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

/** Lists a ZIP without unpacking anything. Undefined if its directory is lost, or is not where it should be. */
export async function readDirectory(source: ByteSource): Promise<ZipEntry[] | undefined> {
  const directory: Uint8Array | undefined = await centralDirectory(source);
  if (!directory) return undefined;
  const entries: ZipEntry[] = [];
  for (let at = 0; hasText(directory, at, "PK\x01\x02"); ) {
    const nameAt: number = at + CENTRAL_HEADER_LENGTH;
    const extraAt: number = nameAt + uint(directory, at + 28, 2);
    const commentAt: number = extraAt + uint(directory, at + 30, 2);
    const extra: Uint8Array = directory.subarray(extraAt, commentAt);
    const name: string = entryName(directory.subarray(nameAt, extraAt), extra);
    const entry: ZipEntry = { ...sharedFields(directory.subarray(at + 8)), name, offset: uint(directory, at + 42, 4) };
    checkEntryCount(entries.push(withZip64(entry, extra)));
    at = commentAt + uint(directory, at + 32, 2);
  }
  return entries;
}
