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

  /** How many instructions were run in all, and how many of them are at how many places run at least `least` times. */
  totals(least: number): { all: number; hot: number; places: number } {
    const { words, heats } = this.memory;
    const totals = { all: 0, hot: 0, places: 0 };
    for (let at = WARM >> 2, end = this.end; at < end; at += 2) {
      const heat = heats[words[at]!]!;
      if (heat < 0 || heat === HEAT.stop) continue;
      totals.all += heat;
      if (heat < least) continue;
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

  clear(): void {
    const { words, heats } = this.memory;
    const cool = (location: number): void => {
      if (isCount(heats[location]!)) heats[location] = 0;
    };
    const isListFull = this.memory.get(CELL.warmEnd) === MOST_WARM * 8;
    if (isListFull) for (let location = 0; location < heats.length; location++) cool(location);
    else for (let at = WARM >> 2, end = this.end; at < end; at += 2) cool(words[at]!);
    this.memory.set(CELL.warmEnd, 0);
  }

  private get end(): number {
    return (WARM + this.memory.get(CELL.warmEnd)) >> 2;
  }
}
