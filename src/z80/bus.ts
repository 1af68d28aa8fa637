import type { Callee, Value } from "../wasm/index.ts";
import type { Clock } from "./generator/clock.ts";

export type CycleKind = "fetch" | "read" | "write" | "idle";

export interface Cycle {
  readonly kind: CycleKind;
  readonly address: Value;
  readonly location: Value;
  /** Four T-states for a fetch, three for a read or write, or this many single idle ones. */
  readonly tstates: number;
  /** What a write writes. */
  readonly data?: Value;
}

/** Calls from generated code to the `Host`. */
export interface HostCalls {
  readonly input: Callee;
  readonly output: Callee;
  readonly cycle: Callee;
}

/** The part of a bus that is plain TypeScript. The bus's generated code decides when it is called, and with what. */
export interface Host {
  input(port: number, value: number, tstate: number): number;
  output(port: number, value: number, tstate: number): void;
  cycle?(kind: number, address: number, data: number, tstate: number): void;
}

/** What the CPU is wired to. Its methods generate code, which is inlined into the interpreter and translations. */
export interface Bus {
  /** How much memory it needs, from `BUS_MEMORY` up. */
  readonly memorySize: number;
  /** How many locations hold code or data. */
  readonly locations: number;
  /** Addresses within an aligned page of this size always map to consecutive locations. Only I/O moves a page. */
  readonly pageSize: number;
  /** The most that one cycle can be made to wait. */
  readonly longestWait: number;
  /** Whether it must see even the cycles that cannot be made to wait. */
  readonly isRecording?: boolean;
  locate(address: Value): Value;
  /** Whether `cycle` is wanted for this kind of cycle there. */
  notices(kind: CycleKind, location: Value): Value;
  /** Whether idle cycles with the refresh address there can be made to wait. Translations do not run while so. */
  slowsRefresh(location: Value): Value;
  /** Runs at the start of a cycle, and may make the clock wait. The CPU then spends the cycle's own time. */
  cycle(clock: Clock, cycle: Cycle, host: HostCalls): void;
  /** A whole I/O cycle, its four T-states included. */
  input(clock: Clock, port: Value, host: HostCalls): Value;
  output(clock: Clock, port: Value, data: Value, host: HostCalls): void;
}
