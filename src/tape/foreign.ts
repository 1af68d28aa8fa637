import { hasText, uint } from "./bytes.ts";
import { TapeError } from "./error.ts";
import { startsLikeTap } from "./formats/tap.ts";

/** A kind of file that is often given in place of a Spectrum tape. We can name it, and cannot read it. */
export interface ForeignFormat {
  readonly id: string;
  /** With its article: "a Commodore 64 tape". */
  readonly name: string;
  /** Whether it holds programs for an old computer, unlike a picture or a web page. */
  readonly holdsPrograms: boolean;
  /** What the message adds to the name: ": unpack it first". */
  readonly advice?: string;
  sniff(head: Uint8Array): boolean;
}

const begins =
  (...signatures: string[]) =>
  (head: Uint8Array): boolean =>
    signatures.some((signature) => hasText(head, 0, signature));

/** The Ace's header is 25 bytes and a checksum, with or without a flag, and gives the length of the next block. */
function isAceTape(head: Uint8Array): boolean {
  const first: number = uint(head, 0, 2);
  return (first === 26 || first === 27) && uint(head, first - 13, 2) + first - 25 === uint(head, 2 + first, 2);
}

function isWarajevoTape(head: Uint8Array): boolean {
  const hasChain: boolean = uint(head, 8, 4) === 0xffff_ffff && uint(head, 0, 4) < 2 ** 24;
  return hasChain && uint(head, 0, 2) !== 19 && !startsLikeTap(head);
}

/** A text may begin with the same word, but has no catalogue of small numbers after it. */
function isScl(head: Uint8Array): boolean {
  return hasText(head, 0, "SINCLAIR") && head.subarray(0, 256).some((byte) => byte < 9);
}

type Row = readonly [id: string, name: string, sniff: ForeignFormat["sniff"], advice?: string];

const NOT_A_TAPE: string = ", not a tape";
const UNPACK: string = ": unpack it first";
const CONVERT: string = ": convert it to FLAC or WAV first";

const PROGRAMS: readonly Row[] = [
  ["ace-tape", "a Jupiter Ace tape", isAceTape],
  ["warajevo", "a Warajevo tape", isWarajevoTape, ": convert it to TAP or TZX first"],
  ["c64-tape", "a Commodore 64 tape", begins("C64-TAPE-RAW")],
  ["c16-tape", "a Commodore 16 tape", begins("C16-TAPE-RAW")],
  ["oric-tape", "an Oric tape", begins("\x16\x16\x16")],
  ["uef", "an Acorn tape", begins("UEF File!")],
  ["msx-tape", "an MSX tape", begins("\x1f\xa6\xde\xba\xcc\x13\x7d\x74")],
  ["szx", "an SZX snapshot", begins("ZXST"), NOT_A_TAPE],
  ["rzx", "an RZX recording", begins("RZX!"), NOT_A_TAPE],
  ["dsk", "a disk image", begins("MV - CPC", "EXTENDED CPC DSK"), NOT_A_TAPE],
  ["scl", "a TR-DOS disk image", isScl, NOT_A_TAPE],
  ["mp4", "an MP4 recording", (head) => head[0] === 0 && hasText(head, 4, "ftyp"), CONVERT],
  ["w64", "a Wave64 recording", begins("riff\x2e\x91\xcf\x11"), CONVERT],
  ["rifx", "a big-endian WAV recording", (head) => hasText(head, 0, "RIFX") && hasText(head, 8, "WAVE"), CONVERT],
  ["caf", "a Core Audio recording", begins("caff\0\x01"), CONVERT],
  ["au", "a Sun audio recording", begins(".snd\0"), CONVERT],
  ["voc", "a Creative Voice recording", begins("Creative Voice File"), CONVERT],
  ["wma", "a Windows Media recording", begins("\x30\x26\xb2\x75\x8e\x66"), CONVERT],
  ["gzip", "a gzip file", begins("\x1f\x8b\x08"), UNPACK],
  ["7z", "a 7-Zip archive", begins("7z\xbc\xaf"), UNPACK],
  ["rar", "a RAR archive", begins("Rar!\x1a"), UNPACK],
];

const OTHERS: readonly Row[] = [
  ["png", "a PNG picture", begins("\x89PNG"), NOT_A_TAPE],
  ["jpeg", "a JPEG picture", begins("\xff\xd8\xff"), NOT_A_TAPE],
  ["pdf", "a PDF document", begins("%PDF"), NOT_A_TAPE],
  ["html", "a web page", begins("<!DOCTYPE", "<!doctype", "<html"), `${NOT_A_TAPE}: the download may have failed`],
  ["git-lfs", "a Git LFS pointer", begins("version https://git-lfs"), ", not the tape itself"],
];

export const FOREIGN_FORMATS: readonly ForeignFormat[] = [...PROGRAMS, ...OTHERS].map((row) => {
  const [id, name, sniff, advice] = row;
  return { id, name, sniff, advice, holdsPrograms: PROGRAMS.includes(row) };
});

export function foreignFormat(head: Uint8Array): ForeignFormat | undefined {
  return FOREIGN_FORMATS.find(({ sniff }) => sniff(head));
}

/** The error for a file that we can name and not open. */
export function cannotOpen({ name, advice = "" }: Pick<ForeignFormat, "name" | "advice">): TapeError {
  return new TapeError(`This is ${name}${advice}.`, { code: "unsupported-format" });
}
