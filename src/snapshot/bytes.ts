/** A little-endian view of exactly these bytes, wherever they lie in their buffer. */
function view(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function getWord(bytes: Uint8Array, at: number): number {
  return view(bytes).getUint16(at, true);
}

export function setWord(bytes: Uint8Array, at: number, value: number): void {
  view(bytes).setUint16(at, value, true);
}

export function getLong(bytes: Uint8Array, at: number): number {
  return view(bytes).getUint32(at, true);
}

export function word(value: number): number[] {
  return [value & 0xff, (value >> 8) & 0xff];
}

export function long(value: number): number[] {
  return [...word(value), ...word(value >>> 16)];
}

/** A true copy. `slice` will not do: on a Node Buffer it shares the memory. */
export function copy(bytes: Uint8Array, at: number, length: number): Uint8Array {
  return new Uint8Array(bytes.subarray(at, at + length));
}

export function join(parts: readonly ArrayLike<number>[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function ascii(text: string): number[] {
  return Array.from(text, (character) => character.charCodeAt(0));
}

export function textAt(bytes: Uint8Array, at: number, length: number): string {
  return String.fromCharCode(...bytes.subarray(at, at + length));
}

export function extensionOf(fileName: string): string {
  return /\.([^./\\]*)$/.exec(fileName)?.[1]?.toLowerCase() ?? "";
}
