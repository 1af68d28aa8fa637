import { hasText, uint } from "./bytes.ts";
import { identifyDisk } from "./disks/index.ts";
import { foreignFormat } from "./foreign.ts";
import { CSW_SIGNATURE } from "./formats/csw.ts";
import { PZX_SIGNATURE } from "./formats/pzx-read.ts";
import { nextHeader, startsLikeTap, walksLikeTap } from "./formats/tap.ts";
import { TZX_SIGNATURE } from "./formats/tzx-layout.ts";
import { hasMp3Within, identifyAudio } from "./recording/index.ts";
import type { TapeFormat } from "./tape.ts";

/** Enough of a file's start for `identify`: it holds a TAP's longest first block. */
export const SNIFF_BYTES: number = 0x10002;

/** A file, the end of an empty archive, and the markers of an archive that was meant to span disks. */
const ZIP_SIGNATURES: readonly string[] = ["PK\x03\x04", "PK\x05\x06", "PK\x07\x08PK", "PK00PK"];

/** The sizes of SNA snapshots and of a screen, which have no signature and can begin with anything. */
const OTHER_SPECTRUM_SIZES: readonly number[] = [6912, 49_179, 131_103, 147_487];

/**
 * A file's format: by signature, then by whether it reads as a TAP, then by size, and last by its name.
 * Undefined if it is no Spectrum tape. The file's first 64 KB are enough.
 */
export function identify(bytes: Uint8Array, name: string = ""): TapeFormat | "zip" | undefined {
  if (hasText(bytes, 0, TZX_SIGNATURE)) return "tzx";
  if (hasText(bytes, 0, PZX_SIGNATURE)) return "pzx";
  if (hasText(bytes, 0, CSW_SIGNATURE)) return "csw";
  const audio: TapeFormat | undefined = identifyAudio(bytes);
  if (audio) return audio;
  if (ZIP_SIGNATURES.some((signature) => hasText(bytes, 0, signature))) return "zip";
  if (foreignFormat(bytes)) return undefined;
  if (walksLikeTap(bytes)) return "tap";
  if (/\.mp3$/i.test(name) && hasMp3Within(bytes.subarray(0, SNIFF_BYTES))) return "mp3";
  const disk: TapeFormat | undefined = identifyDisk(bytes);
  if (disk) return disk;
  const isNamedTap: boolean = /\.(tap|blk)$/i.test(name);
  const startsWithHeader: boolean = uint(bytes, 0, 3) === 19 && bytes[3]! <= 4;
  if (startsLikeTap(bytes) && (startsWithHeader || !OTHER_SPECTRUM_SIZES.includes(bytes.length))) return "tap";
  if (OTHER_SPECTRUM_SIZES.includes(bytes.length) && !startsWithHeader) return undefined;
  // A TAP whose first block is damaged or cut off still starts with a length and a flag, or has a header further on.
  const hasFlag: boolean = uint(bytes, 0, 2) > 1 && bytes[2] === 0xff;
  const isOneBlock: boolean = uint(bytes, 0, 2) > 0 && uint(bytes, 0, 2) + 2 === bytes.length;
  return startsWithHeader || (isNamedTap && (hasFlag || isOneBlock || nextHeader(bytes, 0, SNIFF_BYTES) !== undefined))
    ? "tap"
    : undefined;
}
