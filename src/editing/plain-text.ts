import {
  CODE,
  decodeText,
  describeVariable,
  formatNumber,
  readVariables,
  toUnicode,
  VARIABLE_TAG,
} from "../basic-rom/index.ts";
import { joinBytes, wordBytes } from "../bytes.ts";
import type { TapeFile } from "../tape/index.ts";

/** Tasword Two keeps a document as lines of this length, padded with spaces, with nothing between them. */
const TASWORD_COLUMNS: number = 64;
const SCREEN_COLUMNS: number = 32;
const LINE_FEED: number = 0x0a;
const TAB: number = 0x09;
/** Fewer different letters than this are a pattern, such as a screen's attributes, and not words. */
const FEWEST_LETTERS: number = 6;
const LEAST_PRINTABLE: number = 0.97;

export function inRows<T>(length: number, width: number, row: (from: number, to: number) => T): T[] {
  return Array.from({ length: Math.ceil(length / width) }, (_, i) => row(i * width, (i + 1) * width));
}

function isWords(bytes: Uint8Array): boolean {
  const marks: Uint8Array = bytes.filter((byte) => ![CODE.space, CODE.enter, LINE_FEED, TAB].includes(byte));
  // Tasword's codes for the printer are the block graphics.
  const printable: Uint8Array = marks.filter((byte) => byte > CODE.space && byte < CODE.firstUdg);
  const letters: Uint8Array = marks.filter((byte) => /[a-z]/i.test(String.fromCharCode(byte)));
  return (
    marks.length < bytes.length &&
    printable.length >= LEAST_PRINTABLE * marks.length &&
    letters.length >= marks.length / 3 &&
    new Set(letters).size >= FEWEST_LETTERS
  );
}

/** The text in a CODE file, if that is what it holds. `isDamaged` lets zeros stand for what was lost. */
export function documentText(data: Uint8Array, isDamaged: boolean): string | undefined {
  const bytes: Uint8Array = data.subarray(0, data.findLastIndex((byte) => byte !== 0) + 1);
  if (!isWords(isDamaged ? bytes.filter((byte) => byte !== 0) : bytes)) return undefined;
  const isSpacing = (byte: number): boolean => byte === CODE.enter || byte === LINE_FEED || byte === TAB;
  const text: string = Array.from(bytes, (byte) =>
    isSpacing(byte) ? String.fromCharCode(byte) : (toUnicode(byte) ?? "\ufffd"),
  ).join("");
  const lines: string[] = text.split(/\r\n?|\n/);
  const isPadded: boolean = lines.length < 1 + text.length / (16 * TASWORD_COLUMNS) || lines.length === 1;
  const width: number = data.length % TASWORD_COLUMNS === SCREEN_COLUMNS ? SCREEN_COLUMNS : TASWORD_COLUMNS;
  const rows: string[] = isPadded
    ? inRows(text.length, width, (from, to) => text.slice(from, to).replace(/[\r\n]/g, " "))
    : lines;
  return `${rows
    .map((row) => row.trimEnd())
    .join("\n")
    .trimEnd()}\n`;
}

/** An array's name and sizes, and then its values with one line for each row. Undefined if they do not add up. */
export function arrayText({ type, data, variable }: TapeFile): string | undefined {
  const tag: number = VARIABLE_TAG[type === "numbers" ? "number-array" : "character-array"];
  const letter: number = /^[a-z]/.test(variable ?? "") ? variable!.charCodeAt(0) & 0x1f : 1;
  const [array] = readVariables(joinBytes([Uint8Array.of(tag | letter, ...wordBytes(data.length)), data])).variables;
  if (array?.kind !== "number-array" && array?.kind !== "character-array") return undefined;
  const rows: string[] =
    array.kind === "character-array"
      ? array.values.map((row) => decodeText(row).trimEnd())
      : inRows(array.values.length, array.sizes.length > 1 ? array.sizes.at(-1)! : 1, (from, to) =>
          array.values.slice(from, to).map(formatNumber).join(", "),
        );
  return `DIM ${describeVariable(array).name}\n${rows.join("\n")}\n`;
}
