import { BANK_SIZE, type BoardState, frameTStates, MODELS, powerOnState } from "../ula/index.ts";
import { copy, getWord, textAt } from "./bytes.ts";
import { readZ80Joystick } from "./devices/kempston.ts";
import { damaged, notEmulated } from "./errors.ts";
import { type Hardware, leftOut, modelFor } from "./hardware.ts";
import { BASIC_ROM, BORDER, HIGH_ROM, pagedBanks } from "./memory.ts";
import { haltIfOnHalt, readPairs, swapAccumulatorsAndFlags } from "./registers.ts";
import type { Snapshot } from "./types.ts";
import {
  AT,
  EXTRA_SIZE,
  HEADER_SIZE,
  ISSUE_2,
  NOT_HALTED,
  PACKED,
  PAIRS,
  pageNumber,
  quarterFrame,
  RAW_PAGE,
  VARIANT,
  VERSION_1_END,
} from "./z80-layout.ts";
import { unpack } from "./z80-packing.ts";

const HARDWARE: Readonly<Record<number, Hardware>> = {
  0: "48",
  1: "48",
  2: { lacking: "a 48K with a SamRam" },
  3: "48",
  4: "128",
  5: "128",
  6: "128",
  7: "plus3",
  8: "plus3",
  9: "pentagon",
  10: { lacking: "a Scorpion" },
  11: { lacking: "a Didaktik Kompakt" },
  12: "plus2",
  13: "plus2a",
  14: "tc2048",
  15: "tc2068",
  128: "ts2068",
};
const VARIANTS: Readonly<Record<string, Hardware>> = { "48": "16", "128": "plus2", plus3: "plus2a" };
const VERSION_1_RAM: number = 3 * BANK_SIZE;
/** A file that came off a disk or through a modem may be rounded up to a whole block. */
const MOST_PADDING: number = 1024;

/** Where libspectrum starts a file that has no T-state: a line before the interrupt, so the program goes first. */
const USUAL_TSTATE: number = 69_664;
const LINE_TSTATES: number = 224;
const LEVELS_MARK: string = "\0\0\0SLT";

function isVersion1(bytes: Uint8Array): boolean {
  return getWord(bytes, PAIRS.pc!) !== 0;
}

/** Early writers left FF here to mean 01. */
function flagsOf(bytes: Uint8Array): number {
  return bytes[AT.flags] === 0xff ? 1 : bytes[AT.flags]!;
}

function extraSizeOf(bytes: Uint8Array): number | undefined {
  const size = bytes.length >= AT.pc ? getWord(bytes, AT.extraSize) : undefined;
  return Object.values(EXTRA_SIZE).find((known) => known === size);
}

function isEndMarker(bytes: Uint8Array): boolean {
  return VERSION_1_END.every((byte, at) => bytes[at] === byte);
}

/** Version 1 ends with a marker, and a few writers end each page so. Anything else left over is a run too long. */
function unpackWhole(data: Uint8Array, size: number): Uint8Array | undefined {
  const unpacked = unpack(data, size);
  return unpacked && (unpacked.rest.length === 0 || isEndMarker(unpacked.rest)) ? unpacked.bytes : undefined;
}

/** The format has no signature, but chance does not make these shapes. */
export function looksLikeZ80(bytes: Uint8Array): boolean {
  if (bytes.length < HEADER_SIZE) return false;
  if (!isVersion1(bytes)) return extraSizeOf(bytes) !== undefined;
  if (!(flagsOf(bytes) & PACKED)) return bytes.length === HEADER_SIZE + VERSION_1_RAM;
  const ram = unpack(bytes.subarray(HEADER_SIZE), VERSION_1_RAM);
  return ram !== undefined && isEndMarker(ram.rest);
}

function readRegisters(bytes: Uint8Array, state: BoardState): void {
  const { cpu } = state;
  readPairs(bytes, PAIRS, cpu);
  swapAccumulatorsAndFlags(cpu);
  cpu.i = bytes[AT.i]!;
  cpu.r = (bytes[AT.r]! & 0x7f) | ((flagsOf(bytes) & 1) << 7);
  cpu.iff1 = bytes[AT.iff1] !== 0;
  cpu.iff2 = bytes[AT.iff2] !== 0;
  cpu.im = bytes[AT.im]! & 3;
  state.issue2 = (bytes[AT.im]! & ISSUE_2) !== 0;
  readZ80Joystick(bytes[AT.im]!, state);
  state.tstate = Math.min(USUAL_TSTATE, frameTStates(MODELS[state.model]) - LINE_TSTATES);
  state.ports.fe = (flagsOf(bytes) >> 1) & BORDER;
}

function readVersion1(bytes: Uint8Array): Snapshot {
  const state = powerOnState("48");
  readRegisters(bytes, state);
  const body = bytes.subarray(HEADER_SIZE);
  const ram = flagsOf(bytes) & PACKED ? unpackWhole(body, VERSION_1_RAM) : body;
  if (!ram || ram.length < VERSION_1_RAM || ram.length > VERSION_1_RAM + MOST_PADDING) {
    throw damaged("z80", "its memory does not come to 48K");
  }
  for (const [n, bank] of pagedBanks(state).entries()) state.ram[bank] = copy(ram, n * BANK_SIZE, BANK_SIZE);
  return { kind: "z80", state, notes: [] };
}

function hardwareOf(header: Uint8Array, isVersion2: boolean): Hardware {
  const number = header[AT.hardware]!;
  const hardware = isVersion2 && number === 3 ? "128" : HARDWARE[number];
  if (!hardware) return { lacking: `an unknown machine (number ${number})` };
  const variant = typeof hardware === "string" && header[AT.hardwareFlags]! & VARIANT ? VARIANTS[hardware] : undefined;
  return variant ?? hardware;
}

function readPorts(header: Uint8Array, state: BoardState): void {
  const { ports } = state;
  ports.p7ffd = ports.f4 = header[AT.paging]!;
  ports.ff = header[AT.timexMode]!;
  // Without port 1FFD, take the two ROMs that a 128K would have: the editor and 48 BASIC.
  ports.p1ffd = header[AT.p1ffd] ?? (ports.p7ffd & BASIC_ROM ? HIGH_ROM : 0);
  state.ay = { selected: header[AT.aySelected]!, registers: copy(header, AT.ayRegisters, 16) };
}

/** The note for an add-on that is only attached. The flags of the others are not looked at: writers leave junk there. */
function checkAddOns(header: Uint8Array, isVersion2: boolean): string[] {
  const hardware = header[AT.hardware]!;
  if ([1, isVersion2 ? 4 : 5].includes(hardware)) {
    if (header[AT.timexMode] === 0xff) throw notEmulated("a machine that is running Interface 1's ROM");
    return [leftOut(["an Interface 1"])];
  }
  if (isVersion2 || ![3, 6].includes(hardware)) return [];
  if (header[AT.mgtPaged] === 0xff) throw notEmulated("a machine that is running a +D or DISCiPLE ROM");
  return [leftOut(["a +D or DISCiPLE"])];
}

function readClock(header: Uint8Array, state: BoardState): void {
  const quarter = quarterFrame(state);
  const countdown = getWord(header, AT.clockLow);
  const tstate = (((header[AT.clockHigh]! + 1) % 4) + 1) * quarter - countdown - 1;
  // Some writers leave the clock full of junk.
  state.tstate = Math.max(0, tstate);
}

/** Returns whatever follows the last page that is needed, such as padding or the levels of an SLT file. */
function readPages(body: Uint8Array, state: BoardState): Uint8Array {
  const wanted = new Map(MODELS[state.model].ramBanks.map((bank) => [pageNumber(state, bank), bank]));
  let at = 0;
  while (wanted.size > 0) {
    if (at + 3 > body.length) throw damaged("z80", `it ends before RAM bank ${[...wanted.values()][0]}`);
    const [length, page] = [getWord(body, at), body[at + 2]!];
    const size = length === RAW_PAGE ? BANK_SIZE : length;
    const data = body.subarray(at + 3, at + 3 + size);
    at += 3 + size;
    if (data.length < size) throw damaged("z80", `it is cut off in page ${page}`);
    const bank = wanted.get(page);
    if (bank === undefined) continue;
    const bytes = length === RAW_PAGE ? data : unpackWhole(data, BANK_SIZE);
    if (!bytes) throw damaged("z80", `page ${page} does not unpack to 16K`);
    state.ram[bank]!.set(bytes);
    wanted.delete(page);
  }
  return body.subarray(at);
}

export function readZ80(bytes: Uint8Array): Snapshot {
  if (bytes.length < AT.pc) throw damaged("z80", "it is cut off in its header");
  if (isVersion1(bytes)) return readVersion1(bytes);
  const extraSize = extraSizeOf(bytes);
  if (extraSize === undefined) throw damaged("z80", "its header has a length that no version has");
  const header = bytes.subarray(0, AT.pc + extraSize);
  if (header.length < AT.pc + extraSize) throw damaged("z80", "it is cut off in its header");
  const isVersion2 = extraSize === EXTRA_SIZE.v2;
  const notes = checkAddOns(header, isVersion2);
  const hardware = hardwareOf(header, isVersion2);
  const state = powerOnState(modelFor(hardware));
  const snapshot: Snapshot = { kind: "z80", state, notes };
  readRegisters(header, state);
  state.cpu.pc = getWord(header, AT.pc);
  readPorts(header, state);
  if (!isVersion2) readClock(header, state);
  const rest = readPages(bytes.subarray(header.length), state);
  if (textAt(rest, 0, LEVELS_MARK.length) === LEVELS_MARK) notes.push(leftOut(["a store of further levels (SLT)"]));
  if (textAt(header, AT.keyNames, NOT_HALTED.length) !== NOT_HALTED) haltIfOnHalt(state);
  return snapshot;
}
