import { type Code, load8, type Value } from "../../wasm/index.ts";

/**
 * How long contended cycles wait. A *run* of them has a bit for each T-state, counted from its start, at which one
 * begins. The tables are small enough to stay in the processor's first cache, which one for each run would not.
 */
export interface WaitTables {
  /** The address of a byte for each T-state: its *phase*. The low three bits are the wait of a single cycle. */
  readonly phases: number;
  /** For each longer run, the address of a byte for each phase: the total wait of such a run that starts then. */
  readonly byRun: ReadonlyMap<number, number>;
}

/** A wait that has not been added to the counter yet. */
interface Owed {
  readonly condition: Value;
  /** What the condition depends on, if it is not constant. */
  readonly subject: Value | undefined;
  /** `pending` when the run began. */
  readonly start: number;
  readonly run: number;
}

/**
 * The T-state counter while code is being generated. Fixed times are summed here, and cost nothing until `settle`.
 * Cycles that are contended together are gathered too, so that they wait with one test and one look-up.
 */
export class Clock {
  pending: number = 0;
  owed: Owed | undefined;
  /** How many cycles so far could be made to wait. */
  contended: number = 0;

  constructor(
    readonly code: Code,
    readonly counter: Value,
    private readonly tables: WaitTables,
  ) {}

  get now(): Value {
    const { owed, counter } = this;
    return (owed ? counter.plus(owed.condition.choose(this.waitOf(owed), 0)) : counter).plus(this.pending);
  }

  spend(tstates: number): void {
    this.pending += tstates;
  }

  /** Cycles start now and at the next `count - 1` T-states, and each waits if the condition holds. */
  contend(condition: Value, location: Value, count: number): void {
    if (condition.isConstant && condition.number === 0) return;
    const { owed, pending } = this;
    const subject = condition.isConstant ? undefined : location;
    const run = (1 << count) - 1;
    const joined = owed && owed.subject === subject ? owed.run + run * 2 ** (pending - owed.start) : 0;
    this.contended += count;
    if (this.tables.byRun.has(joined)) {
      this.owed = { condition, subject, start: owed!.start, run: joined };
      return;
    }
    this.wait();
    this.owed = { condition, subject, start: pending, run };
  }

  /** Adds the wait that is owed to the counter. */
  wait(): void {
    const { owed, code, counter } = this;
    if (owed) code.if(owed.condition, () => code.set(counter, counter.plus(this.waitOf(owed))));
    this.owed = undefined;
  }

  /** For a bus's own code, in which nothing is owed: waits for `count` contended T-states that start now. */
  waitNow(count: number): void {
    this.code.set(this.counter, this.counter.plus(this.waitOf({ start: this.pending, run: (1 << count) - 1 })));
  }

  /** Makes the counter hold the true time. */
  settle(): void {
    this.wait();
    if (this.pending !== 0) this.moveTo(this.now);
  }

  moveTo(tstate: Value): void {
    this.code.set(this.counter, tstate);
    this.pending = 0;
    this.owed = undefined;
  }

  private waitOf({ start, run }: Pick<Owed, "start" | "run">): Value {
    const phase = load8(this.tables.phases + start, this.counter);
    return run === 1 ? phase.and(7) : load8(this.tables.byRun.get(run)!, phase);
  }
}
