import { lookUp, type Value } from "../../wasm/index.ts";
import { FLAG_TABLES } from "../layout.ts";

export const C = 0x01;
export const N = 0x02;
export const PV = 0x04;
export const H = 0x10;
export const Z = 0x40;
export const S = 0x80;
/** The undocumented bits 5 and 3. */
export const YX = 0x28;

const SZ_TABLE = FLAG_TABLES;
const SZP_TABLE = FLAG_TABLES + 0x100;
const INC_TABLE = FLAG_TABLES + 0x200;
const DEC_TABLE = FLAG_TABLES + 0x300;
const CARRIES_TABLE = FLAG_TABLES + 0x400;

export function writeFlagTables(memory: Uint8Array): void {
  for (let byte = 0; byte < 0x100; byte++) {
    const sz = (byte & (S | YX)) | (byte === 0 ? Z : 0);
    const folded = byte ^ (byte >> 4);
    const isOdd = (0x6996 >> (folded & 0xf)) & 1;
    memory[SZ_TABLE + byte] = sz;
    memory[SZP_TABLE + byte] = sz | (isOdd ? 0 : PV);
    memory[INC_TABLE + byte] = sz | ((byte & 0xf) === 0 ? H : 0) | (byte === 0x80 ? PV : 0);
    memory[DEC_TABLE + byte] = sz | ((byte & 0xf) === 0xf ? H : 0) | (byte === 0x7f ? PV : 0) | N;
  }
  for (let carries = 0; carries < 0x200; carries++) {
    const [intoSign, out] = [(carries >> 7) & 1, carries >> 8];
    memory[CARRIES_TABLE + carries] = (carries & H) | (intoSign === out ? 0 : PV) | out;
  }
}

function byResult(table: number, result: Value, others: number): Value {
  return lookUp(table, result, S | Z | YX | others, zeroFlag(result).or(result.and(S)));
}

export function zeroFlag(result: Value): Value {
  return result.isZero().shiftLeft(6);
}

/** S, Z, 5 and 3 of a byte. */
export function signAndZero(result: Value): Value {
  return byResult(SZ_TABLE, result, 0);
}

/** S, Z, 5, 3 and parity of a byte. */
export function signZeroParity(result: Value): Value {
  return byResult(SZP_TABLE, result, PV);
}

/** All but the carry, after INC or DEC. */
export function afterCounting(result: Value, step: 1 | -1): Value {
  return byResult(step > 0 ? INC_TABLE : DEC_TABLE, result, H | PV | N);
}

/** H, overflow and carry of adding or subtracting two bytes, given the nine-bit result. */
export function carryFlags(a: Value, b: Value, result: Value): Value {
  return lookUp(CARRIES_TABLE, a.xor(b).xor(result), H | PV | C, result.shiftRight(8));
}
