/** Calls its device back once, after the instruction in which its time comes. */
export interface Timer {
  /**
   * The T-state at which it goes off, counted from the start of the present frame; undefined when it is not running.
   * It is part of its device's state.
   */
  due: number | undefined;
}

/** A small integer, unlike Infinity, which would make the arithmetic of every run floating-point. */
const NEVER = 0x3fff_ffff;

interface Entry {
  due: number | undefined;
  readonly fire: (due: number) => void;
}

/** The devices' timers. The CPU polls none of them: each run is only made to end at the next. */
export class Scheduler {
  /** When the first timer goes off. */
  next: number = NEVER;
  private readonly running: Set<Entry> = new Set();

  /** `endRunBy` shortens the run that is in progress. */
  constructor(private readonly endRunBy: (tstate: number) => void) {}

  timer(fire: (due: number) => void): Timer {
    const entry: Entry = { due: undefined, fire };
    const set = (due: number | undefined): void => this.set(entry, due);
    return {
      get due(): number | undefined {
        return entry.due;
      },
      set due(due: number | undefined) {
        set(Number.isFinite(due) ? due : undefined);
      },
    };
  }

  /** Sets off each timer whose time has come, the earliest first. */
  advance(tstate: number): void {
    while (this.next <= tstate) {
      const due = this.next;
      const entry = [...this.running].find((each) => each.due === due)!;
      this.set(entry, undefined);
      entry.fire(due);
    }
  }

  /** The clock has been put back by so many T-states, as it is when a frame ends. */
  rebase(tstates: number): void {
    if (this.running.size === 0) return;
    for (const entry of this.running) entry.due! -= tstates;
    this.next -= tstates;
  }

  private set(entry: Entry, due: number | undefined): void {
    entry.due = due;
    if (due === undefined) this.running.delete(entry);
    else this.running.add(entry);
    this.next = NEVER;
    for (const each of this.running) this.next = Math.min(this.next, each.due!);
    if (due !== undefined) this.endRunBy(due);
  }
}
