import { checkType } from "../../arguments.ts";
import { CODE, fromUnicode } from "./characters.ts";
import { Expect } from "./grammar.ts";
import type { Dialect } from "./keywords.ts";
import { assignedNames } from "./names.ts";
import { Reader, type Word } from "./reading.ts";

/** One byte of a line, and the text that it came from. */
export interface Token {
  /** -1 for a character that the Spectrum lacks. */
  readonly code: number;
  readonly from: number;
  readonly to: number;
  readonly kind: "keyword" | "name" | "number" | "string" | "comment" | "symbol";
}

export interface TokeniseOptions {
  readonly dialect?: Dialect;
  /** The variables that other lines assign, or that are in memory: see `assignedNames`. */
  readonly names?: ReadonlySet<string>;
  /** The answer to an INPUT is an expression. */
  readonly start?: "command" | "expression";
}

/** In Unicode's private use area. */
const FIRST_VERBATIM = 0xe000;

/** A character that `tokenise` turns into exactly this byte, without reading anything into it. */
export function verbatim(byte: number): string {
  return String.fromCharCode(FIRST_VERBATIM + byte);
}

/** The byte for a character of a line, be it `verbatim` or not; -1 if the Spectrum lacks it. */
export function codeOf(character: string): number {
  const byte = character.charCodeAt(0) - FIRST_VERBATIM;
  return byte >= 0 && byte <= 0xff ? byte : (fromUnicode(character) ?? -1);
}

/** Turns curly quotes, no-break spaces and the like into ASCII, one for one. */
export function toPlainText(text: string): string {
  return text.replace(/[^ -~]/g, (character) => {
    const code = fromUnicode(character) ?? 0xff;
    return code < 0x7f ? String.fromCharCode(code) : character;
  });
}

/** Does the space between two words matter? Without it `1 0` would be ten, and `"a" "b"` one string. */
function keepsSpace(text: string, before: Word | undefined, after: Word | undefined): boolean {
  if (!before || !after) return false;
  if (before.kind === "string") return after.kind === "string";
  const isAlphanumeric = ({ kind }: Word): boolean => kind === "name" || kind === "number";
  return isAlphanumeric(before) && (isAlphanumeric(after) || text[after.from] === "$");
}

/**
 * The bytes that someone would key in for a line that is spelt out, in any letter case and with any spacing. Spaces
 * are kept in strings, REMs and names. Nothing is checked, and numbers do not have their hidden values yet.
 */
export function tokenise(line: string, { dialect = "48", names, start }: TokeniseOptions = {}): Token[] {
  const text = toPlainText(checkType("The line of tokenise", line, "string"));
  let own: ReadonlySet<string> | undefined;
  const reader = new Reader(text, dialect, (name) => {
    if (names?.has(name)) return true;
    own ??= assignedNames([text]);
    return own.has(name);
  });
  const tokens: Token[] = [];
  const copy = (kind: Token["kind"], from: number, to: number): void => {
    for (let at = from; at < to; at++) {
      const isSpare = kind === "name" && text[at] === " " && text[at - 1] === " ";
      if (!isSpare) tokens.push({ code: codeOf(text[at]!), from: at, to: at + 1, kind });
    }
  };

  const lineNumber = start === "expression" ? "" : /^ *\d*/.exec(text)![0];
  copy("number", lineNumber.length - lineNumber.trimStart().length, lineNumber.length);
  const words = reader.read(lineNumber.length, start === "expression" ? Expect.item : Expect.command);
  for (const [index, { kind, from, to, keyword }] of words.entries()) {
    if (kind === "space") {
      if (keepsSpace(text, words[index - 1], words[index + 1])) {
        tokens.push({ code: CODE.space, from, to, kind: "name" });
      }
    } else if (keyword) tokens.push({ code: keyword.code, from, to, kind: "keyword" });
    // LIST prints one space after REM, and spaces at the end of a line cannot be seen.
    else if (kind === "comment") copy(kind, text[from] === " " ? from + 1 : from, text.trimEnd().length);
    else copy(kind, from, to);
  }
  return tokens;
}
