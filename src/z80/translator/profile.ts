import { CELL, HEAT, MOST_WARM, WARM } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";

/** An address, and where it lay when it was run. */
export interface Place {
  readonly address: number;
  readonly location: number;
}

/** What has been run. */
export interface Profile {
  /** Where regions may start, the most run first. */
  readonly hottest: readonly Place[];
  runsAt(location: number): number;
  /** Where the code that was run most at an address lies. */
  locate(address: number): number | undefined;
}

export function isCount(heat: number): boolean {
  return heat >= 0 && heat < HEAT.stop;
}

/** The interpreter's counts of the instructions that it has run since they were last cleared. */
export class Heats {
  constructor(private readonly memory: CoreMemory) {}

  /** How many places were run at least `least` times, and how often in all. */
  totals(least: number): { hot: number; places: number } {
    const { words, heats } = this.memory;
    const totals = { hot: 0, places: 0 };
    for (let at = WARM >> 2, end = this.end; at < end; at += 2) {
      const heat = heats[words[at]!]!;
      if (heat < least || heat === HEAT.stop) continue;
      totals.hot += heat;
      totals.places++;
    }
    return totals;
  }

  /** A copy of the counts, with the places that were run at least `least` times as its hottest. */
  profile(least: number): Profile {
    const { words, heats } = this.memory;
    const runs = new Map<number, number>();
    const hottest: Place[] = [];
    for (let at = WARM >> 2, end = this.end; at < end; at += 2) {
      const location = words[at]!;
      const heat = heats[location]!;
      if (!isCount(heat)) continue;
      runs.set(location, heat);
      if (heat >= least) hottest.push({ address: words[at + 1]!, location });
    }
    hottest.sort((a, b) => heats[b.location]! - heats[a.location]!);
    const locations = new Map<number, number>();
    for (const { address, location } of hottest) if (!locations.has(address)) locations.set(address, location);
    return { hottest, runsAt: (location) => runs.get(location) ?? 0, locate: (address) => locations.get(address) };
  }

  /** Gives how many instructions were run in all. */
  clear(): number {
    const { words, heats } = this.memory;
    const isListFull = this.memory.get(CELL.warmEnd) === MOST_WARM * 8;
    const length = isListFull ? heats.length : this.memory.get(CELL.warmEnd) / 8;
    let all = 0;
    for (let index = 0; index < length; index++) {
      const location = isListFull ? index : words[(WARM >> 2) + index * 2]!;
      const heat = heats[location]!;
      if (heat < 0 || heat === HEAT.stop) continue;
      all += heat;
      heats[location] = 0;
    }
    this.memory.set(CELL.warmEnd, 0);
    return all;
  }

  private get end(): number {
    return (WARM + this.memory.get(CELL.warmEnd)) >> 2;
  }
}
