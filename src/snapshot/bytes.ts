import { viewOf, wordBytes } from "../bytes.ts";

export function getWord(bytes: Uint8Array, at: number): number {
  return viewOf(bytes).getUint16(at, true);
}

export function setWord(bytes: Uint8Array, at: number, value: number): void {
  viewOf(bytes).setUint16(at, value, true);
}

export function getLong(bytes: Uint8Array, at: number): number {
  return viewOf(bytes).getUint32(at, true);
}

export function long(value: number): number[] {
  return [...wordBytes(value), ...wordBytes(value >>> 16)];
}

/** A true copy. `slice` will not do: on a Node Buffer it shares the memory. */
export function copy(bytes: Uint8Array, at: number, length: number): Uint8Array {
  return new Uint8Array(bytes.subarray(at, at + length));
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
