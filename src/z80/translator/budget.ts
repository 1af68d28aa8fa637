/** Processor time in nanoseconds, as measured with V8 on x64. Only the proportions matter. */
const COST = {
  /** Interpreting one instruction, and what its translation saves of that. */
  interpreted: 4.5,
  saved: 3.2,
  /** Translating one instruction, most of which is the engine's optimising compiler on another thread. */
  node: 130_000,
  region: 1_000_000,
  /** The first translation also has the translator itself to warm up. */
  first: 50_000_000,
  /** Starting a program that uses the emulator. */
  start: 250_000_000,
};
/** Prefixes are fetched too. */
const INSTRUCTIONS_PER_FETCH = 0.9;
/** Until it has repaid itself, translating may add this share to the time that the interpreter alone would take. */
const RISK = 0.2;
/** Programs move on, so a translation must promise to repay itself this many times over. */
const LEAST_RETURN = 1.5;
/** No run is trusted to last longer than about an emulated hour more, in T-states: it may be stopped. */
const FURTHEST_HORIZON = 14e9;
/** About 250 frames. */
const SHORTEST_PROMISE = 18e6;

/** Judges what translating is worth, and what can be afforded. It counts T-states and fetches, and needs no clock. */
export class Budget {
  /** T-states since power-on, and the fetches that were not a HALT's. */
  now: number = 0;
  fetches: number = 0;
  private spent: number = 0;
  private interpreted: number = 0;
  private expectedEnd: number = 0;

  /** The host means to run this much longer. A call that is one of many, or part of a longer run, tells nothing. */
  expect(tstates: number): void {
    const isNews = this.expectedEnd <= this.now && tstates > Math.max(this.now, SHORTEST_PROMISE);
    if (isNews) this.expectedEnd = this.now + tstates;
  }

  /** False when even the tightest loop would not be translated, so that short runs need not look. */
  get mayRepay(): boolean {
    return this.canAfford(0) && this.repays(0, this.fetches, this.now);
  }

  /** How much longer the machine will run. With nothing better to go by, it is as long as it has run already. */
  private get horizon(): number {
    return this.expectedEnd > this.now ? this.promised : this.now;
  }

  /** How often an instruction must have run in the last so many T-states for its translation to repay itself. */
  leastRuns(tstates: number): number {
    return Math.max(2, ((COST.node / COST.saved) * tstates) / this.horizon);
  }

  /** Whether translating so many instructions repays itself, if they were run `runs` times in the last `tstates`. */
  repays(instructions: number, runs: number, tstates: number): boolean {
    return (runs * COST.saved * this.horizon) / tstates > this.costOf(instructions) * LEAST_RETURN;
  }

  canAfford(instructions: number): boolean {
    const all = this.fetches * INSTRUCTIONS_PER_FETCH;
    const atEnd = COST.start + all * COST.interpreted * (1 + this.promised / this.now);
    const saved = this.spent > 0 ? Math.max(0, all - this.interpreted) * COST.saved : 0;
    return this.spent + this.costOf(instructions) <= RISK * atEnd + saved;
  }

  countInterpreted(instructions: number): void {
    this.interpreted += instructions;
  }

  spend(instructions: number): void {
    this.spent += this.costOf(instructions);
  }

  private get promised(): number {
    return Math.max(0, Math.min(this.expectedEnd - this.now, FURTHEST_HORIZON));
  }

  private costOf(instructions: number): number {
    return (this.spent > 0 ? 0 : COST.first) + COST.region + instructions * COST.node;
  }
}
