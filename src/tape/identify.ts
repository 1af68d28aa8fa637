import { hasText, uint } from "./bytes.ts";
import { CSW_SIGNATURE } from "./formats/csw.ts";
import { PZX_SIGNATURE } from "./formats/pzx-read.ts";
import { nextHeader, startsLikeTap, walksLikeTap } from "./formats/tap.ts";
import { TZX_SIGNATURE } from "./formats/tzx-layout.ts";
import type { TapeFormat } from "./tape.ts";

/** Enough of a file's start for `identify`: it holds a TAP's longest first block. */
export const SNIFF_BYTES: number = 0x10002;

/** The sizes of SNA snapshots and of a screen, which have no signature and can begin with anything. */
const OTHER_SPECTRUM_SIZES: readonly number[] = [6912, 49_179, 131_103, 147_487];

const FOREIGN_SIGNATURES: readonly (readonly [at: number, signature: string, what: string])[] = [
  [0, "C64-TAPE-RAW", "a Commodore 64 tape"],
  [0, "C16-TAPE-RAW", "a Commodore 16 tape"],
  [0, "\x16\x16\x16", "an Oric tape"],
  [0, "UEF File!", "an Acorn tape"],
  [0, "\x1f\xa6\xde\xba\xcc\x13\x7d\x74", "an MSX tape"],
  [0, "ZXST", "an SZX snapshot, not a tape"],
  [0, "RZX!", "an RZX recording, not a tape"],
  [0, "MV - CPC", "a disk image, not a tape"],
  [0, "EXTENDED CPC DSK", "a disk image, not a tape"],
  [0, "SINCLAIR", "a TR-DOS disk image, not a tape"],
  [0, "ID3", "an MP3 recording: convert it to WAV first"],
  [0, "RF64", "an RF64 recording: convert it to a WAV of up to 2 GB first"],
  [0, "fLaC", "a FLAC recording: convert it to WAV first"],
  [0, "OggS", "an Ogg recording: convert it to WAV first"],
  [8, "AIFF", "an AIFF recording: convert it to WAV first"],
  [4, "ftyp", "an MP4 recording: convert it to WAV first"],
  [0, "\x1f\x8b\x08", "a gzip file: unpack it first"],
  [0, "7z\xbc\xaf", "a 7-Zip archive: unpack it first"],
  [0, "Rar!\x1a", "a RAR archive: unpack it first"],
  [0, "\x89PNG", "a PNG picture, not a tape"],
  [0, "\xff\xd8\xff", "a JPEG picture, not a tape"],
  [0, "%PDF", "a PDF document, not a tape"],
  [0, "<!DOCTYPE", "a web page, not a tape: the download may have failed"],
  [0, "<!doctype", "a web page, not a tape: the download may have failed"],
  [0, "<html", "a web page, not a tape: the download may have failed"],
  [0, "version https://git-lfs", "a Git LFS pointer, not the tape itself"],
];

/** What a file is, if it is of a kind that is taken for a Spectrum tape but is none. */
export function foreignKind(bytes: Uint8Array): string | undefined {
  const first: number = uint(bytes, 0, 2);
  // The Ace's header is 25 bytes and a checksum, with or without a flag, and gives the length of the next block.
  if (first === 26 || first === 27) {
    const dataLength: number = uint(bytes, first - 13, 2) + first - 25;
    if (dataLength === uint(bytes, 2 + first, 2)) return "a Jupiter Ace tape";
  }
  const isWarajevo: boolean = uint(bytes, 8, 4) === 0xffff_ffff && uint(bytes, 0, 4) < 2 ** 24 && first !== 19;
  if (isWarajevo && !startsLikeTap(bytes)) return "a Warajevo tape: convert it to TAP or TZX first";
  return FOREIGN_SIGNATURES.find(([at, signature]) => hasText(bytes, at, signature))?.[2];
}

/**
 * A file's format: by signature, then by whether it reads as a TAP, then by size, and last by its name.
 * Undefined if it is no Spectrum tape. The file's first 64 KB are enough.
 */
export function identify(bytes: Uint8Array, name: string = ""): TapeFormat | "zip" | undefined {
  if (hasText(bytes, 0, TZX_SIGNATURE)) return "tzx";
  if (hasText(bytes, 0, PZX_SIGNATURE)) return "pzx";
  if (hasText(bytes, 0, CSW_SIGNATURE)) return "csw";
  if (hasText(bytes, 0, "RIFF") && hasText(bytes, 8, "WAVE")) return "wav";
  if (hasText(bytes, 0, "PK\x03\x04") || hasText(bytes, 0, "PK\x05\x06")) return "zip";
  if (foreignKind(bytes)) return undefined;
  if (walksLikeTap(bytes)) return "tap";
  const isNamedTap: boolean = /\.(tap|blk)$/i.test(name);
  const startsWithHeader: boolean = uint(bytes, 0, 3) === 19 && bytes[3]! < 4;
  if (startsLikeTap(bytes) && (startsWithHeader || !OTHER_SPECTRUM_SIZES.includes(bytes.length))) return "tap";
  if (OTHER_SPECTRUM_SIZES.includes(bytes.length) && !startsWithHeader) return undefined;
  // A TAP whose first block is damaged or cut off still starts with a length and a flag, or has a header further on.
  const hasFlag: boolean = uint(bytes, 0, 2) > 1 && bytes[2] === 0xff;
  const isOneBlock: boolean = uint(bytes, 0, 2) > 0 && uint(bytes, 0, 2) + 2 === bytes.length;
  return startsWithHeader || (isNamedTap && (hasFlag || isOneBlock || nextHeader(bytes, 0, SNIFF_BYTES) !== undefined))
    ? "tap"
    : undefined;
}
