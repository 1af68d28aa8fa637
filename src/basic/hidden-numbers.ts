import { CODE, type Dialect, decodeNumber, scanLine, TOKEN } from "../basic-rom/index.ts";
import { joinBytes } from "../bytes.ts";
import { sameBytes } from "./bytes.ts";

/** Five-byte values, each under the index of the typed byte that it goes before. */
export type HiddenNumbers = ReadonlyMap<number, readonly Uint8Array[]>;

function places(...sets: HiddenNumbers[]): number[] {
  return [...new Set(sets.flatMap((numbers) => [...numbers.keys()]))].sort((a, b) => a - b);
}

/** The ROM hides a number after the spaces that follow its digits; most tools, and `\{=…}`, hide it before them. */
function isOverridden(typed: Uint8Array, at: number, own: HiddenNumbers): boolean {
  let start = at;
  while (!own.has(start) && typed[start - 1] === CODE.space) start--;
  return own.has(start);
}

/** A line as it is stored: what was typed, with the ROM's usual numbers wherever it has none of its own. */
export function withHiddenNumbers(typed: Uint8Array, usual: HiddenNumbers, own: HiddenNumbers): Uint8Array {
  const parts: ArrayLike<number>[] = [];
  let copied = 0;
  for (const at of places(usual, own)) {
    parts.push(typed.subarray(copied, at));
    const numbers = own.get(at) ?? (isOverridden(typed, at, own) ? [] : usual.get(at)!);
    for (const number of numbers) parts.push([CODE.number], number);
    copied = at;
  }
  return joinBytes([...parts, typed.subarray(copied)]);
}

/** The fewest numbers of its own with which `withHiddenNumbers` gives a line those that are stored. */
export function unusualNumbers(
  typed: Uint8Array,
  stored: HiddenNumbers,
  usual: HiddenNumbers,
): Map<number, readonly Uint8Array[]> {
  const own = new Map<number, readonly Uint8Array[]>();
  for (const at of places(stored, usual)) {
    const numbers = stored.get(at) ?? [];
    const otherwise = isOverridden(typed, at, own) ? [] : (usual.get(at) ?? []);
    if (!sameBytes(joinBytes(numbers), joinBytes(otherwise))) own.set(at, numbers);
  }
  return own;
}

/** Takes the hidden numbers out of a stored line, which leaves what was typed. */
export function separate(body: Uint8Array, dialect: Dialect): { typed: Uint8Array; numbers: HiddenNumbers } {
  const numbers = new Map<number, Uint8Array[]>();
  const parts: Uint8Array[] = [];
  let length = 0;
  for (const { kind, from, to } of scanLine(body, dialect)) {
    if (kind === "hidden-number") numbers.set(length, [...(numbers.get(length) ?? []), body.subarray(from + 1, to)]);
    else {
      parts.push(body.subarray(from, to));
      length += to - from;
    }
  }
  return { typed: joinBytes(parts), numbers };
}

/** Where the DEF FNs of a line keep their arguments. */
export function parameterSlots(typed: Uint8Array): number[] {
  const slots: number[] = [];
  let isInHeading = false;
  for (const { kind, code, from } of scanLine(typed)) {
    if (kind === "keyword") isInHeading = code === TOKEN["DEF FN"];
    else if (code === "=".charCodeAt(0)) isInHeading = false;
    else if (isInHeading) slots.push(from);
  }
  return slots;
}

/** Whether a stored number is missing, or further from its digits than any tool's rounding would put it. */
export function disagreesWithDigits(typed: Uint8Array, stored: HiddenNumbers, usual: HiddenNumbers): boolean {
  const slots = new Set(parameterSlots(typed));
  const valuesOf = (numbers: HiddenNumbers): number[] =>
    places(numbers).flatMap((at) => (slots.has(at) ? [] : numbers.get(at)!.map((bytes) => decodeNumber(bytes))));
  const [values, expected] = [valuesOf(stored), valuesOf(usual)];
  return (
    values.length !== expected.length ||
    values.some((value, i) => Math.abs(value - expected[i]!) > Math.abs(value) * 1e-7)
  );
}
