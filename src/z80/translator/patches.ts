import { MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import type { ByteRole } from "./survey.ts";

/** A byte that has been rewritten this often is no longer built in. */
const REWRITES_ALLOWED: Readonly<Record<ByteRole, number>> = { operand: 2, opcode: 3 };
/** A patched byte is watched for this many writes. */
const WRITES_WATCHED = 16;
/** An opcode that takes no more values than this gets a copy for each. */
const MOST_VALUES = 4;

/** Finds out which bytes of its own code a program rewrites, by marking them as a translation's are marked. */
export class Patches {
  private readonly rewrites: Map<number, { count: number; values: Set<number> }> = new Map();
  private readonly watched: Set<number> = new Set();

  constructor(
    private readonly memory: CoreMemory,
    private readonly isReliedOn: (location: number) => boolean,
  ) {}

  steadyByte(location: number, role: ByteRole): number | undefined {
    return (this.rewrites.get(location)?.count ?? 0) < REWRITES_ALLOWED[role] ? this.memory.bytes[location] : undefined;
  }

  valuesOf(location: number): readonly number[] {
    const values = new Set([this.memory.bytes[location]!, ...this.rewrites.get(location)!.values]);
    return values.size <= MOST_VALUES ? [...values] : [];
  }

  watch(location: number): void {
    this.watched.add(location);
    this.memory.marks[location]! |= MARK.translated;
  }

  stopWatching(): void {
    for (const location of this.watched) this.unmark(location);
    this.watched.clear();
  }

  /** A marked byte has been written to. */
  count(location: number): void {
    const rewrites = this.rewrites.get(location) ?? { count: 0, values: new Set() };
    this.rewrites.set(location, rewrites);
    if (rewrites.values.size <= MOST_VALUES) rewrites.values.add(this.memory.bytes[location]!);
    if (++rewrites.count >= WRITES_WATCHED) this.unmark(location);
  }

  clear(): void {
    this.rewrites.clear();
  }

  private unmark(location: number): void {
    if (!this.isReliedOn(location)) this.memory.marks[location]! &= ~MARK.translated;
  }
}
