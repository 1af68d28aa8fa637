import type { Format, Sample } from "./format.ts";
import { begins, isNamed } from "./source.ts";

const wordAt = (head: Uint8Array, at: number): number => head[at]! | (head[at + 1]! << 8);

/** Whether the pointer to the end of a program agrees with the size of its file, which may be padded. */
const endsAt = (end: number, size: number): boolean => end <= size && size - end < 256;

/**
 * A ZX81 saves memory from 16393 to E_LINE. Its display file begins with a NEWLINE and its variables end in 80, except
 * in machine code that has no use for them: then the name has to agree.
 */
function isZx81Program({ head, size, extension }: Sample): boolean {
  const [display, variables, end] = [3, 7, 11].map((at) => wordAt(head, at) - 16_393) as [number, number, number];
  if (!(display > 0 && display <= variables && variables < end && end <= size)) return false;
  return (head[display] === 0x76 && head[end - 1] === 0x80) || (extension === "p" && endsAt(end, size));
}

/** A ZX80 saves memory from 16384 to E_LINE, and its variables end in 80 too. */
function isZx80Program({ head, size, extension }: Sample): boolean {
  const [variables, end] = [8, 10].map((at) => wordAt(head, at) - 16_384) as [number, number];
  return variables >= 40 && variables < end && endsAt(end, size) && (head[end - 1] === 0x80 || extension === "o");
}

/** The ninth sector describes the disk: a type from 16 to 19, and TR-DOS's mark. */
function isTrDosDisk({ head, size }: Sample): boolean {
  return size % 256 === 0 && head[0x800] === 0 && head[0x8e7] === 0x10 && head[0x8e3]! >= 0x16 && head[0x8e3]! <= 0x19;
}

/** Hobeta: one file with its catalogue entry, which is followed by a checksum. */
function isTrDosFile({ head, size }: Sample): boolean {
  const sum = head.subarray(0, 15).reduce((total, byte) => total + byte, 0);
  return size > 17 && wordAt(head, 15) === ((sum * 257 + 105) & 0xffff) && size <= 17 + 0x10000;
}

/** Sectors of 543 bytes, each with a checksummed header, and one byte for the write-protect tab. */
function isMicrodriveCartridge({ head, size }: Sample): boolean {
  const sum = head.subarray(0, 14).reduce((total, byte) => total + byte, 0);
  return size >= 543 * 10 && size <= 543 * 254 + 1 && size % 543 <= 1 && head[0]! % 2 === 1 && sum % 255 === head[14];
}

function row(id: string, name: string, sniff: Format["sniff"]): Format {
  return { id, name, holds: "programs", advice: ", which jszx cannot open", sniff };
}

/** Files of the Spectrum's relatives and add-ons, told by a signature or a structure. */
export const OTHER_MACHINES: readonly Format[] = [
  row("nex", "a ZX Spectrum Next program", begins("NextV")),
  // It is laid out as an SNA, so only its name tells.
  row("snx", "a ZX Spectrum Next snapshot", isNamed("snx")),
  row("cpc-snapshot", "an Amstrad CPC snapshot", begins("MV - SNA")),
  row("sp", "an SP snapshot", (file) => begins("SP")(file) && [16_422, 49_190, 65_574].includes(file.size)),
  row("sad", "a SAM Coupé disk image", begins("Aley's disk backup")),
  row("fdi", "a TR-DOS disk image", begins("FDI\0", "UDI!")),
  row(
    "rpm",
    "an Aerco RP/M disk image",
    (file) => begins("\x18\x0e")(file) && begins("RP/M")({ ...file, head: file.head.subarray(6) }),
  ),
  row("ql", "a Sinclair QL disk image", begins("QL5A", "QL5B")),
  row("hdf", "a hard disk image", begins("RS-IDE\x1a")),
  row("trd", "a TR-DOS disk image", isTrDosDisk),
  row("hobeta", "a TR-DOS file", isTrDosFile),
  row("mdr", "a Microdrive cartridge", isMicrodriveCartridge),
  row("zx81", "a ZX81 program", isZx81Program),
  row("zx80", "a ZX80 program", isZx80Program),
];

/** The same and others, where only the name is left to go by. */
export const OTHER_MACHINES_BY_NAME: readonly Format[] = [
  row("trd", "a TR-DOS disk image", isNamed("trd", "scl")),
  row("mdr", "a Microdrive cartridge", isNamed("mdr")),
  row("zx81", "a ZX81 program", isNamed("81", "p81", "z81")),
  row("zx80", "a ZX80 program", isNamed("80")),
  row("mgt", "a +D, DISCiPLE or SAM Coupé disk image", isNamed("mgt")),
  row("opd", "an Opus Discovery disk image", isNamed("opd", "opu")),
  row("d80", "a Didaktik disk image", isNamed("d40", "d80")),
  row("ace", "a Jupiter Ace snapshot", isNamed("ace")),
];
