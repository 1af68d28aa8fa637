import { toUnicode } from "./characters.ts";
import { decodeNumber, formatNumber, NUMBER_SIZE } from "./numbers.ts";

type Contents =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "string"; readonly value: Uint8Array }
  | {
      readonly kind: "for";
      readonly value: number;
      readonly limit: number;
      readonly step: number;
      /** Where NEXT goes back to. */
      readonly line: number;
      readonly statement: number;
    }
  | { readonly kind: "number-array"; readonly sizes: readonly number[]; readonly values: readonly number[] }
  /** One value for each row: the last size is their length. */
  | { readonly kind: "character-array"; readonly sizes: readonly number[]; readonly values: readonly Uint8Array[] };

/** A variable, and the bytes that it takes up. Names are in lower case, with `$` where BASIC has it. */
export type Variable = { readonly name: string; readonly offset: number; readonly length: number } & Contents;

/** The top three bits of a variable's first byte. The other five are its letter. */
export const VARIABLE_TAG = {
  string: 0x40,
  number: 0x60,
  "number-array": 0x80,
  "long-name": 0xa0,
  "character-array": 0xc0,
  for: 0xe0,
} as const;

const END_MARKER = 0x80;
const LAST_LETTER = 0x80;
const FOR_SIZE = 3 * NUMBER_SIZE + 3;

function word(bytes: Uint8Array, at: number): number {
  return (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8);
}

function readArray(kind: "number-array" | "character-array", data: Uint8Array): Contents | undefined {
  const sizes = Array.from({ length: data[0] ?? 0 }, (_, index) => word(data, 1 + 2 * index));
  const start = 1 + 2 * sizes.length;
  const count = sizes.reduce((product, size) => product * size, 1);
  const size = count * (kind === "number-array" ? NUMBER_SIZE : 1);
  if (sizes.length === 0 || count === 0 || start + size !== data.length) return undefined;
  if (kind === "number-array") {
    return {
      kind,
      sizes,
      values: Array.from({ length: count }, (_, n) => decodeNumber(data, start + n * NUMBER_SIZE)),
    };
  }
  const width = sizes.at(-1)!;
  const row = (n: number): Uint8Array => data.subarray(start + n * width, start + (n + 1) * width);
  return { kind, sizes, values: Array.from({ length: count / width }, (_, n) => row(n)) };
}

function readVariable(bytes: Uint8Array, offset: number): Variable | undefined {
  const tag = bytes[offset]! & 0xe0;
  let name = String.fromCharCode(0x60 | (bytes[offset]! & 0x1f));
  let at = offset + 1;
  const found = (contents: Contents | undefined, end: number): Variable | undefined =>
    contents && end <= bytes.length && /^[a-z][a-z0-9]*\$?$/.test(name)
      ? { name, offset, length: end - offset, ...contents }
      : undefined;

  if (tag === VARIABLE_TAG["long-name"]) {
    do name += String.fromCharCode((bytes[at] ?? 0) & ~LAST_LETTER);
    while (at < bytes.length && bytes[at++]! < LAST_LETTER);
  }
  if (tag === VARIABLE_TAG.number || tag === VARIABLE_TAG["long-name"]) {
    return found({ kind: "number", value: decodeNumber(bytes, at) }, at + NUMBER_SIZE);
  }
  if (tag === VARIABLE_TAG.for) {
    const number = (index: number): number => decodeNumber(bytes, at + index * NUMBER_SIZE);
    const end = at + FOR_SIZE;
    const loop = { line: word(bytes, end - 3), statement: bytes[end - 1] ?? 0 };
    return found({ kind: "for", value: number(0), limit: number(1), step: number(2), ...loop }, end);
  }
  const end = at + 2 + word(bytes, at);
  const data = bytes.subarray(at + 2, end);
  if (tag === VARIABLE_TAG["number-array"]) return found(readArray("number-array", data), end);
  name += "$";
  if (tag === VARIABLE_TAG["character-array"]) return found(readArray("character-array", data), end);
  return tag === VARIABLE_TAG.string ? found({ kind: "string", value: data }, end) : undefined;
}

/** Reads the variables area up to its end marker, or as far as it makes sense. */
export function readVariables(bytes: Uint8Array): { variables: Variable[]; end: number; damaged: boolean } {
  const variables: Variable[] = [];
  let end = 0;
  while (end < bytes.length && bytes[end] !== END_MARKER) {
    const variable = readVariable(bytes, end);
    if (!variable) return { variables, end, damaged: true };
    variables.push(variable);
    end += variable.length;
  }
  return { variables, end, damaged: false };
}

/** A string as BASIC would spell it, with CHR$ for the codes that have no character. */
function quoted(bytes: Uint8Array): string {
  const parts: string[] = [];
  for (const byte of bytes) {
    const character = toUnicode(byte)?.replace('"', '""');
    if (character === undefined) parts.push(`CHR$ ${byte}`);
    else parts.push(`${parts.at(-1)?.endsWith('"') ? parts.pop()!.slice(0, -1) : '"'}${character}"`);
  }
  return parts.join("+") || '""';
}

/** A variable for people to read, on one line. An array's name has its sizes. */
export function describeVariable(variable: Variable): { name: string; value: string } {
  const name = "sizes" in variable ? `${variable.name}(${variable.sizes.join(",")})` : variable.name;
  switch (variable.kind) {
    case "number":
    case "for":
      return { name, value: formatNumber(variable.value) };
    case "string":
      return { name, value: quoted(variable.value) };
    case "number-array":
      return { name, value: variable.values.map(formatNumber).join(", ") };
    case "character-array":
      return { name, value: variable.values.map(quoted).join(", ") };
  }
}
