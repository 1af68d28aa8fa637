import { joinBytes, wordBytes } from "../bytes.ts";
import { BANK_SIZE, type BoardState, MODELS, type ModelId, powerOnState } from "../ula/index.ts";
import { copy, getWord } from "./bytes.ts";
import { cannotHold, damaged, notEmulated } from "./errors.ts";
import { ALL_RAM, BASIC_ROM, BORDER, bankOrEmpty, HIGH_ROM, has128K, pagedBanks, peekRam } from "./memory.ts";
import { haltIfOnHalt, type PairOffsets, readPairs, resumeAddress, writePairs } from "./registers.ts";
import type { ReadOptions, Snapshot } from "./types.ts";

const HEADER_SIZE: number = 27;
const SIZE_48K: number = HEADER_SIZE + 3 * BANK_SIZE;
const EXTRA_HEADER_SIZE: number = 4;
/** A 128K file has five more banks, or six if bank 2 or 5 is also paged in at the top and so was saved twice. */
export const SNA_SIZES: readonly number[] = [SIZE_48K, ...[5, 6].map(sizeWithExtraBanks)];

const PAIRS: PairOffsets = {
  altHl: 1,
  altDe: 3,
  altBc: 5,
  altAf: 7,
  hl: 9,
  de: 11,
  bc: 13,
  iy: 15,
  ix: 17,
  af: 21,
  sp: 23,
};
const AT = { i: 0, iff: 19, r: 20, im: 25, border: 26, p7ffd: SIZE_48K + 2, trDos: SIZE_48K + 3 } as const;
const IFF_BIT: number = 0x04;

/** The +2A's copy of port 1FFD. */
const BANK678: number = 0x5b67;
/** Each editor copies its own paging routines to 5B00. These words are operands that tell them apart. */
const EDITOR_MARKS: readonly { model: ModelId; address: number; value: number }[] = [
  { model: "plus2a", address: 0x5b14, value: BANK678 },
  { model: "plus2", address: 0x5b30, value: 0x06f7 },
];

function sizeWithExtraBanks(count: number): number {
  return SIZE_48K + EXTRA_HEADER_SIZE + count * BANK_SIZE;
}

function unpagedBanks(state: BoardState): number[] {
  return MODELS["128"].ramBanks.filter((bank) => !pagedBanks(state).includes(bank));
}

/** The format does not say which 128K model it holds, and one model's editor crashes on another's ROM. */
function guessModel(state: BoardState): { model: ModelId; p1ffd: number } {
  const mark = EDITOR_MARKS.find(({ address, value }) => getWord(state.ram[5]!, address % BANK_SIZE) === value);
  const model = mark?.model ?? "128";
  return { model, p1ffd: MODELS[model].paging === "plus2a" ? peekRam(state, BANK678)! & HIGH_ROM : 0 };
}

function popPc(state: BoardState, rom: Uint8Array | undefined): void {
  const { cpu } = state;
  const [low, high] = [cpu.sp, (cpu.sp + 1) & 0xffff].map((address) => peekRam(state, address) ?? rom?.[address]);
  if (low === undefined || high === undefined) throw damaged("sna", "its stack, which holds PC, is not in RAM");
  cpu.pc = low | (high << 8);
  cpu.sp = (cpu.sp + 2) & 0xffff;
}

function readExtraBanks(bytes: Uint8Array, state: BoardState): void {
  if (bytes[AT.trDos] === 1) throw notEmulated("a machine that is running TR-DOS");
  const banks = unpagedBanks(state);
  if (bytes.length < sizeWithExtraBanks(banks.length)) throw damaged("sna", "one of its RAM banks is missing");
  for (const [n, bank] of banks.entries()) state.ram[bank] = copy(bytes, sizeWithExtraBanks(n), BANK_SIZE);
  state.cpu.pc = getWord(bytes, SIZE_48K);
  const { model, p1ffd } = guessModel(state);
  state.model = model;
  state.ports.p1ffd = p1ffd;
}

export function readSna(bytes: Uint8Array, options: ReadOptions): Snapshot {
  if (!SNA_SIZES.includes(bytes.length)) {
    throw damaged("sna", `it has ${bytes.length} bytes, and a whole one has ${SNA_SIZES.join(" or ")}`);
  }
  const state = powerOnState(bytes.length === SIZE_48K ? "48" : "128");
  const { cpu } = state;
  readPairs(bytes, PAIRS, cpu);
  cpu.i = bytes[AT.i]!;
  cpu.r = bytes[AT.r]!;
  cpu.iff1 = cpu.iff2 = (bytes[AT.iff]! & IFF_BIT) !== 0;
  cpu.im = bytes[AT.im]! & 3;
  state.ports.fe = bytes[AT.border]! & BORDER;
  state.ports.p7ffd = bytes[AT.p7ffd] ?? 0;
  for (const [n, bank] of pagedBanks(state).entries())
    state.ram[bank] = copy(bytes, HEADER_SIZE + n * BANK_SIZE, BANK_SIZE);
  if (has128K(state)) readExtraBanks(bytes, state);
  else popPc(state, options.rom);
  haltIfOnHalt(state);
  return { kind: "sna", state, notes: [] };
}

function checkFits(state: BoardState): void {
  const { model, ports } = state;
  const { basic, paging } = MODELS[model];
  if (basic === "ts2068") throw cannotHold("sna", "a TS2068 or TC2068");
  if (ports.f4 !== 0 || ports.ff !== 0) throw cannotHold("sna", "a Timex that is using its paging or video modes");
  if (paging !== "plus2a") return;
  // With no editor in RAM the file reopens as a 128K, where only 48 BASIC is in the same place.
  const guess = guessModel(state);
  const romKept = MODELS[guess.model].paging === paging ? guess.p1ffd : ports.p7ffd & BASIC_ROM ? HIGH_ROM : undefined;
  if (ports.p1ffd & ALL_RAM || (ports.p1ffd & HIGH_ROM) !== romKept) throw cannotHold("sna", "this +2A's paging");
}

export function writeSna(state: BoardState): Uint8Array {
  checkFits(state);
  const { cpu, ports } = state;
  const pc = wordBytes(resumeAddress(state));
  const sp = has128K(state) ? cpu.sp : (cpu.sp - 2) & 0xffff;
  const header = new Uint8Array(HEADER_SIZE);
  writePairs(header, PAIRS, { ...cpu, sp });
  header[AT.i] = cpu.i;
  header[AT.r] = cpu.r;
  header[AT.iff] = cpu.iff2 ? IFF_BIT : 0;
  header[AT.im] = cpu.im;
  header[AT.border] = ports.fe & BORDER;
  const file = joinBytes([header, ...pagedBanks(state).map((bank) => bankOrEmpty(state, bank))]);
  if (has128K(state))
    return joinBytes([file, pc, [ports.p7ffd, 0], ...unpagedBanks(state).map((bank) => state.ram[bank]!)]);
  if (sp < BANK_SIZE || sp === 0xffff) throw cannotHold("sna", "a machine whose stack is in ROM, as it must push PC");
  file.set(pc, HEADER_SIZE + sp - BANK_SIZE);
  return file;
}
