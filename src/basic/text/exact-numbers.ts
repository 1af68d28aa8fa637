import { decodeNumber, encodeFloat, encodeNumber } from "../../basic-rom/index.ts";
import { fromHex, sameBytes, toHex } from "../bytes.ts";

/** Enough to tell any two 32-bit mantissas apart. */
const MOST_DIGITS = 11;
const TOO_BIG = 2 ** 127;

/** Reads `3` as a small integer, `3.0` or `0.1` as the nearest floating-point form, and `0x` and ten digits as they are. */
export function readExactNumber(text: string): Uint8Array | undefined {
  if (/^0x[\da-f]{10}$/i.test(text)) return fromHex(text.slice(2));
  if (!/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) || Math.abs(Number(text)) >= TOO_BIG) return undefined;
  return text.endsWith(".0") ? encodeFloat(Number(text)) : encodeNumber(Number(text));
}

/** The shortest text that reads back as these five bytes. */
export function writeExactNumber(bytes: Uint8Array): string {
  const value = decodeNumber(bytes);
  const readsBack = (text: string): boolean => sameBytes(readExactNumber(text) ?? [], bytes);
  for (let digits = 1; digits <= MOST_DIGITS; digits++) {
    const text = String(Number(value.toPrecision(digits)));
    if (readsBack(text)) return text;
    if (readsBack(`${text}.0`)) return `${text}.0`;
  }
  return `0x${toHex(bytes, "")}`;
}
