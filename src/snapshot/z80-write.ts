import { joinBytes, wordBytes } from "../bytes.ts";
import { BANK_SIZE, type BoardState, MODELS, type ModelId } from "../ula/index.ts";
import { ascii, setWord } from "./bytes.ts";
import { z80Joystick } from "./devices/kempston.ts";
import { cannotHold } from "./errors.ts";
import { BORDER, bankOrEmpty, banksToSave, pagedBanks } from "./memory.ts";
import { isAboutToHalt, resumeAddress, swapAccumulatorsAndFlags, writePairs } from "./registers.ts";
import {
  AT,
  AY_IN_USE,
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
import { pack } from "./z80-packing.ts";

const HARDWARE: Readonly<Record<ModelId, number>> = {
  "16": 0,
  "48": 0,
  "128": 4,
  plus2: 12,
  plus2a: 13,
  plus3: 7,
  tc2048: 14,
  ts2068: 128,
  tc2068: 15,
  pentagon: 9,
};
const HARDWARE_IN_VERSION_2: typeof HARDWARE = { ...HARDWARE, "128": 3 };
/** The models that share a number with another, and are told from it by a flag. */
const VARIANT_FLAG: Readonly<Partial<Record<ModelId, number>>> = { "16": VARIANT };

function basicHeader(state: BoardState, size: number, pc: number): Uint8Array {
  const header = new Uint8Array(size);
  const cpu = { ...state.cpu, pc };
  swapAccumulatorsAndFlags(cpu);
  writePairs(header, PAIRS, cpu);
  header[AT.i] = cpu.i;
  header[AT.r] = cpu.r & 0x7f;
  header[AT.flags] = (cpu.r >> 7) | ((state.ports.fe & BORDER) << 1) | (pc === 0 ? 0 : PACKED);
  header[AT.iff1] = Number(cpu.iff1);
  header[AT.iff2] = Number(cpu.iff2);
  header[AT.im] = cpu.im | (state.issue2 ? ISSUE_2 : 0) | z80Joystick(state);
  return header;
}

function longHeader(state: BoardState, extraSize: number): Uint8Array {
  const { model, ports, tstate } = state;
  const header = basicHeader(state, AT.pc + extraSize, 0);
  setWord(header, AT.extraSize, extraSize);
  setWord(header, AT.pc, resumeAddress(state));
  header[AT.hardware] = (extraSize === EXTRA_SIZE.v2 ? HARDWARE_IN_VERSION_2 : HARDWARE)[model];
  header[AT.paging] = MODELS[model].paging === "timex" ? ports.f4 : ports.p7ffd;
  header[AT.timexMode] = ports.ff;
  header[AT.hardwareFlags] = (VARIANT_FLAG[model] ?? 0) | (MODELS[model].sound === "beeper" ? 0 : AY_IN_USE);
  header[AT.aySelected] = state.ay.selected;
  header.set(state.ay.registers, AT.ayRegisters);
  if (extraSize === EXTRA_SIZE.v2) return header;
  const quarter = quarterFrame(state);
  setWord(header, AT.clockLow, quarter - (tstate % quarter) - 1);
  header[AT.clockHigh] = (Math.floor(tstate / quarter) + 3) % 4;
  header.set([0xff, 0xff], AT.romAtBottom);
  if (isAboutToHalt(state)) header.set(ascii(NOT_HALTED), AT.keyNames);
  if (extraSize === EXTRA_SIZE.v3With1ffd) header[AT.p1ffd] = ports.p1ffd;
  return header;
}

function page(state: BoardState, bank: number, version: 2 | 3): Uint8Array {
  const bytes = bankOrEmpty(state, bank);
  const packed = pack(bytes);
  const raw = version === 3 && packed.length >= BANK_SIZE;
  return joinBytes([wordBytes(raw ? RAW_PAGE : packed.length), [pageNumber(state, bank)], raw ? bytes : packed]);
}

function writeVersion1(state: BoardState): Uint8Array {
  const pc = resumeAddress(state);
  // It has no field for the model, so it stands for the one whose number and flag are both 0.
  if (HARDWARE[state.model] || VARIANT_FLAG[state.model])
    throw cannotHold("z80", "any model but the 48K in its version 1");
  if (pc === 0) throw cannotHold("z80", "a PC of 0 in its version 1");
  const ram = joinBytes(pagedBanks(state).map((bank) => state.ram[bank]!));
  return joinBytes([basicHeader(state, HEADER_SIZE, pc), pack(ram), VERSION_1_END]);
}

export function writeZ80(state: BoardState, version: 1 | 2 | 3): Uint8Array {
  if (state.cartridge.length > 0) throw cannotHold("z80", "a cartridge");
  if (version === 1) return writeVersion1(state);
  const has1ffd = MODELS[state.model].paging === "plus2a";
  if (version === 2 && has1ffd) throw cannotHold("z80", "a +2A in its version 2");
  const extraSize = version === 2 ? EXTRA_SIZE.v2 : has1ffd ? EXTRA_SIZE.v3With1ffd : EXTRA_SIZE.v3;
  return joinBytes([longHeader(state, extraSize), ...banksToSave(state).map((bank) => page(state, bank, version))]);
}
