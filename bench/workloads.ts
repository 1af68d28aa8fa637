import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Machine } from "../src/machine/index.ts";
import { Spectrum } from "../src/spectrum/index.ts";
import { readTape, type Tape } from "../src/tape/index.ts";
import type { ModelId } from "../src/ula/index.ts";

export interface Workload {
  readonly name: string;
  /** One of the five that the headline figure is the mean of. */
  readonly isStandard?: boolean;
  /** The snapshot to give Fuse, if Fuse can be measured on it. */
  readonly forFuse?: Uint8Array;
  start(translate: boolean): Promise<Machine>;
  /** Throws if the machine has not been doing the work. */
  verify?(machine: Machine): void;
}

export const STANDARD: readonly string[] = ["hangman", "mandelbrot", "blit", "beeper", "sieve"];
const ORIGIN = 32_768;
/** The 128K's ROM 1, which is the 48K's in all that the workloads use. */
const BASIC_ROM_PAGED = 0x10;

export const workloadPath = (name: string): string => fileURLToPath(new URL(`workloads/${name}`, import.meta.url));

function fromSnapshot(name: string, sna: Uint8Array): Workload {
  return { name, forFuse: sna, start: async (translate) => (await Spectrum.open(sna, { translate })).machine };
}

/** The same memory and registers, on another model. */
function moved(workload: Workload, model: ModelId): Workload {
  return {
    name: `${workload.name} (128K)`,
    async start(translate: boolean): Promise<Machine> {
      const { ram, cpu } = (await workload.start(false)).board.capture();
      const { machine } = await Spectrum.open(undefined, { machine: model, translate });
      const state = machine.board.capture();
      const ports = { ...state.ports, p7ffd: BASIC_ROM_PAGED };
      machine.board.restore({ ...state, cpu, ports, ram: { ...state.ram, ...ram } });
      return machine;
    },
  };
}

/** A booted 48K, about to run an assembled source. */
async function assembled(name: string): Promise<Workload> {
  const folder = mkdtempSync(join(tmpdir(), "jszx-"));
  execFileSync("pasmo", [workloadPath(`${name}.asm`), join(folder, "code")]);
  const { machine } = await Spectrum.open();
  machine.poke(ORIGIN, readFileSync(join(folder, "code")));
  machine.setRegisters({ pc: ORIGIN, sp: 0xfd00 });
  rmSync(folder, { recursive: true });
  return fromSnapshot(name, machine.snapshot("sna"));
}

/** One turbo block of noise whose bytes XOR to zero, in a TZX loop. */
function turboTape(): Tape {
  const words = (...values: number[]): number[] => values.flatMap((value) => [value & 0xff, value >> 8]);
  const data = Array.from({ length: 6911 }, (_, i) => (Math.imul(i, 0x9e37_79b1) >>> 24) ^ (i & 0xff));
  data.push(data.reduce((sum, byte) => sum ^ byte));
  const block = [0x11, ...words(1500, 400, 400, 450, 900, 1500), 8, ...words(20, data.length), 0, ...data];
  return readTape(Uint8Array.from([...Buffer.from("ZXTape!\x1a\x01\x14"), 0x24, ...words(0xffff), ...block, 0x25]));
}

function loading(loader: Workload): Workload {
  return {
    name: loader.name,
    async start(translate: boolean): Promise<Machine> {
      const machine = await loader.start(translate);
      machine.deck.insert(turboTape());
      return machine;
    },
    verify({ board }: Machine): void {
      // A load takes about 1,100 frames.
      if (board.peekWord(ORIGIN + 2) < board.frame / 1300) throw new Error("The turbo loader is not loading.");
    },
  };
}

export async function workloads(): Promise<Workload[]> {
  const standard = STANDARD.map((name) => fromSnapshot(name, readFileSync(workloadPath(`${name}.sna`))));
  const strings = await Spectrum.open(readFileSync(workloadPath("strings.bas")));
  await strings.runFrames(50);
  const all: Workload[] = standard.map((workload) => ({ ...workload, isStandard: true }));
  all.push(fromSnapshot("strings", strings.machine.snapshot("sna")));
  if (spawnSync("pasmo").error) {
    console.error("Without pasmo, the sprites, turbo and banks workloads are skipped.");
  } else {
    const banks = await assembled("banks");
    all.push(await assembled("sprites"), loading(await assembled("turbo")), banks, moved(banks, "128"));
  }
  return [...all, ...standard.map((workload) => moved(workload, "128"))];
}
