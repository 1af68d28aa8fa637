import type { RomFacts } from "./facts.ts";
import { reportFor } from "./language/index.ts";
import { SYSVAR } from "./system-variables.ts";

/** What BASIC prints when a command ends, such as `9 STOP statement, 9999:1`. */
export interface Report {
  /** "0" to "9", "A" to "R", and on a 128K "a" onwards. */
  readonly code: string;
  readonly message: string;
  /** 0 for a direct command. */
  readonly line: number;
  readonly statement: number;
  readonly text: string;
  /** False for OK, STOP and BREAK, which are how programs end. */
  readonly isError: boolean;
}

const FIRST_LATER_MESSAGE = 0x1d;
const LAST_LETTER = 0x80;
const LONGEST_MESSAGE = 32;

function messageAt(rom: Uint8Array, address: number): string {
  let text = "";
  for (const byte of rom.subarray(address, address + LONGEST_MESSAGE)) {
    const code = byte & ~LAST_LETTER;
    text += code < 0x20 || code === 0x7f ? "?" : String.fromCharCode(code);
    if (byte & LAST_LETTER) break;
  }
  return text;
}

function codeAndMessage(number: number, facts: RomFacts, roms: readonly Uint8Array[]): [string, string] {
  if (facts.laterMessages && number >= FIRST_LATER_MESSAGE) {
    const rom = roms[facts.laterMessages.rom]!;
    const index = number - FIRST_LATER_MESSAGE;
    const pointer = facts.laterMessages.address + 2 * index;
    return [index < 26 ? (10 + index).toString(36) : "?", messageAt(rom, rom[pointer]! | (rom[pointer + 1]! << 8))];
  }
  const rom = roms[facts.basicRom]!;
  // The table opens with a lone end marker, and has no index: messages are counted off by their last letters.
  let address = facts.messages;
  for (let ends = 0; ends <= number && address < rom.length; address++) if (rom[address]! & LAST_LETTER) ends++;
  return [number < 36 ? number.toString(36).toUpperCase() : "?", messageAt(rom, address)];
}

/** The report that the ROM has just printed, when it is at one of `facts.report`. */
export function readReport(peek: (address: number) => number, facts: RomFacts, roms: readonly Uint8Array[]): Report {
  const number = (peek(SYSVAR.ERR_NR) + 1) & 0xff;
  const [code, message] = codeAndMessage(number, facts, roms);
  const ppc = peek(SYSVAR.PPC) | (peek(SYSVAR.PPC + 1) << 8);
  const line = ppc & 0x8000 ? 0 : ppc;
  const statement = peek(SYSVAR.SUBPPC);
  const isError = reportFor(peek(SYSVAR.ERR_NR))?.isError ?? true;
  return { code, message, line, statement, text: `${code} ${message}, ${line}:${statement}`, isError };
}
