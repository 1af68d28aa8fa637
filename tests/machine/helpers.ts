import { readFileSync } from "node:fs";
import { buildListing } from "../../src/basic/index.ts";
import { loadRoms } from "../../src/basic-rom/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { createTape, fileBlocks, readTape } from "../../src/tape/index.ts";

export const listTape = (extension = "tap") =>
  new Uint8Array(readFileSync(new URL(`../../tapes/list-3.5.${extension}`, import.meta.url)));

export const SPEEDS = ["instant", "real"] as const;

/** The blocks of a program that starts by itself, unless `autostart` is null. */
export async function program(name, text, autostart: number | null = 0) {
  const build = await buildListing(text, { name, autostart: autostart ?? undefined });
  if (!build.tape) throw new Error(JSON.stringify(build.problems));
  return readTape(build.tape).blocks;
}

export const code = (name, address, bytes) =>
  fileBlocks({ type: "code", name, parameter1: address, parameter2: 32768 }, Uint8Array.from(bytes));

/** A character array of one dimension, named a$ when it was saved. */
export const characters = (name, text) =>
  fileBlocks(
    { type: "characters", name, parameter1: 0xc100, parameter2: 32768 },
    Uint8Array.of(1, text.length, 0, ...Buffer.from(text)),
  );

export const open = (blocks, options = {}) =>
  Spectrum.open(createTape(blocks.flat()), { machine: "48", timeout: 60, ...options });

/** Types a command, and gives the text of its report. */
export async function command(spectrum, line) {
  await spectrum.type(`${line}\n`, { settle: false });
  return (await spectrum.waitForReport()).text;
}

export async function save(spectrum, line) {
  await spectrum.type(`${line}\n`);
  await spectrum.waitForText(/press any key|press REC/i);
  await spectrum.press("ENTER");
  return (await spectrum.waitForReport()).text;
}

export const OWN_ROUTINES = 0x84c2;
export const OWN_SAVE = OWN_ROUTINES;
export const OWN_LOAD = 0x8556;

/** The 48K ROM's tape routines moved up by 8000, as a publisher would. `turbo` makes the loader want 3/5 of the time. */
export async function ownRoutines(turbo = false) {
  const bytes = (await loadRoms("48"))[0].slice(0x04c2, 0x0605);
  const at = (address) => address - 0x04c2;
  const references = [
    0x4c2, 0x4e5, 0x4fb, 0x50b, 0x527, 0x537, 0x55e, 0x56c, 0x57b, 0x582, 0x591, 0x59b, 0x5ca, 0x5d5, 0x5e3,
  ];
  for (const instruction of references) bytes[at(instruction) + 2] |= 0x80;
  if (turbo) {
    bytes[at(0x05e8)] = 0x06;
    bytes[at(0x05cf)] = 0xc2;
    bytes[at(0x0597) + 1] = 0xdc;
  }
  return bytes;
}

/** LD IX,address; LD DE,length; LD A,flag; SCF; CALL routine; then BC = 1 if carry is set, else 0; RET. */
export const caller = (routine, address, length, flag = 0xff, carry = true) => [
  ...[0xdd, 0x21, address & 255, address >> 8, 0x11, length & 255, length >> 8, 0x3e, flag, carry ? 0x37 : 0xa7],
  ...[0xcd, routine & 255, routine >> 8, 0x01, 0, 0, 0xcb, 0x11, 0xc9],
];

export const pattern = (length, seed = 1) => Uint8Array.from({ length }, (_, i) => (i * 37 + seed * 11) & 255);
