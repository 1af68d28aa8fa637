import { appendKeyword, type Dialect, keywordAt, TOKEN } from "./keywords.ts";

/** Codes that give a line its shape, or steer the printing of it. */
export const CODE = {
  comma: 0x06,
  enter: 0x0d,
  /** Five bytes follow: the value of the digits before it. */
  number: 0x0e,
  ink: 0x10,
  over: 0x15,
  at: 0x16,
  tab: 0x17,
  space: 0x20,
  quote: 0x22,
  colon: 0x3a,
  firstBlock: 0x80,
  firstUdg: 0x90,
} as const;

/** By the low four bits of the code: 1 is top right, 2 top left, 4 bottom right and 8 bottom left. */
const BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█";
const UDGS = "ⒶⒷⒸⒹⒺⒻⒼⒽⒾⒿⓀⓁⓂⓃⓄⓅⓆⓇⓈⓉⓊ";
const NOT_ASCII: Readonly<Record<number, string>> = { 94: "↑", 96: "£", 127: "©" };

/** The character that a code prints. Control codes and keywords have none. */
export function toUnicode(code: number): string | undefined {
  if (code < CODE.space) return undefined;
  if (code < CODE.firstBlock) return NOT_ASCII[code] ?? String.fromCharCode(code);
  return code < CODE.firstUdg ? BLOCKS[code - CODE.firstBlock] : UDGS[code - CODE.firstUdg];
}

/** What word processors and web pages put in place of a plain character. */
const LOOKALIKES: Readonly<Record<string, string>> = {
  " ": "\t\u00a0\u2002\u2003\u2007\u2009\u202f\u3000",
  '"': "“”„‟″",
  "'": "‘’‚′´",
  "-": "‐‑‒–—−",
};

const CODES = new Map<string, number>([
  ["≤", TOKEN["<="]],
  ["≥", TOKEN[">="]],
  ["≠", TOKEN["<>"]],
  ["π", TOKEN.PI],
]);
for (let code = TOKEN.RND - 1; code >= CODE.space; code--) {
  CODES.set(toUnicode(code)!, code);
  if (code < 0x7f) CODES.set(String.fromCharCode(code), code);
}
for (const [plain, others] of Object.entries(LOOKALIKES)) {
  for (const other of others) CODES.set(other, plain.charCodeAt(0));
}

/** The Spectrum's code for a character, or for one that it plainly stands for. */
export function fromUnicode(character: string): number | undefined {
  return CODES.get(character);
}

/** How many bytes a code takes when printed: colour codes have one argument, AT and TAB two. */
export function printedLength(code: number): number {
  if (code < CODE.ink || code > CODE.tab) return 1;
  return code <= CODE.over ? 2 : 3;
}

/** Any bytes as one line of plain text: keywords are spelt out, and control codes dropped. */
export function decodeText(bytes: ArrayLike<number>, dialect: Dialect = "48"): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += printedLength(bytes[at]!)) {
    const code = bytes[at]!;
    const keyword = code >= CODE.firstUdg ? keywordAt(code, dialect) : undefined;
    text = keyword ? appendKeyword(text, keyword) : text + (toUnicode(code) ?? "");
  }
  return text;
}
