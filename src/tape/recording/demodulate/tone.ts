import { GAP } from "./passage.ts";

/** The times at which a signal changes level. Pulse i lasts from times[i] to times[i + 1]. */
export type Edges = Float64Array;

/** A steady tone, from pulse `first` up to pulse `end`. */
export interface Tone {
  readonly first: number;
  readonly end: number;
  /** The length of a pulse near its end. */
  readonly pulse: number;
  /** By how much the even pulses are longer than the odd ones. */
  readonly lopsidedness: number;
}

const SHORTEST_TONE = 64;
/** One edge may wander further than a whole cycle may: rounding to 8,000 samples a second moves it by a fifth. */
const PULSE_TOLERANCE = 0.33;
const CYCLE_TOLERANCE = 0.17;
/** The averages follow the last 32 or so cycles, and so the drift of a deck. */
const MEMORY = 32;

/** The first steady tone that begins at or after pulse `from`. */
export function findTone(edges: Edges, from: number, shortest: number = SHORTEST_TONE): Tone | undefined {
  const pulses = edges.length - 1;
  for (let first = from; first + shortest <= pulses; ) {
    // The average lengths of the pulses at this one's level, and at the other level.
    let same = edges[first + 1]! - edges[first]!;
    let other = edges[first + 2]! - edges[first + 1]!;
    let end = first + 2;
    for (; end < pulses && same < GAP && other < GAP; end++) {
      const cycle = same + other;
      const length = edges[end + 1]! - edges[end]!;
      if (Math.abs(length - same) > (PULSE_TOLERANCE * cycle) / 2) break;
      if (Math.abs(edges[end + 1]! - edges[end - 1]! - cycle) > CYCLE_TOLERANCE * cycle) break;
      const updated = same + (length - same) / Math.min(MEMORY, 1 + ((end - first) >> 1));
      same = other;
      other = updated;
    }
    if (end - first >= shortest) {
      return { first, end, pulse: (same + other) / 2, lopsidedness: end & 1 ? other - same : same - other };
    }
    first = end - 1;
  }
  return undefined;
}
