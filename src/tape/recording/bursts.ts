import type { Level } from "../blocks.ts";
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
/** A signal may be irregular for this many windows on end. */
const LONGEST_IRREGULAR = 3;
const LONGEST_PULSE = 0xffff_ffff;

/** Every one of the pulses, but for the silence at either end. */
export function exactBursts(leftover: Leftover): Burst[] {
  return trimmed(leftover, 0, leftover.edges.length - 1, 1);
}

/** The pulses that look like a signal. Hiss and speech become silence. */
export function signalBursts(leftover: Leftover): Burst[] {
  const pulses = leftover.edges.length - 1;
  const windows = Math.ceil(pulses / WINDOW);
  // A signal's neighbours are kept too, since it begins and ends somewhere inside them.
  const anchors: number[] = leftover.customBefore ? [-1] : [];
  for (let window = 0; window < windows; window++) {
    if (isRegular(leftover.edges, window * WINDOW, Math.min(pulses, (window + 1) * WINDOW))) anchors.push(window);
  }
  if (leftover.customAfter) anchors.push(windows);

  const bursts: Burst[] = [];
  let first = anchors[0]!;
  anchors.forEach((anchor, index) => {
    const next = anchors[index + 1] ?? Infinity;
    if (next - anchor - 1 <= LONGEST_IRREGULAR) return;
    const from = first === windows ? pulses - WINDOW : (first - 1) * WINDOW;
    const to = Math.min(pulses, (anchor + 2) * WINDOW);
    bursts.push(...trimmed(leftover, ...withoutStrays(leftover.edges, Math.max(0, from), to, first, anchor), Infinity));
    first = next;
  });
  return bursts;
}

/** Narrows a range to the side of any silence on which its first and last anchors lie. */
function withoutStrays(edges: Edges, from: number, to: number, first: number, last: number): [number, number] {
  const isGap = (i: number): boolean => edges[i + 1]! - edges[i]! >= GAP;
  let start = Math.max(from, Math.min(to, first * WINDOW));
  let end = Math.min(to, Math.max(from, (last + 1) * WINDOW));
  while (start > from && !isGap(start - 1)) start--;
  while (end < to && !isGap(end)) end++;
  // Beside a block, with nothing regular among them, pulses that no silence sets apart are hiss.
  const isHiss =
    first === last &&
    (last < 0 ? end === to && to < edges.length - 1 : first * WINDOW >= edges.length - 1 && start === from && from > 0);
  if (isHiss) return [end, end];
  return [start, end];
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
  const isGap = (i: number): boolean => edges[i + 1]! - edges[i]! >= GAP;
  let first = from === 0 && !isGap(0) && (edges.length === 2 || isGap(1)) ? 1 : from;
  let end = to;
  for (let n = 0; n < gaps && first < end && isGap(first); n++) first++;
  for (let n = 0; n < gaps && first < end && isGap(end - 1); n++) end--;
  if (first >= end) return [];
  const lengths = new Uint32Array(end - first).map((_, i) =>
    Math.min(LONGEST_PULSE, Math.round(edges[first + i + 1]!) - Math.round(edges[first + i]!)),
  );
  return [{ kind: "burst", start: edges[first]!, end: edges[end]!, level: ((level + first) & 1) as Level, lengths }];
}
