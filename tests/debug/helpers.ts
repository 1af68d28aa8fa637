import { readFileSync } from "node:fs";
import { Spectrum } from "../../src/spectrum/index.ts";

export const TAPE_PATH = new URL("../../tapes/list-3.5.tap", import.meta.url).pathname;

/** HANGMAN, at the moment that it has loaded: it has still to load its words. */
export const openHangman = (options = {}) =>
  Spectrum.open(readFileSync(TAPE_PATH), { load: "HANGMAN", machine: "48", ...options });

export const openListing = (text, options = {}) =>
  Spectrum.open(new TextEncoder().encode(text), { fileName: "test.bas", machine: "48", ...options });

/** A booted machine that is about to run these bytes, at 8000. */
export async function openCode(bytes, options = {}) {
  const spectrum = await Spectrum.open(undefined, options);
  spectrum.machine.poke(0x8000, Uint8Array.from(bytes));
  spectrum.machine.setRegisters({ pc: 0x8000, sp: 0x9000, halted: false });
  return spectrum;
}

/** The whole state, in a form that is quick to compare. */
export function fingerprint(machine, part = (state) => state) {
  const state = machine.capture();
  const withoutTapes = { ...state, deck: { ...state.deck, tape: undefined, ownTape: undefined } };
  return JSON.stringify(part(withoutTapes), (_, value) =>
    value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value,
  );
}

export const boardOf = (machine) => fingerprint(machine, (state) => state.board);
