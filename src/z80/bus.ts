import type { Callee, Value } from "../wasm/index.ts";
import type { Clock, WaitTables } from "./generator/clock.ts";

export type CycleKind = "fetch" | "read" | "write" | "idle";

export interface Cycle {
  readonly kind: CycleKind;
  readonly address: Value;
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
  locate(address: Value): Value;
  /** Whether this kind of cycle there can be made to wait. The answer is the same throughout an aligned 16K. */
  contends(kind: CycleKind, location: Value): Value;
  readonly waitTables: WaitTables;
  /** Runs as each contended fetch, read or write ends. It may run twice for one cycle, and must not change the clock. */
  accessed?(clock: Clock, location: Value): void;
  /** For a bus that lists every cycle: runs at the start of each. */
  record?(clock: Clock, cycle: Cycle, host: HostCalls): void;
  /** A whole I/O cycle, its four T-states included. */
  input(clock: Clock, port: Value, host: HostCalls): Value;
  output(clock: Clock, port: Value, data: Value, host: HostCalls): void;
}

export function isPaged(bus: Bus): boolean {
  return bus.pageSize <= 0xffff;
}

/** Within an aligned span of this size, locations are consecutive and contended alike. */
export function uniformSpan(bus: Bus): number {
  return Math.min(bus.pageSize, 0x4000);
}
