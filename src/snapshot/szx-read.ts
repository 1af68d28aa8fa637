import { JszxError } from "../errors.ts";
import { BANK_SIZE, type BoardState, frameTStates, MODELS, powerOnState } from "../ula/index.ts";
import { copy, getLong, getWord, textAt } from "./bytes.ts";
import { readDevices } from "./devices/szx-devices.ts";
import { damaged, notEmulated } from "./errors.ts";
import { modelFor } from "./hardware.ts";
import { BORDER, peekRam } from "./memory.ts";
import { HALT, haltIfOnHalt, readPairs, swapAccumulatorsAndFlags } from "./registers.ts";
import { type Chunk, findBody, pageNumberOf, readCartridgePage, readChunks, readPage } from "./szx-chunks.ts";
import { ownChunks, readOwnFields, swapsAccumulator } from "./szx-creator.ts";
import { checkAddOns, readDeck, readRoms } from "./szx-extras.ts";
import {
  AY_TAG,
  CPU,
  CPU_FLAG,
  CPU_SIZE,
  HEADER,
  HEADER_SIZE,
  ISSUE_2,
  LATE_TIMING,
  MACHINES,
  PAIRS,
  SIGNATURE,
} from "./szx-layout.ts";
import type { Snapshot } from "./types.ts";

const FIRST_MINOR_VERSION_WITH_MEMPTR: number = 4;
const MOST_CARTRIDGE_PAGES: number = 24;

export function looksLikeSzx(bytes: Uint8Array): boolean {
  return textAt(bytes, 0, SIGNATURE.length) === SIGNATURE;
}

function readCpu(chunks: readonly Chunk[], state: BoardState, hasMemptr: boolean, swapped: boolean): void {
  const body = findBody(chunks, "Z80R", CPU_SIZE);
  if (!body) throw damaged("szx", "it has no registers");
  const { cpu } = state;
  readPairs(body, PAIRS, cpu);
  if (swapped) swapAccumulatorsAndFlags(cpu);
  cpu.i = body[CPU.i]!;
  cpu.r = body[CPU.r]!;
  cpu.iff1 = body[CPU.iff1] !== 0;
  cpu.iff2 = body[CPU.iff2] !== 0;
  cpu.im = body[CPU.im]!;
  cpu.interruptBlocked = (body[CPU.flags]! & CPU_FLAG.interruptBlocked) !== 0;
  cpu.halted = (body[CPU.flags]! & CPU_FLAG.halted) !== 0;
  cpu.q = body[CPU.flags]! & CPU_FLAG.flagsSet ? cpu.af & 0xff : 0;
  if (hasMemptr) cpu.memptr = getWord(body, CPU.memptr);
  state.tstate = getLong(body, CPU.tstate) % frameTStates(MODELS[state.model]);
}

/** Most writers leave a halted CPU's PC on the HALT, as we do. A few have it on the next byte already. */
function stepPastHalt(state: BoardState, isOurs: boolean): void {
  const { cpu } = state;
  const isPast = !isOurs && peekRam(state, cpu.pc) !== HALT && peekRam(state, (cpu.pc - 1) & 0xffff) === HALT;
  if (cpu.halted && !isPast) cpu.pc = (cpu.pc + 1) & 0xffff;
}

function readPorts(chunks: readonly Chunk[], state: BoardState): void {
  const spcr = findBody(chunks, "SPCR", 4);
  if (!spcr) throw damaged("szx", "it has no record of its ports");
  const [f4 = 0, ff = 0] = findBody(chunks, "SCLD", 2) ?? [];
  state.ports = { fe: (spcr[3]! & ~BORDER) | (spcr[0]! & BORDER), p7ffd: spcr[1]!, p1ffd: spcr[2]!, f4, ff };
  state.issue2 = ((findBody(chunks, "KEYB", 1)?.[0] ?? 0) & ISSUE_2) !== 0;
  const ay = findBody(chunks, AY_TAG, 18);
  if (ay) state.ay = { selected: ay[1]!, registers: copy(ay, 2, 16) };
}

function readMemory(chunks: readonly Chunk[], state: BoardState): void {
  const model = MODELS[state.model];
  for (const bank of model.ramBanks) {
    const page = chunks.find((chunk) => chunk.tag === "RAMP" && pageNumberOf(chunk) === bank);
    if (!page) throw damaged("szx", `RAM bank ${bank} is missing`);
    state.ram[bank] = readPage(page, BANK_SIZE);
  }
  const cartridge = chunks.filter(({ tag }) => tag === "DOCK" || tag === "HOME");
  if (cartridge.length > MOST_CARTRIDGE_PAGES)
    throw damaged("szx", "it has more cartridge pages than a Timex can address");
  if (cartridge.length > 0 && !model.hasDock) throw notEmulated(`a ${model.name} with a cartridge dock`);
  state.cartridge = cartridge.map(readCartridgePage);
}

export function readSzx(bytes: Uint8Array): Snapshot {
  if (!looksLikeSzx(bytes)) throw damaged("szx", `it does not begin with ${SIGNATURE}`);
  if (bytes.length < HEADER_SIZE) throw damaged("szx", "it is cut off in its header");
  if (bytes[HEADER.major] !== 1) {
    throw new JszxError(
      `This snapshot is SZX version ${bytes[HEADER.major]}, and jszx reads version 1. Save it as Z80.`,
    );
  }
  const hardware = MACHINES[bytes[HEADER.machine]!] ?? {
    lacking: `an unknown machine (number ${bytes[HEADER.machine]})`,
  };
  const state = powerOnState(modelFor(hardware));
  const snapshot: Snapshot = { kind: "szx", state, notes: [] };
  const chunks = readChunks(bytes.subarray(HEADER_SIZE));
  const creator = findBody(chunks, "CRTR", 0) ?? new Uint8Array();
  const own = ownChunks(creator);
  checkAddOns(chunks, snapshot);
  state.lateTiming = (bytes[HEADER.flags]! & LATE_TIMING) !== 0;
  readCpu(
    chunks,
    state,
    bytes[HEADER.minor]! >= FIRST_MINOR_VERSION_WITH_MEMPTR,
    own.length === 0 && swapsAccumulator(creator),
  );
  readPorts(chunks, state);
  readDevices(chunks, own, state);
  readMemory([...chunks, ...own], state);
  stepPastHalt(state, own.length > 0);
  if (own.length === 0) haltIfOnHalt(state);
  readRoms(chunks, snapshot);
  readDeck(chunks, snapshot);
  readOwnFields(own, snapshot);
  return snapshot;
}
