import { bitAt } from "../demodulate/bits.ts";
import type { Reading } from "../demodulate/passage.ts";

/** Stands in a row of bits where the signal was lost. It matches nothing, not even another break. */
export const BREAK: number = 2;

/** A reading's bits, one to a byte, and when each begins, in lengths of a 0 from the first. */
interface Timeline {
  readonly bits: Uint8Array;
  readonly ticks: Float64Array;
}

/** A stretch of a block: the bits that two copies agree on, and then each one's version of what follows. */
export interface Stretch {
  readonly agreed: Uint8Array;
  readonly ours: Uint8Array;
  readonly theirs: Uint8Array;
  /** When each of our bits begins, and when the last ends, in lengths of a 0. */
  readonly ourTicks: Float64Array;
}

/** A way of looking for where two copies come together again. All are in ticks, but for `leastMatch` in bits. */
interface Search {
  readonly byTime: boolean;
  readonly furthest: number;
  readonly leastMatch: number;
  tolerance(elapsed: number): number;
  stride(elapsed: number): number;
}

const SEARCHES: readonly Search[] = [
  // A dropout takes as long as the bits that it hides, but for the decks' unsteadiness.
  {
    byTime: true,
    furthest: 12_000,
    leastMatch: 32,
    tolerance: (elapsed) => 8 + elapsed / 20,
    stride: (elapsed) => 2 + elapsed / 64,
  },
  // Where tape has been cut out or stretched, only the bits themselves can tell.
  { byTime: false, furthest: 3000, leastMatch: 96, tolerance: () => 3000, stride: () => 64 },
];
/** A match that runs to the end of both copies is believed from this length. */
const LEAST_FINAL_MATCH = 6;
const MOST_STRETCHES = 2000;
/** Bounds the comparing, which long rows of equal bits could make endless. */
const MOST_COMPARISONS = 30_000_000;

function timelineOf({ runs, timing, pilotEnd }: Reading): Timeline {
  const length = runs.reduce((sum, run) => sum + run.count + 1, -1);
  const [bits, ticks] = [new Uint8Array(length), new Float64Array(length + 1)];
  let at = 0;
  // Where the sync pulses were lost, what was measured in their place is the dropout.
  let time = pilotEnd + (runs[0]!.count > 0 ? timing.sync[0]! + timing.sync[1]! : 0);
  runs.forEach((run, index) => {
    // Time is only trusted across breaks. Where there are bits, they count the ticks exactly.
    if (index > 0) {
      bits[at] = BREAK;
      ticks[at + 1] = ticks[at++]! + Math.max(0, run.start - time) / (2 * timing.zero);
    }
    for (let i = 0; i < run.count; i++, at++) {
      bits[at] = bitAt(run, i);
      ticks[at + 1] = ticks[at]! + 1 + bits[at]!;
    }
    if (run.count > 0) time = run.end;
  });
  return { bits, ticks };
}

/** The first index from `from` on whose tick is not before this one. */
function indexAt({ ticks }: Timeline, tick: number, from: number): number {
  let [low, high] = [from, ticks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ticks[middle]! < tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A break that took the sync pulses began in the pilot, so up to all of its ticks hid no bits. */
function pilotInBreak({ bits, ticks }: Timeline, at: number): number {
  return at === 0 && bits[0] === BREAK ? ticks[1]! : 0;
}

class Alignment {
  private comparisons: number = 0;

  constructor(
    private readonly a: Timeline,
    private readonly b: Timeline,
  ) {}

  stretches(): Stretch[] {
    const { a, b } = this;
    const stretches: Stretch[] = [];
    for (let [i, j] = [0, 0]; i < a.bits.length || j < b.bits.length; ) {
      const length = this.match(i, j);
      const [endA, endB] = [i + length, j + length];
      const rejoined = stretches.length < MOST_STRETCHES ? this.rejoin(endA, endB) : undefined;
      const agreed = a.bits.subarray(i, endA);
      [i, j] = rejoined ?? [a.bits.length, b.bits.length];
      stretches.push({
        agreed,
        ours: a.bits.subarray(endA, i),
        theirs: b.bits.subarray(endB, j),
        ourTicks: a.ticks.subarray(endA, i + 1),
      });
    }
    return stretches;
  }

  private match(i: number, j: number): number {
    const [a, b] = [this.a.bits, this.b.bits];
    let length = 0;
    while (i + length < a.length && a[i + length] === b[j + length] && a[i + length] !== BREAK) length++;
    this.comparisons += length + 1;
    return length;
  }

  /** The first place after a difference from which the copies agree again. */
  private rejoin(fromA: number, fromB: number): [number, number] | undefined {
    const { a, b } = this;
    const [slackA, slackB] = [pilotInBreak(a, fromA), pilotInBreak(b, fromB)];
    for (const search of SEARCHES) {
      for (let j = fromB; j < b.bits.length && this.comparisons < MOST_COMPARISONS; ) {
        const elapsed = b.ticks[j]! - b.ticks[fromB]!;
        if (elapsed > search.furthest) break;
        const due = a.ticks[fromA]! + elapsed + (slackA - slackB) / 2;
        const tolerance = search.tolerance(elapsed) + (slackA + slackB) / 2;
        // While the true partner may still be hidden in a break, any that is found would be a false one.
        const hidden =
          search.byTime &&
          a.bits
            .subarray(indexAt(a, due - tolerance, fromA + 1) - 1, indexAt(a, due + tolerance, fromA))
            .includes(BREAK);
        const i = hidden ? undefined : this.bestPartner(j, fromA, due, tolerance, search.leastMatch);
        if (i !== undefined) return [i, j];
        j = Math.max(j + 1, indexAt(b, b.ticks[j]! + search.stride(elapsed), j));
      }
    }
    return undefined;
  }

  /** In a row of equal bits many places match. The true one matches for longest; if several do, it is the one on time. */
  private bestPartner(j: number, from: number, due: number, tolerance: number, leastMatch: number): number | undefined {
    const { a, b } = this;
    let best: { i: number; length: number; late: number } | undefined;
    for (let i = indexAt(a, due - tolerance, from); i < a.bits.length && a.ticks[i]! <= due + tolerance; i++) {
      if (this.comparisons > MOST_COMPARISONS) return undefined;
      const length = this.match(i, j);
      const isFinal = i + length === a.bits.length && j + length === b.bits.length;
      if (length < (isFinal ? LEAST_FINAL_MATCH : leastMatch)) continue;
      const late = Math.abs(a.ticks[i]! - due);
      // A match that a break cuts short might have gone on, so its length is not held against it.
      const reach = a.bits[i + length] === BREAK || b.bits[j + length] === BREAK || isFinal ? Infinity : length;
      if (!best || reach > best.length || (reach === best.length && late < best.late))
        best = { i, length: reach, late };
    }
    return best?.i;
  }
}

/** Lines two copies of a block up against each other, as diff does two texts. */
export function align(ours: Reading, theirs: Reading): Stretch[] {
  return new Alignment(timelineOf(ours), timelineOf(theirs)).stretches();
}
