import { CODE, NUMBER_SIZE, toPlainText, VARIABLE_TAG, type Variable } from "../../basic-rom/index.ts";
import { joinBytes, wordBytes } from "../../bytes.ts";
import { fromBinaryString } from "../bytes.ts";
import { spellString } from "./escapes.ts";
import { readExactNumber, writeExactNumber } from "./exact-numbers.ts";
import { stringCodes } from "./unescape.ts";

// A variable as text: `a=1`, `a$="x"`, `a(2,2)=1,2,3,4`, `w$(2,5)="one","two"` or `i=1 TO 9 STEP 1 LINE 20:2`.

/** What is wrong with the text of a variable. */
export class VariableError extends Error {}

const STRING = /"[^"]*(?:""[^"]*)*"/g;
const LONGEST_DATA = 0xffff;
const NUMBERS_IN_A_ROW = 10;

function fail(message: string): never {
  throw new VariableError(message);
}

function numberOf(text: string): Uint8Array {
  return (
    readExactNumber(text.trim()) ?? fail(`"${text.trim().slice(0, 20)}" is not a number that the Spectrum can hold.`)
  );
}

function stringsOf(text: string): number[][] {
  if (!/^ *S( *, *S)* *$/.test(text.replace(STRING, "S"))) fail("Give text in quotes, with commas between rows.");
  const strings = text.match(STRING)?.map((string) => stringCodes(string.slice(1, -1))) ?? [];
  if (strings.length === 0) fail("Give text in quotes.");
  return strings.some((codes) => codes.includes(-1)) ? fail("It holds a character that the Spectrum lacks.") : strings;
}

function elementsOf(isText: boolean, sizes: readonly number[], value: string): Uint8Array {
  const size = sizes.reduce((product, each) => product * each, isText ? 1 : NUMBER_SIZE);
  if (size === 0 || sizes.length > 0xff) fail("An array has up to 255 dimensions, each of at least 1.");
  if (size > LONGEST_DATA) fail("The array is too big for any Spectrum.");
  const items = isText ? stringsOf(value) : value.split(",").map(numberOf);
  // One string may run on through all the rows, as BasinC writes it.
  const step = isText ? (items.length === 1 ? size : sizes.at(-1)!) : NUMBER_SIZE;
  if (items.length * step > size) fail("There are more values than the array has room for.");
  if (items.some((item) => item.length > step))
    fail(`A row is longer than the ${step} characters that it has room for.`);
  const elements = new Uint8Array(size).fill(isText ? CODE.space : 0);
  for (const [index, item] of items.entries()) elements.set(item, index * step);
  return elements;
}

/** The bytes of a variable, from text that has been through `resolveEscapes`. Missing elements are 0 or spaces. */
export function readVariableText(text: string): Uint8Array {
  const match = /^ *([a-z][a-z\d ]*)(\$?) *(?:\(([\d, ]+)\) *)?=(.*)$/i.exec(toPlainText(text));
  if (!match) fail('Write a variable as a=1, a$="text" or a(3)=1,2,3.');
  const [, spelt = "", dollar, dimensions, value = ""] = match;
  const name = fromBinaryString(spelt.toLowerCase().replaceAll(" ", ""));
  const first = (tag: number): number[] => [tag | (name[0]! & 0x1f)];
  const withLength = (tag: number, data: ArrayLike<number>): Uint8Array =>
    joinBytes([first(tag), wordBytes(data.length), data]);
  const loop = /^ *(\S+) +TO +(\S+) +STEP +(\S+) +LINE +(\d+) *: *(\d+) *$/i.exec(value);
  if (name.length > 1 && (dollar || dimensions || loop)) fail("Strings, arrays and FOR loops have one-letter names.");

  if (dimensions) {
    const sizes = dimensions.split(",").map(Number);
    const data = joinBytes([[sizes.length], ...sizes.map(wordBytes), elementsOf(dollar !== "", sizes, value)]);
    return withLength(VARIABLE_TAG[dollar ? "character-array" : "number-array"], data);
  }
  if (dollar) return withLength(VARIABLE_TAG.string, stringsOf(value).flat());
  if (loop) {
    const place = [...wordBytes(Number(loop[4])), Number(loop[5])];
    return joinBytes([first(VARIABLE_TAG.for), ...loop.slice(1, 4).map(numberOf), place]);
  }
  if (name.length === 1) return joinBytes([first(VARIABLE_TAG.number), numberOf(value)]);
  return joinBytes([first(VARIABLE_TAG["long-name"]), name.subarray(1, -1), [name.at(-1)! | 0x80], numberOf(value)]);
}

/** Turns BasinC's `Var a: NumArray(2) = 1, 2` into our form; undefined if the line is not one of those. */
export function fromBasincVariable(line: string): string | undefined {
  const match = /^\s*Var\s+([a-z][a-z\d ]*\$?)\s*:\s*(?:Num|Str)(Array|FOR)?\s*(\([\d, ]+\))?\s*=(.*)$/i.exec(line);
  if (!match) return undefined;
  const [, name, kind = "", dimensions = "", value = ""] = match;
  // BasinC does not double the quotes inside a string.
  const quoted = value.replace(/^\s*"(.*)"$/s, (_, inside: string) => `"${inside.replaceAll('"', '""')}"`);
  if (kind.toUpperCase() !== "FOR") return `${name}${dimensions}=${quoted}`;
  const [start, limit, step, number, statement] = value.split(",");
  return `${name}=${start} TO ${limit} STEP ${step} LINE ${number}:${statement}`;
}

function withoutTrailing<T>(items: readonly T[], isBlank: (item: T) => boolean, fewest: number): T[] {
  return items.slice(0, Math.max(fewest, items.findLastIndex((item) => !isBlank(item)) + 1));
}

/** A variable's text, in rows. `bytes` are its own. */
export function writeVariableText(variable: Variable, bytes: Uint8Array): string[] {
  const numberAt = (at: number): string => writeExactNumber(bytes.subarray(at, at + NUMBER_SIZE));
  const { name } = variable;
  if (variable.kind === "number") return [`${name}=${numberAt(bytes.length - NUMBER_SIZE)}`];
  if (variable.kind === "string") return [`${name}=${spellString(variable.value)}`];
  if (variable.kind === "for") {
    const [value, limit, step] = [0, 1, 2].map((index) => numberAt(1 + index * NUMBER_SIZE));
    return [`${name}=${value} TO ${limit} STEP ${step} LINE ${variable.line}:${variable.statement}`];
  }
  const rows: string[] = [];
  if (variable.kind === "character-array") {
    const trimmed = variable.values.map((row) => withoutTrailing([...row], (byte) => byte === CODE.space, 0));
    for (const row of withoutTrailing(trimmed, ({ length }) => length === 0, 1)) {
      rows.push(spellString(Uint8Array.from(row)));
    }
  } else {
    const start = bytes.length - variable.values.length * NUMBER_SIZE;
    const all = variable.values.map((_, index) => numberAt(start + index * NUMBER_SIZE));
    const numbers = withoutTrailing(all, (text) => text === "0", 1);
    for (let at = 0; at < numbers.length; at += NUMBERS_IN_A_ROW) {
      rows.push(numbers.slice(at, at + NUMBERS_IN_A_ROW).join(","));
    }
  }
  const punctuated = rows.map((row, index) => (index < rows.length - 1 ? `${row},` : row));
  return [`${name}(${variable.sizes.join(",")})=${punctuated[0]}`, ...punctuated.slice(1)];
}
