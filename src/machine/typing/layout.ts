import { CODE, dialectOf, fromUnicode, keywords } from "../../basic-rom/index.ts";
import { JszxError } from "../../errors.ts";
import { KEY_ROWS, type Key, type ModelId } from "../../ula/index.ts";

/** Keys that are down together. */
export type Chord = readonly Key[];

/** One thing that is printed on or beside a key. */
export interface Legend {
  readonly key: Key;
  readonly text: string;
  /** With the K cursor, with a shift, or after both shifts have given the E cursor. */
  readonly mode: "keyword" | "caps" | "symbol" | "extended" | "extended-symbol";
  /** What to press, in order. */
  readonly chords: readonly Chord[];
}

export const ENTER: Chord = ["ENTER"];
export const BREAK: Chord = ["CAPS", "SPACE"];
export const EDIT: Chord = ["CAPS", "1"];
export const LEFT: Chord = ["CAPS", "5"];
export const DOWN: Chord = ["CAPS", "6"];
export const UP: Chord = ["CAPS", "7"];
export const RIGHT: Chord = ["CAPS", "8"];
export const DELETE: Chord = ["CAPS", "0"];
const GRAPHICS: Chord = ["CAPS", "9"];
const EXTEND: Chord = ["CAPS", "SYMBOL"];

/** Each row: the key, then what it gives as a keyword, with SYMBOL SHIFT, extended, and extended with the shift. */
const LETTERS: readonly (readonly [Key, ...string[]])[] = [
  ["q", "PLOT", "<=", "SIN", "ASN"],
  ["w", "DRAW", "<>", "COS", "ACS"],
  ["e", "REM", ">=", "TAN", "ATN"],
  ["r", "RUN", "<", "INT", "VERIFY"],
  ["t", "RANDOMIZE", ">", "RND", "MERGE"],
  ["y", "RETURN", "AND", "STR$", "["],
  ["u", "IF", "OR", "CHR$", "]"],
  ["i", "INPUT", "AT", "CODE", "IN"],
  ["o", "POKE", ";", "PEEK", "OUT"],
  ["p", "PRINT", '"', "TAB", "©"],
  ["a", "NEW", "STOP", "READ", "~"],
  ["s", "SAVE", "NOT", "RESTORE", "|"],
  ["d", "DIM", "STEP", "DATA", "\\"],
  ["f", "FOR", "TO", "SGN", "{"],
  ["g", "GO TO", "THEN", "ABS", "}"],
  ["h", "GO SUB", "↑", "SQR", "CIRCLE"],
  ["j", "LOAD", "-", "VAL", "VAL$"],
  ["k", "LIST", "+", "LEN", "SCREEN$"],
  ["l", "LET", "=", "USR", "ATTR"],
  ["z", "COPY", ":", "LN", "BEEP"],
  ["x", "CLEAR", "£", "EXP", "INK"],
  ["c", "CONTINUE", "?", "LPRINT", "PAPER"],
  ["v", "CLS", "/", "LLIST", "FLASH"],
  ["b", "BORDER", "*", "BIN", "BRIGHT"],
  ["n", "NEXT", ",", "INKEY$", "OVER"],
  ["m", "PAUSE", ".", "PI", "INVERSE"],
];

/** The same for the digits: with CAPS SHIFT, with SYMBOL SHIFT, and extended with SYMBOL SHIFT. */
const DIGITS: readonly (readonly [Key, ...string[]])[] = [
  ["1", "EDIT", "!", "DEF FN"],
  ["2", "CAPS LOCK", "@", "FN"],
  ["3", "TRUE VIDEO", "#", "LINE"],
  ["4", "INV. VIDEO", "$", "OPEN #"],
  ["5", "LEFT", "%", "CLOSE #"],
  ["6", "DOWN", "&", "MOVE"],
  ["7", "UP", "'", "ERASE"],
  ["8", "RIGHT", "(", "POINT"],
  ["9", "GRAPHICS", ")", "CAT"],
  ["0", "DELETE", "_", "FORMAT"],
  ["SPACE", "BREAK"],
];

function legendsOf([key, ...texts]: readonly [Key, ...string[]], modes: readonly Legend["mode"][]): Legend[] {
  const chords: Record<Legend["mode"], Chord[]> = {
    keyword: [[key]],
    caps: [["CAPS", key]],
    symbol: [["SYMBOL", key]],
    extended: [EXTEND, [key]],
    "extended-symbol": [EXTEND, ["SYMBOL", key]],
  };
  return texts.map((text, index) => ({ key, text, mode: modes[index]!, chords: chords[modes[index]!] }));
}

const LEGENDS: readonly Legend[] = [
  ...DIGITS.flatMap((row) => legendsOf(row, ["caps", "symbol", "extended-symbol"])),
  ...LETTERS.flatMap((row) => legendsOf(row, ["keyword", "symbol", "extended", "extended-symbol"])),
];

/** Every legend of a model's keyboard. The TS2068 has keywords where the others have { | } ~ and ©. */
export function keyLegends(model: ModelId): Legend[] {
  const own = keywords(dialectOf(model)).filter(({ code }) => code < CODE.firstBlock);
  return LEGENDS.map((legend) => ({
    ...legend,
    text: own.find(({ code }) => code === fromUnicode(legend.text))?.name ?? legend.text,
  }));
}

/** How to enter one of the Spectrum's codes. */
export interface Keying {
  readonly chords: readonly Chord[];
  /** A letter key gives a keyword at the K cursor and a letter otherwise; other keys do not mind. */
  readonly cursor?: "K" | "L";
}

/** The TS2068's DELETE command. */
const DELETE_TOKEN = 0x0c;
const UDG_COUNT = 21;

function buildKeyings(): Map<number, Keying> {
  const keyings = new Map<number, Keying>([
    [DELETE_TOKEN, { chords: [DELETE], cursor: "K" }],
    [CODE.enter, { chords: [ENTER] }],
    [CODE.space, { chords: [["SPACE"]] }],
  ]);
  const graphic = (code: number, chord: Chord): unknown => keyings.set(code, { chords: [GRAPHICS, chord, GRAPHICS] });
  for (const { text, mode, chords } of LEGENDS) {
    const code = keywords().find(({ name }) => name === text)?.code ?? fromUnicode(text);
    if (code !== undefined) keyings.set(code, mode === "keyword" ? { chords, cursor: "K" } : { chords });
  }
  for (const [key] of LETTERS) {
    keyings.set(key.charCodeAt(0), { chords: [[key]], cursor: "L" });
    keyings.set(key.toUpperCase().charCodeAt(0), { chords: [["CAPS", key]], cursor: "L" });
    const index = key.charCodeAt(0) - "a".charCodeAt(0);
    if (index < UDG_COUNT) graphic(CODE.firstUdg + index, [key]);
  }
  for (let digit = 0; digit <= 9; digit++) {
    const key = String(digit) as Key;
    keyings.set(key.charCodeAt(0), { chords: [[key]] });
    if (digit < 1 || digit > 8) continue;
    graphic(CODE.firstBlock + (digit % 8), [key]);
    graphic(CODE.firstUdg - 1 - (digit % 8), ["CAPS", key]);
  }
  return keyings;
}

const KEYINGS = buildKeyings();

export function keyingOf(code: number): Keying | undefined {
  return KEYINGS.get(code);
}

/** The command that a letter's key gives at the K cursor. */
export function commandOn(letter: string): string | undefined {
  return LETTERS.find(([key]) => key === letter.toLowerCase())?.[1];
}

export const isShift = (key: Key): boolean => key === "CAPS" || key === "SYMBOL";

export function isSameChord(one: Chord, other: Chord): boolean {
  return one.length === other.length && one.every((key) => other.includes(key));
}

/** Reads `a`, `ENTER` or `CAPS+SPACE`, in either letter case. */
export function parseChord(text: string): Chord {
  const keys = text.split("+").flatMap((part) => {
    const name = part
      .trim()
      .toUpperCase()
      .replace(/^(CAPS|SYMBOL)[ _-]?SHIFT$/, "$1");
    const key = KEY_ROWS.flat().find((candidate) => candidate.toUpperCase() === name);
    const chord = key ? [key] : LEGENDS.find((legend) => legend.mode === "caps" && legend.text === name)?.chords[0];
    if (chord) return chord;
    throw new JszxError(
      `The Spectrum has no key named "${part || text}". Use a-z, 0-9, ENTER, SPACE, CAPS or SYMBOL, joined with "+".`,
    );
  });
  return [...new Set(keys)];
}
