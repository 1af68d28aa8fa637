import { constant, type Value } from "../wasm/index.ts";
import type { Bus, Cycle, CycleKind, HostCalls } from "./bus.ts";
import type { Clock } from "./generator/clock.ts";
import type { LiveRegisters } from "./live-registers.ts";
import { type TranslationCounts, translationMode } from "./translator/translator.ts";
import { type RunEnd, Z80 } from "./z80.ts";

export interface RecordedCycle {
  readonly kind: CycleKind | "in" | "out";
  readonly address: number;
  /** The byte read or written; 0 when idle. */
  readonly value: number;
  /** At the start of the cycle. */
  readonly tstate: number;
}

export interface BareOptions {
  /** Lists every bus cycle in `cycles`. */
  readonly record?: boolean;
  /** With "eager", code is translated before it first runs. */
  readonly translate?: boolean | "eager";
}

const CYCLE_KINDS: readonly CycleKind[] = ["fetch", "read", "write", "idle"];
const SIZE = 0x1_0000;

function recordCycle(clock: Clock, { kind, address, tstates, data }: Cycle, host: HostCalls): void {
  for (let t = 0; t < (kind === "idle" ? tstates : 1); t++) {
    clock.code.call(host.cycle, CYCLE_KINDS.indexOf(kind), address, data ?? 0, clock.now.plus(t));
  }
}

function flatBus(records: boolean): Bus {
  return {
    memorySize: 0,
    locations: SIZE,
    pageSize: SIZE,
    longestWait: 0,
    locate: (address): Value => address,
    contends: (): Value => constant(0),
    waitTables: { phases: 0, byRun: new Map() },
    record: records ? recordCycle : undefined,
    input(clock, port, host): Value {
      const byte = clock.code.resultOf(host.input, port, 0xff, clock.now).and(0xff);
      clock.spend(4);
      return byte;
    },
    output(clock, port, data, host): void {
      clock.code.call(host.output, port, data, clock.now);
      clock.spend(4);
    },
  };
}

const PLAIN_BUS = flatBus(false);
const RECORDING_BUS = flatBus(true);

/** A Z80 on 64K of RAM and nothing else, for test suites. */
export class BareZ80 {
  /** May be written freely between runs. */
  readonly memory: Uint8Array;
  readonly cpu: LiveRegisters;
  /** One entry for each memory or I/O cycle, and for each idle T-state. */
  cycles: RecordedCycle[] = [];
  onIn: (port: number) => number = () => 0xff;
  onOut: (port: number, value: number) => void = () => {};
  private readonly z80: Z80;

  constructor({ record = false, translate = true }: BareOptions = {}) {
    const note = (kind: RecordedCycle["kind"], address: number, value: number, tstate: number): number => {
      if (record) this.cycles.push({ kind, address, value, tstate });
      return value;
    };
    const host = {
      input: (port: number, _: number, tstate: number): number => note("in", port, this.onIn(port) & 0xff, tstate),
      output: (port: number, value: number, tstate: number): void => this.onOut(port, note("out", port, value, tstate)),
      cycle: (index: number, address: number, data: number, tstate: number): void => {
        const kind = CYCLE_KINDS[index]!;
        note(kind, address, kind === "fetch" || kind === "read" ? this.memory[address]! : data, tstate);
      },
    };
    const mode = record && translate === "eager" ? "stepwise" : translationMode(translate);
    this.z80 = new Z80(record ? RECORDING_BUS : PLAIN_BUS, host, mode);
    this.memory = this.z80.memory.bytes.subarray(0, SIZE);
    this.cpu = this.z80.cpu;
  }

  get tstate(): number {
    return this.z80.tstate;
  }

  /** Keep it below 2^23: a long run winds it back between calls. */
  set tstate(tstate: number) {
    this.z80.tstate = tstate;
  }

  get translations(): TranslationCounts {
    return this.z80.translator.counts;
  }

  run(until: number): RunEnd {
    this.z80.translator.forgetChanged();
    this.z80.turnJournalPage();
    return this.z80.run(until);
  }

  step(): RunEnd {
    return this.run(this.tstate + 1);
  }

  interrupt(): boolean {
    return this.z80.interrupt();
  }

  nonMaskableInterrupt(): void {
    this.z80.nonMaskableInterrupt();
  }

  addStop(address: number): void {
    this.z80.changeStop(address, 1);
  }
}
