import { MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";

/** A byte that is changed this often while it is watched is being patched. */
const PATCHED = 3;
/** Watching it for longer would only slow the program down. */
const MOST_CHANGES_SEEN = 16;
/** What writing a byte's own value back counts as. */
const SAME_VALUE = 1 / 16;
/** When more bytes than this change together, code is being loaded and not patched. */
const MOST_PATCHED_TOGETHER = 64;
/** An opcode that takes no more values than this gets a copy for each. */
const MOST_VALUES = 4;

interface Rewrites {
  changes: number;
  readonly values: Set<number>;
}

/** Finds out which bytes of its own code a program rewrites, by marking them as a translation's are marked. */
export class Patches {
  private readonly watched: Set<number> = new Set();
  /** Since the watch began. */
  private readonly recent: Map<number, Rewrites> = new Map();
  /** Those that cost a translation, or were patched along with one that did. */
  private readonly lasting: Map<number, Rewrites> = new Map();

  constructor(
    private readonly memory: CoreMemory,
    private readonly isReliedOn: (location: number) => boolean,
  ) {}

  /** Whether a byte can be built into a translation. */
  isSteady(location: number): boolean {
    const changes = this.recent.get(location)?.changes ?? 0;
    return changes < (this.isLoading ? PATCHED : 1) && !this.lasting.has(location);
  }

  /** The values that a byte which is not steady has been seen to take, if they are few. */
  valuesOf(location: number): readonly number[] {
    const { values } = this.recent.get(location) ?? this.lasting.get(location)!;
    const all = new Set([this.memory.bytes[location]!, ...values]);
    return all.size <= MOST_VALUES ? [...all] : [];
  }

  watch(location: number): void {
    this.watched.add(location);
    this.memory.marks[location]! |= MARK.translated;
  }

  stopWatching(): void {
    for (const location of this.watched) this.unmark(location);
    if (!this.isLoading) {
      for (const [location, rewrites] of this.recent) if (rewrites.changes >= 1) this.lasting.set(location, rewrites);
    }
    this.watched.clear();
    this.recent.clear();
  }

  /** A marked byte has been written to. Says whether the translations that rely on it must go. */
  written(location: number, isChanged: boolean): boolean {
    const rewrites = this.recent.get(location) ?? {
      changes: 0,
      values: this.lasting.get(location)?.values ?? new Set(),
    };
    this.recent.set(location, rewrites);
    if (rewrites.values.size <= MOST_VALUES) rewrites.values.add(this.memory.bytes[location]!);
    rewrites.changes += isChanged ? 1 : SAME_VALUE;
    if (rewrites.changes >= MOST_CHANGES_SEEN) this.unmark(location);
    const isFatal = this.isReliedOn(location) && (isChanged || rewrites.changes >= PATCHED);
    if (isFatal) this.lasting.set(location, rewrites);
    return isFatal;
  }

  private get isLoading(): boolean {
    return this.recent.size > MOST_PATCHED_TOGETHER;
  }

  private unmark(location: number): void {
    if (!this.isReliedOn(location)) this.memory.marks[location]! &= ~MARK.translated;
  }
}
