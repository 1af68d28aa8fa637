import { type Code, load8, type Value } from "../../wasm/index.ts";

/** The T-state counter while code is being generated. Fixed times are summed here, and cost nothing until `settle`. */
export class Clock {
  pending: number = 0;

  constructor(
    readonly code: Code,
    readonly counter: Value,
  ) {}

  get now(): Value {
    return this.counter.plus(this.pending);
  }

  spend(tstates: number): void {
    this.pending += tstates;
  }

  /** Waits as long as a table of bytes, indexed by T-state, says. */
  waitBy(table: number): void {
    this.code.set(this.counter, this.counter.plus(load8(table + this.pending, this.counter)));
  }

  /** Makes the counter hold the true time. */
  settle(): void {
    if (this.pending !== 0) this.moveTo(this.now);
  }

  moveTo(tstate: Value): void {
    this.code.set(this.counter, tstate);
    this.pending = 0;
  }
}
