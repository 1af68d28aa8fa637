import { latin1 } from "./text.ts";

/** A little-endian number. Bytes past the end count as 0, so a reader checks lengths once and not at every field. */
export function uint(bytes: Uint8Array, at: number, width: number): number {
  let value: number = 0;
  for (let i = width - 1; i >= 0; i--) value = value * 256 + (bytes[at + i] ?? 0);
  return value;
}

export function int16(bytes: Uint8Array, at: number): number {
  return (uint(bytes, at, 2) << 16) >> 16;
}

export function hasText(bytes: Uint8Array, at: number, text: string): boolean {
  return latin1(bytes.subarray(at, at + text.length)) === text;
}

/** What disks, modems and EPROMs fill out a file with. */
const FILLERS: readonly (number | undefined)[] = [0x00, 0x1a, 0xe5, 0xff];

/** Where the padding at the end of a file begins: at its length, if it has none. */
export function paddingStart(bytes: Uint8Array): number {
  const filler: number | undefined = bytes.at(-1);
  return FILLERS.includes(filler) ? bytes.findLastIndex((byte) => byte !== filler) + 1 : bytes.length;
}

/** Collects little-endian fields in a buffer that grows. */
export class ByteWriter {
  #buffer: Uint8Array = new Uint8Array(64);
  length: number = 0;

  uint(value: number, width: number): this {
    this.#reserve(width);
    for (let i = 0; i < width; i++) this.#buffer[this.length++] = value >>> (8 * i);
    return this;
  }

  words(values: Iterable<number>): this {
    for (const value of values) this.uint(value, 2);
    return this;
  }

  bytes(bytes: ArrayLike<number>): this {
    this.#reserve(bytes.length);
    this.#buffer.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  /** Bytes with their count in front. */
  sized(bytes: ArrayLike<number>, width: number): this {
    return this.uint(bytes.length, width).bytes(bytes);
  }

  finish(): Uint8Array {
    return this.#buffer.slice(0, this.length);
  }

  #reserve(extra: number): void {
    if (this.length + extra <= this.#buffer.length) return;
    const larger: Uint8Array = new Uint8Array(Math.max(this.length + extra, this.#buffer.length * 2));
    larger.set(this.#buffer);
    this.#buffer = larger;
  }
}
