import { checkChoice } from "../arguments.ts";

export type ModelId = "16" | "48" | "128" | "plus2" | "plus2a" | "plus3" | "tc2048" | "ts2068" | "tc2068" | "pentagon";
/** A set of ROMs, named after the first model that had it. */
export type RomId = "48" | "128" | "plus2" | "plus2a" | "tc2048" | "ts2068";

/** What can be plugged into any model. */
export const ADD_ON_IDS = ["kempston", "mouse", "printer", "ulaplus"] as const;
export type AddOnId = (typeof ADD_ON_IDS)[number];
/** Each has a row in devices/table.ts. */
export type DeviceId =
  | AddOnId
  | "sinclair-ay"
  | "amstrad-ay"
  | "timex-ay"
  | "paging-on-read"
  | "plus2a-latch"
  | "timex-ports"
  | "bus-holder"
  | "serial-port"
  | "parallel-port"
  | "upd765"
  | "timex-joystick";

/** One kind of machine. Times are in T-states from the start of /INT. */
export interface Model {
  readonly id: ModelId;
  readonly name: string;
  /** What serves port FE and makes the picture: Ferranti's ULA, Amstrad's gate array, Timex's SCLD or plain logic. */
  readonly chip: "ula" | "gate-array" | "scld" | "discrete";
  readonly paging: "none" | "128" | "plus2a" | "timex";
  readonly rom: RomId;
  /** Which family its ROMs belong to. Each of the 128K's has 48 BASIC as well. */
  readonly basic: "48" | "128" | "plus3" | "ts2068";
  /** What it has built in, besides ports FE and 7FFD. */
  readonly devices: readonly DeviceId[];
  /** Which cycles are made to wait: any with a contended address on the bus, or only true reads and writes. */
  readonly contention: "any-cycle" | "memory-cycles" | "none";
  /** What a port reads when nothing answers. */
  readonly floatingBus: "ula" | "gate-array" | "none";
  /** Whether the picture is upset while I points into contended RAM. */
  readonly hasSnow: boolean;
  /** The size of each ROM, in paging order. */
  readonly romSizes: readonly number[];
  /** The 16K banks that are fitted. A machine with 48K has 5, 2 and 0, at 4000, 8000 and C000. */
  readonly ramBanks: readonly number[];
  readonly contendedBanks: readonly number[];
  readonly clockHz: number;
  readonly lineTStates: number;
  readonly lines: number;
  readonly interruptLength: number;
  readonly firstPixel: number;
  readonly firstContended: number;
  /** The wait at each of eight T-states, repeated along the 128 T-states of each line of paper. */
  readonly delays: readonly number[];
  readonly sound: "beeper" | "ay" | "timex-ay";
  readonly hasDock: boolean;
}

const spectrum48: Model = {
  id: "48",
  name: "ZX Spectrum 48K",
  chip: "ula",
  paging: "none",
  rom: "48",
  basic: "48",
  devices: [],
  contention: "any-cycle",
  floatingBus: "ula",
  hasSnow: true,
  romSizes: [16_384],
  ramBanks: [5, 2, 0],
  contendedBanks: [5],
  clockHz: 3_500_000,
  lineTStates: 224,
  lines: 312,
  interruptLength: 32,
  firstPixel: 14_336,
  firstContended: 14_335,
  delays: [6, 5, 4, 3, 2, 1, 0, 0],
  sound: "beeper",
  hasDock: false,
};

const spectrum128: Model = {
  ...spectrum48,
  id: "128",
  name: "ZX Spectrum 128K",
  paging: "128",
  rom: "128",
  basic: "128",
  devices: ["sinclair-ay", "paging-on-read", "serial-port"],
  romSizes: [16_384, 16_384],
  ramBanks: [0, 1, 2, 3, 4, 5, 6, 7],
  contendedBanks: [1, 3, 5, 7],
  clockHz: 3_546_900,
  lineTStates: 228,
  lines: 311,
  interruptLength: 36,
  firstPixel: 14_362,
  firstContended: 14_361,
  sound: "ay",
};

const plus2a: Model = {
  ...spectrum128,
  id: "plus2a",
  name: "ZX Spectrum +2A",
  chip: "gate-array",
  paging: "plus2a",
  rom: "plus2a",
  basic: "plus3",
  devices: ["amstrad-ay", "plus2a-latch", "bus-holder", "serial-port", "parallel-port"],
  contention: "memory-cycles",
  floatingBus: "gate-array",
  hasSnow: false,
  romSizes: [16_384, 16_384, 16_384, 16_384],
  contendedBanks: [4, 5, 6, 7],
  interruptLength: 32,
  firstPixel: 14_365,
  delays: [1, 0, 7, 6, 5, 4, 3, 2],
};

const tc2048: Model = {
  ...spectrum48,
  id: "tc2048",
  name: "Timex TC2048",
  chip: "scld",
  paging: "timex",
  rom: "tc2048",
  devices: ["timex-ports", "timex-joystick"],
  floatingBus: "none",
  hasSnow: false,
  firstPixel: 14_321,
  firstContended: 14_320,
};

const tc2068: Model = {
  ...tc2048,
  id: "tc2068",
  name: "Timex TC2068",
  rom: "ts2068",
  basic: "ts2068",
  devices: ["timex-ports", "timex-ay"],
  romSizes: [16_384, 8192],
  sound: "timex-ay",
  hasDock: true,
};

export const MODELS: Readonly<Record<ModelId, Model>> = {
  "16": { ...spectrum48, id: "16", name: "ZX Spectrum 16K", ramBanks: [5] },
  "48": spectrum48,
  "128": spectrum128,
  plus2: { ...spectrum128, id: "plus2", name: "ZX Spectrum +2", rom: "plus2" },
  plus2a,
  plus3: { ...plus2a, id: "plus3", name: "ZX Spectrum +3", devices: [...plus2a.devices, "upd765"] },
  tc2048,
  ts2068: {
    ...tc2068,
    id: "ts2068",
    name: "Timex Sinclair 2068",
    clockHz: 3_528_000,
    lines: 262,
    firstPixel: 9169,
    firstContended: 9168,
  },
  tc2068,
  pentagon: {
    ...spectrum128,
    id: "pentagon",
    name: "Pentagon 128",
    chip: "discrete",
    devices: ["sinclair-ay", "serial-port"],
    contention: "none",
    floatingBus: "none",
    hasSnow: false,
    contendedBanks: [],
    clockHz: 3_500_000,
    lineTStates: 224,
    lines: 320,
    firstPixel: 17_988,
    delays: [0, 0, 0, 0, 0, 0, 0, 0],
  },
};

/** The model for a program that gives no reason for another. */
export const DEFAULT_MODEL: ModelId = "48";

/** Every model, in the order that a menu would list them. */
export const MODEL_IDS: readonly ModelId[] = [
  "16",
  "48",
  "128",
  "plus2",
  "plus2a",
  "plus3",
  "tc2048",
  "ts2068",
  "tc2068",
  "pentagon",
];

/** The highest address that has RAM. */
export function lastAddress(model: Model): number {
  return model.ramBanks.length > 1 ? 0xffff : 0x7fff;
}

export function frameTStates(model: Model): number {
  return model.lineTStates * model.lines;
}

/** Frames a second. */
export function frameRate(modelOrId: Model | ModelId): number {
  const model = typeof modelOrId === "object" ? modelOrId : MODELS[checkChoice("The model", modelOrId, MODEL_IDS)];
  return model.clockHz / frameTStates(model);
}
