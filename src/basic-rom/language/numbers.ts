/** Every number takes five bytes, as a small integer or in floating point. */
export const NUMBER_SIZE = 5;

const EXPONENT_BIAS = 128;
const MANTISSA_RANGE = 2 ** 32;
const SIGN_BIT = 2 ** 31;
const SMALL_RANGE = 65_536;

export function decodeNumber(bytes: ArrayLike<number>, offset = 0): number {
  const byte = (index: number): number => bytes[offset + index] ?? 0;
  if (byte(0) === 0) return byte(2) + 256 * byte(3) - (byte(1) === 0 ? 0 : SMALL_RANGE);
  const mantissa = (((byte(1) | 0x80) << 24) | (byte(2) << 16) | (byte(3) << 8) | byte(4)) >>> 0;
  return (byte(1) & 0x80 ? -1 : 1) * (mantissa / MANTISSA_RANGE) * 2 ** (byte(0) - EXPONENT_BIAS);
}

/** The nearest floating-point form. Values out of range become zero or the largest number. */
export function encodeFloat(value: number): Uint8Array {
  const bytes = new Uint8Array(NUMBER_SIZE);
  const size = Math.min(Math.abs(value), 2 ** 127 * (1 - 1 / MANTISSA_RANGE));
  if (!(size >= 2 ** -EXPONENT_BIAS)) return bytes;
  let exponent = Math.floor(Math.log2(size));
  while (Math.round((size / 2 ** exponent) * MANTISSA_RANGE) >= MANTISSA_RANGE) exponent++;
  const mantissa = Math.round((size / 2 ** exponent) * MANTISSA_RANGE);
  bytes[0] = exponent + EXPONENT_BIAS;
  new DataView(bytes.buffer).setUint32(1, value < 0 ? mantissa : mantissa - SIGN_BIT);
  return bytes;
}

/** The nearest five-byte form. The ROM's own reading of a literal is often one bit away from this. */
export function encodeNumber(value: number): Uint8Array {
  if (!Number.isInteger(value) || Math.abs(value) >= SMALL_RANGE) return encodeFloat(value);
  return Uint8Array.of(0, value < 0 ? 0xff : 0, value & 0xff, (value >> 8) & 0xff, 0);
}

/** A number as PRINT shows it: eight digits at most, and 0.5 but .05. */
export function formatNumber(value: number): string {
  const [digits, power] = Math.abs(value).toExponential(7).split("e") as [string, string];
  const exponent = Number(power);
  const sign = value < 0 ? "-" : "";
  if (exponent >= 8 || exponent < -5) return `${sign}${Number(digits)}E${power}`;
  return sign + String(Number(`${digits}e${power}`)).replace(/^0(?=\.0)/, "");
}
