import { BitWriter } from "./bits.ts";
import { bitsRead, type Doubt, GAP, near, noteDoubt, ROM, type Run, SECOND, speedOf } from "./passage.ts";
import type { Edges, Tone } from "./tone.ts";

/** The lengths of both pulses of a bit together. Their sum is the same however lopsided the halves are. */
export interface Cycles {
  readonly zero: number;
  readonly one: number;
}

// As parts of the difference between a 0 and a 1.
const TOO_SHORT = 0.45;
/** The ROM's pilot tone is at 0.54, and must not pass for ones. */
const TOO_LONG = 0.42;
const DOUBTFUL = 0.2;
const STRICT = 0.27;
/** As a part of the cycle. A short pulse paired with a long one gives a third. */
const UNEQUAL_HALVES = 0.22;
/** How fast the expected lengths follow the deck's speed. */
const TRACKING = 1 / 64;
const MAX_RUNS = 1000;

export const LONGEST_DROPOUT: number = 5 * SECOND;

/** The ROM's cycles at the speed of this tone. */
export function romCycles(tone: Tone): Cycles {
  const speed = speedOf(tone.pulse);
  return { zero: (2 * ROM.zero) / speed, one: (2 * ROM.one) / speed };
}

/** Whether most of the first bits from pulse `from` have these lengths. */
export function fitsCycles(edges: Edges, from: number, { zero, one }: Cycles): boolean {
  let seen = 0;
  let fitting = 0;
  for (let i = from; seen < 96 && i + 2 < edges.length; i += 2, seen++) {
    const cycle = edges[i + 2]! - edges[i]!;
    if (cycle > 1.2 * one) break;
    if (near(cycle, zero, 0.24) || near(cycle, one, 0.14)) fitting++;
  }
  return fitting > 0.8 * seen;
}

/** The first two lengths of cycle that come from pulse `from` on, if they are far enough apart to be bits. */
export function guessCycles(edges: Edges, from: number): Cycles | undefined {
  let first = edges[from + 2]! - edges[from]!;
  for (let i = from + 2, seen = 2; i + 2 < edges.length; i += 2, seen++) {
    const cycle = edges[i + 2]! - edges[i]!;
    const ratio = Math.max(cycle / first, first / cycle);
    if (ratio > 3.5) break;
    if (ratio > 1.35) return { zero: Math.min(first, cycle), one: Math.max(first, cycle) };
    first += (cycle - first) / seen;
  }
  return undefined;
}

/**
 * Reads the bits of one block from its pulses. A strict reader stops at anything that is not plainly a 0 or a 1, since
 * an unknown loader may mean something by it. A lenient one takes the nearer, and notes the doubt.
 */
export class BitReader {
  readonly runs: Run[] = [];
  readonly doubts: Doubt[] = [];
  risk: number = 0;
  /** The sum of the squares of each cycle's distance from a perfect 0 or 1. */
  scatter: number = 0;
  /** The pulse after the last bit. */
  end: number;
  private readonly expected: [number, number];
  private readonly totals: [number, number] = [0, 0];
  private readonly counts: [number, number] = [0, 0];
  private readonly lopsidedness: number;

  constructor(
    private readonly edges: Edges,
    private readonly tone: Tone,
    cycles: Cycles,
    private readonly strict: boolean,
  ) {
    this.end = tone.end + 2;
    this.expected = [cycles.zero, cycles.one];
    this.lopsidedness = tone.end & 1 ? -tone.lopsidedness : tone.lopsidedness;
  }

  get count(): number {
    return bitsRead(this);
  }

  /** The average length of each pulse of a 0 or a 1. */
  pulse(bit: 0 | 1): number {
    return (this.counts[bit] > 0 ? this.totals[bit] / this.counts[bit] : this.expected[bit]) / 2;
  }

  /** Reads from pulse `from` until the signal breaks off. */
  readRun(from: number): void {
    const { edges, expected } = this;
    const bits = new BitWriter();
    let i = from;
    for (; i + 2 < edges.length; i += 2) {
      const place = this.place(i);
      if (this.strict ? !this.isPlain(i) : place < -TOO_SHORT || place > 1 + TOO_LONG) break;
      const bit = place > 0.5 ? 1 : 0;
      const cycle = edges[i + 2]! - edges[i]!;
      const margin = Math.abs(place - 0.5);
      this.scatter += (place - bit) ** 2;
      if (margin < DOUBTFUL) {
        const risk = 0.5 * (1 - margin / DOUBTFUL) ** 2 + 0.02;
        this.risk += risk;
        const time = edges[i]!;
        noteDoubt(this.doubts, { time, run: this.runs.length, bit: bits.count, remove: 1, insert: [bit ^ 1], risk });
      } else {
        this.totals[bit] += cycle;
        this.counts[bit]++;
        // Both lengths follow the deck's speed, but each also finds its own value.
        const error = (cycle / expected[bit] - 1) * TRACKING;
        expected[bit] *= 1 + error * (this.counts[bit] < 16 && this.strict ? 16 : 1.5);
        expected[bit ? 0 : 1] *= 1 + error;
      }
      bits.push(bit);
    }
    // In hiss, the last pulse of all ends whenever it happens to, and a few stray bits may follow it.
    const isFromStart = this.runs.length === 0;
    const closing = i - 2 * (bits.count & 7) - 2;
    if (isFromStart && bits.count >= 8 && !this.isPlain(closing) && !this.isPlain(closing + 2)) {
      const bit = this.firstHalf(closing);
      if (bit !== undefined) bits.set((bits.count & ~7) - 1, bit);
    }
    // After a dropout, the count of bits cannot tell which is the last, so only their shape can.
    for (let strays = 0; !isFromStart && strays < 8 && !this.isPlain(i - 2); strays++, i -= 2) bits.pop();
    let end = edges[i]!;
    const endsInSilence = !this.strict || (edges[i + 2] ?? Infinity) - edges[i + 1]! > GAP;
    const last = endsInSilence && (!isFromStart || (bits.count & 7) === 7) ? this.firstHalf(i) : undefined;
    if (last !== undefined) {
      bits.push(last);
      end = Math.min(end + expected[last], edges[i + 2] ?? Infinity);
      i++;
    }
    this.runs.push({ start: edges[from]!, end, ...bits.take() });
    this.end = i;
  }

  /** Reads a further run wherever plain bits begin again. */
  readPastDropouts(): void {
    for (
      let next = this.findResumption();
      next !== undefined && this.runs.length < MAX_RUNS;
      next = this.findResumption()
    ) {
      this.readRun(next);
    }
  }

  /** Gives up at a pilot tone, which is the next block's. */
  private findResumption(): number | undefined {
    const { edges } = this;
    const latest = this.runs.at(-1)!.end + LONGEST_DROPOUT;
    let plain = 0;
    let pilot = 0;
    // Every bit begins with the same level, so even after a dropout it begins an even number of pulses later.
    for (let i = this.end + 2 - ((this.end - this.tone.end) & 1); i + 2 < edges.length; i += 2) {
      if (edges[i]! > latest) break;
      plain = this.isPlain(i) ? plain + 1 : 0;
      pilot = near(edges[i + 2]! - edges[i]!, 2 * this.tone.pulse, 0.12) ? pilot + 1 : 0;
      if (pilot === 16) break;
      if (plain === 24) return i + 2 - 2 * plain;
    }
    return undefined;
  }

  /** Where the cycle at this pulse lies, on a scale that has a 0 at 0 and a 1 at 1. */
  private place(i: number): number {
    return (this.edges[i + 2]! - this.edges[i]! - this.expected[0]) / (this.expected[1] - this.expected[0]);
  }

  private isPlain(i: number): boolean {
    const { edges } = this;
    const place = this.place(i);
    const difference = 2 * edges[i + 1]! - edges[i]! - edges[i + 2]! - this.lopsidedness;
    const equalHalves = Math.abs(difference) < UNEQUAL_HALVES * (edges[i + 2]! - edges[i]!);
    return equalHalves && Math.abs(place - (place > 0.5 ? 1 : 0)) < STRICT;
  }

  /** The bit that this pulse would be the first half of, for when the second has no closing edge. */
  private firstHalf(i: number): 0 | 1 | undefined {
    const cycle = 2 * (this.edges[i + 1]! - this.edges[i]!) - this.lopsidedness;
    return near(cycle, this.expected[0], 0.3) ? 0 : near(cycle, this.expected[1], 0.25) ? 1 : undefined;
  }
}
