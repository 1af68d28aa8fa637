/** Checks for what callers without types may pass to this package. */
import { TapeError } from "./error.ts";

export function badArgument(name: string, expected: string): TapeError {
  return new TapeError(`${name} must be ${expected}.`, { code: "bad-argument" });
}

export function checkIsTape<Tape extends { blocks: readonly unknown[] }>(name: string, tape: Tape): Tape {
  if (Array.isArray(tape?.blocks)) return tape;
  throw badArgument(name, "a Tape, such as readTape gives");
}

/** An ArrayBuffer or an array is taken too. */
export function checkFileBytes(name: string, bytes: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return bytes;
  if (bytes instanceof ArrayBuffer || Array.isArray(bytes)) return new Uint8Array(bytes);
  throw badArgument(name, typeof bytes === "string" ? "bytes (read the file first)" : "bytes, such as a Uint8Array");
}
