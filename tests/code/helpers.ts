import { readFileSync } from "node:fs";
import { Spectrum } from "../../src/index.ts";

export const fixturePath = (name) => new URL(`fixtures/${name}`, import.meta.url).pathname;
export const fixture = (name) => readFileSync(fixturePath(name));

/** A booted machine with fixtures/routines.asm in it. */
export async function openRoutines(options = {}) {
  const spectrum = await Spectrum.open(options);
  await spectrum.loadSymbols(fixture("pasmo.sym"));
  await spectrum.loadCode(fixture("pasmo.hex"));
  return spectrum;
}

export async function openBytes(bytes, address = 0x8000, options = {}) {
  const spectrum = await Spectrum.open(options);
  await spectrum.loadCode(bytes, address);
  return spectrum;
}

/** By Zilog's manual: LD r,n 7, LD r,r 4, ADD HL,rr 11, JR cc 12 or 7, DJNZ 13 or 8, RET 10. */
export function multiplyTStates(h) {
  const ones = h.toString(2).replaceAll("0", "").length;
  return 7 + 4 + 7 + 8 * 11 + ones * (7 + 11) + (8 - ones) * 12 + 7 * 13 + 8 + 10;
}
