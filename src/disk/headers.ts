import { toBinaryString, viewOf } from "../bytes.ts";
import type { FileType, Header } from "../tape/index.ts";

/** The 128 bytes that a +3, a Next or esxDOS puts before a file on disk. They hold the fields of a tape's header. */
export const HEADER_SIZE = 128;
const AT = { type: 15, length: 16, parameter1: 18, parameter2: 20 } as const;
const TYPES: readonly FileType[] = ["program", "numbers", "characters", "code"];
const AMSDOS_CHECKSUM = 67;

/** Undefined if the file has no header, or is none of BASIC's kinds of file. */
export function plus3dosHeader(file: Uint8Array): Omit<Header, "name"> | undefined {
  const type = TYPES[file[AT.type]!];
  if (!type || file.length < HEADER_SIZE || toBinaryString(file.subarray(0, 9)) !== "PLUS3DOS\x1a") return undefined;
  const word = (at: number): number => viewOf(file).getUint16(at, true);
  return { type, length: word(AT.length), parameter1: word(AT.parameter1), parameter2: word(AT.parameter2) };
}

/** The Amstrad CPC's header has no signature, only a sum. */
export function hasAmsdosHeader(file: Uint8Array): boolean {
  const sum = file.subarray(0, AMSDOS_CHECKSUM).reduce((total, byte) => total + byte, 0);
  return file.length >= HEADER_SIZE && sum > 0 && viewOf(file).getUint16(AMSDOS_CHECKSUM, true) === sum;
}
