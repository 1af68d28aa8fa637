import type { ByteWriter } from "./byte-writer.ts";
import { SIMD } from "./opcodes.ts";
import type { Value } from "./value.ts";

/** An expression for four 32-bit lanes. */
export type Vector = (out: ByteWriter) => void;

export function load128(base: number, index: Value): Vector {
  return (out: ByteWriter): void => {
    index.emit(out);
    out.byte(SIMD.prefix).byte(SIMD.load).byte(0).unsigned(base);
  };
}

/** The same value in every lane. */
export function splat(value: Value): Vector {
  return (out: ByteWriter): void => {
    value.emit(out);
    out.byte(SIMD.prefix).byte(SIMD.splat32);
  };
}

/** Each bit from `ifSet` where the mask has it set, else from `ifClear`. */
export function blend(mask: Vector, ifSet: Vector, ifClear: Vector): Vector {
  return (out: ByteWriter): void => {
    for (const vector of [ifSet, ifClear, mask]) vector(out);
    out.byte(SIMD.prefix).byte(SIMD.bitSelect);
  };
}

export function byLane(operation: "add32" | "multiply32" | "or" | "xor", a: Vector, b: Vector): Vector {
  return (out: ByteWriter): void => {
    for (const vector of [a, b]) vector(out);
    out.byte(SIMD.prefix).unsigned(SIMD[operation]);
  };
}
