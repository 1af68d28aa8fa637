import { hasText, uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { MAX_ZIP_BYTES } from "../limits.ts";
import { type ByteSource, readAt } from "../source.ts";
import {
  checkEntryCount,
  LOCAL_HEADER_LENGTH,
  sharedFields,
  withZip64,
  ZIP64_FIELD,
  type ZipEntry,
} from "./directory.ts";
import { entryName, extraField } from "./names.ts";
import { inflated, STORED } from "./unpack.ts";

type Sizes = Pick<ZipEntry, "crc" | "packedSize" | "size">;

const SIZES_FOLLOW_DATA: number = 8;
const SIGNATURE_LENGTH: number = 4;
const SEARCH_STEP: number = 16 * 1024;

/**
 * A file that was packed as a stream has a checksum and two sizes of `width` bytes after its data, perhaps behind a
 * signature. They are known by giving their own distance.
 */
async function findDescriptor(
  zip: ByteSource,
  start: number,
  width: number,
): Promise<(Sizes & { end: number }) | undefined> {
  const length: number = 4 + 2 * width;
  for (let from = start; from < zip.size; from += SEARCH_STEP) {
    const bytes: Uint8Array = await readAt(zip, from, SEARCH_STEP + SIGNATURE_LENGTH + length + 2);
    for (let at = 0; at < SEARCH_STEP && at + length <= bytes.length; at++) {
      const isSigned: boolean = bytes[at] === 0x50 && hasText(bytes, at, "PK\x07\x08");
      const fields: number = isSigned ? at + SIGNATURE_LENGTH : at;
      const [packedSize, end] = [from + at - start, fields + length];
      if (uint(bytes, fields + 4, width) !== packedSize || end > bytes.length) continue;
      if (!isSigned && !hasText(bytes, end, "PK")) continue;
      return { crc: uint(bytes, fields, 4), packedSize, size: uint(bytes, fields + 4 + width, width), end: from + end };
    }
  }
  return undefined;
}

/** The file that the ZIP was cut off in, when its sizes went with the rest. */
async function sizesOfRest(zip: ByteSource, start: number, { method, crc }: ZipEntry): Promise<Sizes> {
  const packedSize: number = Math.max(0, zip.size - start);
  if (method === STORED) return { crc, packedSize, size: packedSize };
  let size: number = 0;
  for await (const chunk of inflated({ size: packedSize, read: (at, length) => readAt(zip, start + at, length) })) {
    size += chunk.length;
    if (size > MAX_ZIP_BYTES) break;
  }
  return { crc, packedSize, size };
}

/** A ZIP that was cut off has lost its directory, but each file that is left still has a header of its own. */
export async function salvageEntries(zip: ByteSource): Promise<ZipEntry[]> {
  const entries: ZipEntry[] = [];
  // An archive that was meant to span disks begins with a marker.
  let offset: number = hasText(await readAt(zip, 0, SIGNATURE_LENGTH), 0, "PK\x03\x04") ? 0 : SIGNATURE_LENGTH;
  for (;;) {
    const header: Uint8Array = await readAt(zip, offset, LOCAL_HEADER_LENGTH);
    if (header.length < LOCAL_HEADER_LENGTH || !hasText(header, 0, "PK\x03\x04")) break;
    const [nameLength, extraLength] = [uint(header, 26, 2), uint(header, 28, 2)];
    const fields: Uint8Array = await readAt(zip, offset + LOCAL_HEADER_LENGTH, nameLength + extraLength);
    const extra: Uint8Array = fields.subarray(nameLength);
    const name: string = entryName(fields.subarray(0, nameLength), extra);
    const start: number = offset + LOCAL_HEADER_LENGTH + nameLength + extraLength;
    const entry: ZipEntry = withZip64({ ...sharedFields(header.subarray(6)), name, offset }, extra);
    const width: number = extraField(extra, ZIP64_FIELD) ? 8 : 4;
    const { end, ...sizes } =
      header[6]! & SIZES_FOLLOW_DATA
        ? ((await findDescriptor(zip, start, width)) ?? { ...(await sizesOfRest(zip, start, entry)), end: zip.size })
        : { end: start + entry.packedSize };
    checkEntryCount(entries.push({ ...entry, ...sizes }));
    offset = end;
  }
  if (entries.length === 0) throw new TapeError("The ZIP is cut off or damaged, and no file can be found in it.");
  return entries;
}
