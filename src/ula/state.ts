import { JszxError } from "../errors.ts";
import { type CpuState, resetCpuState } from "../z80/index.ts";
import { type DeviceId, frameTStates, MODELS, type Model, type ModelId } from "./models.ts";

export const BANK_SIZE = 16_384;
export const CHUNK_SIZE = 8192;
/** The last instruction of a frame ends no later than this after it. */
const LONGEST_OVERRUN = 200;

/** 8K of a Timex cartridge. */
export interface CartridgeChunk {
  bank: "dock" | "exrom" | "home";
  /** 0 to 7: which eighth of the address space. */
  chunk: number;
  writable: boolean;
  bytes: Uint8Array;
}

/** The hardware between two instructions, as plain data. ROMs, held keys and the tape are not part of it. */
export interface BoardState {
  model: ModelId;
  /** A 16K or 48K board of issue 2, whose idle EAR bit also echoes MIC. */
  issue2: boolean;
  /** A warm ULA: the picture and its contention come one T-state later. */
  lateTiming: boolean;
  cpu: CpuState;
  /** Frames ended since power-on. FLASH follows it. */
  frame: number;
  tstate: number;
  /** 16K for each of the model's `ramBanks`, by bank number. */
  ram: Record<number, Uint8Array>;
  /** The last byte written to each port. Those that the model lacks are 0. */
  ports: { fe: number; p7ffd: number; p1ffd: number; f4: number; ff: number };
  ay: { selected: number; registers: Uint8Array };
  cartridge: CartridgeChunk[];
  /**
   * The other devices' states, with `true` for one that has just been switched on. An add-on is attached if it is
   * here. Without this field, the add-ons stay as they are and every device is reset.
   */
  devices?: Partial<Record<DeviceId, unknown>>;
}

export function powerOnState(model: ModelId): BoardState {
  return {
    model,
    issue2: false,
    lateTiming: false,
    cpu: resetCpuState(),
    frame: 0,
    tstate: 0,
    ram: Object.fromEntries(MODELS[model].ramBanks.map((bank) => [bank, new Uint8Array(BANK_SIZE)])),
    ports: { fe: 0, p7ffd: 0, p1ffd: 0, f4: 0, ff: 0 },
    ay: { selected: 0, registers: new Uint8Array(16) },
    cartridge: [],
  };
}

/** Refuses a state that a board of this model cannot take. */
export function checkState(state: BoardState, model: Model, unfitField: string | undefined): void {
  const refuse = (reason: string): never => {
    throw new JszxError(`This state does not fit the ${model.name}: ${reason}.`);
  };
  if (state.model !== model.id) refuse("it is for another model");
  if (unfitField) refuse(`${unfitField} is missing or wrong`);
  if (model.ramBanks.some((bank) => state.ram[bank]?.length !== BANK_SIZE)) refuse("a RAM bank is missing");
  if (state.ay.registers.length !== 16) refuse("its sound registers are missing");
  if (!(state.tstate >= 0 && state.tstate < frameTStates(model) + LONGEST_OVERRUN)) {
    refuse(`T-state ${state.tstate} is outside its frame`);
  }
  if (state.cartridge.length > 0 && !model.hasDock) refuse("it has a cartridge, and only a 2068 has a dock");
  if (state.cartridge.some(({ chunk, bytes }) => (chunk & 7) !== chunk || bytes.length !== CHUNK_SIZE)) {
    refuse("its cartridge is damaged");
  }
}
