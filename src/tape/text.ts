import type { Origin } from "./blocks.ts";

/** Control codes, and the marks that reorder or hide text. None may reach a terminal or a page. */
const UNPRINTABLE: RegExp = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const SPECTRUM_LETTERS: Readonly<Record<number, string>> = { 94: "↑", 96: "£", 127: "©" };
const BLOCK_GRAPHICS: string = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█";
const INK: number = 0x10;
const AT: number = 0x16;
const TAB: number = 0x17;

/** Text from a file, made safe to show on one line. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\n\t]/g, " ").replace(UNPRINTABLE, "?");
}

/** A header's name as the screen would show it: colour and position codes vanish, and what we cannot draw is "?". */
export function printableName(name: string): string {
  let shown: string = "";
  for (let i = 0; i < name.length; i++) {
    const code: number = name.charCodeAt(i);
    if (code >= INK && code <= TAB) i += code >= AT ? 2 : 1;
    else if (code >= 0x80) shown += BLOCK_GRAPHICS[code - 0x80] ?? "?";
    else if (code >= 0x20) shown += SPECTRUM_LETTERS[code] ?? name[i];
  }
  return shown.trimEnd();
}

export function latin1(bytes: Uint8Array): string {
  return bytes.reduce((text, byte) => text + String.fromCharCode(byte), "");
}

export function latin1Bytes(text: string): Uint8Array {
  return Uint8Array.from([...text], (letter) => (letter.codePointAt(0)! > 0xff ? 0x3f : letter.charCodeAt(0)));
}

/** "1,671". Not toLocaleString, whose first call costs more than reading a tape. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "1 byte", "1,671 bytes". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function hex(byte: number): string {
  return byte.toString(16).toUpperCase().padStart(2, "0");
}

/** "1:23.4". */
export function clock(seconds: number): string {
  const tenths: number = Math.round(seconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** " at offset 1,203", " at 1:23.4", or nothing for a block that came from no file. */
export function atPlace({ offset, seconds }: Origin): string {
  if (seconds !== undefined) return ` at ${clock(seconds)}`;
  return offset === undefined ? "" : ` at offset ${grouped(offset)}`;
}
