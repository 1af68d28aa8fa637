import type { Level } from "../../blocks.ts";
import { type Burst, GAP } from "./passage.ts";
import type { Edges } from "./tone.ts";

/** Pulses that no reading accounts for, and whether a loader other than the ROM's is known to be on either side. */
export interface Leftover {
  readonly edges: Edges;
  readonly level: Level;
  readonly customBefore: boolean;
  readonly customAfter: boolean;
}

const WINDOW = 128;
/** Of a signal's pulses, two thirds or more have a recent twin even when rounded to samples; of noise's, a third. */
const REGULAR_SHARE = 0.6;
const TWIN_TOLERANCE = 0.07;
/** Longer pulses than this are mains hum and its harmonics, not data. */
const LONGEST_DATA_PULSE = 7000;
/** A signal may be irregular for this many pulses on end. */
const LONGEST_IRREGULAR = 3 * WINDOW;
const LONGEST_PULSE = 0xffff_ffff;

/** Every one of the pulses, but for the silence at either end. */
export function exactBursts(leftover: Leftover): Burst[] {
  return trimmed(leftover, 0, leftover.edges.length - 1, 1);
}

/** The pulses that look like a signal. Hiss and speech become silence. */
export function signalBursts(leftover: Leftover): Burst[] {
  const { edges } = leftover;
  const pulses = edges.length - 1;
  // Ranges of pulses that are surely signal. A custom loader's block on either side counts as an empty one.
  const cores: [from: number, to: number][] = leftover.customBefore ? [[0, 0]] : [];
  const add = (from: number, to: number): void => {
    const last = cores.at(-1);
    if (last && from - last[1] <= LONGEST_IRREGULAR) last[1] = to;
    else cores.push([from, to]);
  };
  for (let from = 0; from < pulses; from += WINDOW) {
    const to = Math.min(pulses, from + WINDOW);
    if (isRegular(edges, from, to)) add(from, to);
  }
  if (leftover.customAfter) add(pulses, pulses);

  return cores.flatMap(([from, to]) => {
    // The signal begins and ends somewhere in the neighbouring windows: at a silence, if there is one.
    let [start, end] = [from, to];
    while (start > Math.max(0, from - WINDOW) && !isGap(edges, start - 1)) start--;
    while (end < Math.min(pulses, to + WINDOW) && !isGap(edges, end)) end++;
    const isHiss = from === to && end - start === WINDOW;
    return isHiss ? [] : trimmed(leftover, start, end, Infinity);
  });
}

function isGap(edges: Edges, pulse: number): boolean {
  return edges[pulse + 1]! - edges[pulse]! >= GAP;
}

/** Whether one of the last few pulses was as long. Only those of its level count, so lopsidedness does not matter. */
function hasTwin(lengthOf: (pulse: number) => number, pulse: number): boolean {
  const length = lengthOf(pulse);
  if (length > LONGEST_DATA_PULSE) return false;
  for (let other = pulse - 2; other >= 0 && other >= pulse - 8; other -= 2) {
    if (Math.abs(lengthOf(other) - length) < TWIN_TOLERANCE * length) return true;
  }
  return false;
}

function isRegular(edges: Edges, from: number, to: number): boolean {
  const lengthOf = (pulse: number): number => edges[pulse + 1]! - edges[pulse]!;
  let twins = 0;
  for (let i = from; i < to; i++) if (hasTwin(lengthOf, i)) twins++;
  return twins > REGULAR_SHARE * Math.max(to - from, WINDOW / 2);
}

/** The pulses that have a twin, less those that have none: more for a truer copy of a signal, and less for noise. */
export function regularity(lengths: Uint32Array): number {
  const lengthOf = (pulse: number): number => lengths[pulse]!;
  return lengths.reduce((sum, _, i) => sum + (hasTwin(lengthOf, i) ? 1 : -1), 0);
}

/** The pulses in a range as a burst, less up to `gaps` silences at each end and the pulse that closes a block. */
function trimmed({ edges, level }: Leftover, from: number, to: number, gaps: number): Burst[] {
  let first = from === 0 && !isGap(edges, 0) && (edges.length === 2 || isGap(edges, 1)) ? 1 : from;
  let end = to;
  for (let n = 0; n < gaps && first < end && isGap(edges, first); n++) first++;
  for (let n = 0; n < gaps && first < end && isGap(edges, end - 1); n++) end--;
  if (first >= end) return [];
  const lengths = new Uint32Array(end - first).map((_, i) =>
    Math.min(LONGEST_PULSE, Math.round(edges[first + i + 1]!) - Math.round(edges[first + i]!)),
  );
  return [{ kind: "burst", start: edges[first]!, end: edges[end]!, level: ((level + first) & 1) as Level, lengths }];
}
