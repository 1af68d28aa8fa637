import { HEADER_FLAG } from "../rom-format.ts";
import { announcedBy, isRomBlock, type Passage, type Reading, SECOND, type Span, soundBytes } from "./passage.ts";
import type { RecordingChannel } from "./recording.ts";
import { repairDoubtfulBit } from "./repair-doubt.ts";

/** One channel, listened to in one way. */
export interface Lane {
  readonly channel: RecordingChannel;
  /** 1 or a little less. Of two lanes that hear the same pulses, the one that filters least has them truest. */
  readonly trust: number;
}

export interface Heard<Kind extends Passage = Passage> extends Span {
  readonly lane: Lane;
  readonly passage: Kind;
}

interface Rated extends Heard {
  /** Roughly, how many bits it can be trusted for. */
  readonly score: number;
  /** Whether it is a ROM block whose checksum is right. */
  readonly sound: boolean;
}

export interface Choice {
  readonly chosen: readonly Heard[];
  /** The blocks that no other way of listening could improve on. */
  readonly settled: readonly Heard[];
}

/** One block in 256 has the right checksum by chance, so it takes more than that to settle one. */
const SETTLED_RISK = 0.1;
/** Lanes differ by a little over when things happen, so spans may touch by this much and yet be apart. */
const SLACK = 0.01 * SECOND;

/** Picks the best account of each part of the recording. */
export function choose(heard: readonly Heard[]): Choice {
  const rated = rate(heard);
  const chosen: Rated[] = [];
  for (const group of overlapping(rated)) {
    // A sound block stands on its own, unless another lane got further with it.
    const winners: Rated[] = [];
    const readings = group.filter(({ passage }) => passage.kind === "reading");
    for (const rivals of overlapping(readings, (item) => (item.passage as Reading).pilotEnd)) {
      const best = rivals.reduce((a, b) => (b.score > a.score ? b : a));
      if (isRomBlock(best.passage as Reading)) winners.push(best);
    }
    const rest = group.filter((item) => !overlapsAny(item, winners));
    chosen.push(...winners);
    // Other loaders count every pulse, so each unbroken stretch of theirs comes whole from one lane.
    for (const stretch of overlapping(rest, (item) => item.start - 2 * SLACK)) {
      for (const item of bestLane(stretch)) chosen.push(item);
    }
  }
  chosen.sort((a, b) => a.start - b.start);
  return { chosen, settled: chosen.filter(({ sound, passage }) => sound && (passage as Reading).risk < SETTLED_RISK) };
}

function rate(heard: readonly Heard[]): Rated[] {
  let announced: number | undefined;
  /** When the first block after the last header ended. Whatever begins later is another block. */
  let expires = Infinity;
  const byEnd = [...heard].sort((a, b) => a.end - b.end);
  const rated = byEnd.map((item): Rated => {
    const { passage } = item;
    if (passage.kind === "burst") return { ...item, score: (passage.end - passage.start) / 8000, sound: false };
    const bytes = soundBytes(passage, passage.start < expires ? announced : undefined);
    const score = scoreOf(passage, bytes, passage.start < expires ? announced : undefined);
    if (announcedBy(bytes) !== undefined) [announced, expires] = [announcedBy(bytes), Infinity];
    else if (passage.runs[0]!.bytes[0] !== HEADER_FLAG) expires = Math.min(expires, passage.end);
    const whole =
      bytes !== undefined && (bytes[0] === HEADER_FLAG || passage.start >= expires || bytes.length >= (announced ?? 0));
    return { ...item, score, sound: whole && isRomBlock(passage) };
  });
  return rated.sort((a, b) => a.start - b.start);
}

function scoreOf(reading: Reading, sound: Uint8Array | undefined, announced: number | undefined): number {
  const bits = sound ? 8 * sound.length : reading.runs.reduce((sum, run) => sum + run.count, 0);
  const bonus = sound ? 96 : repairDoubtfulBit(reading, announced) ? 48 : 0;
  // A clock reads on through damage and says little of it. Pulses tell where it is, which a repair needs to know.
  const blindness = reading.clocked && !sound && !bonus ? 0.1 * bits : 0;
  const pilot = isRomBlock(reading) ? 0 : (reading.pilotEnd - reading.start) / 7000;
  return bits + pilot + bonus - blindness - 32 * (reading.runs.length - 1) - 16 * Math.min(reading.risk, bits / 64);
}

/** Splits items into groups that are joined by overlaps. */
function overlapping(items: readonly Rated[], startOf = (item: Rated): number => item.start): Rated[][] {
  const groups: Rated[][] = [];
  let end = -Infinity;
  for (const item of [...items].sort((a, b) => startOf(a) - startOf(b))) {
    if (startOf(item) >= end - SLACK) groups.push([]);
    groups.at(-1)!.push(item);
    end = Math.max(end, item.end);
  }
  return groups;
}

/** `spans` must be in order. */
function overlapsAny(item: Span, spans: readonly Span[]): boolean {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle]!.end - SLACK <= item.start) low = middle + 1;
    else high = middle;
  }
  return low < spans.length && spans[low]!.start + SLACK < item.end;
}

function bestLane(items: readonly Rated[]): Rated[] {
  const totals = new Map<Lane, number>();
  for (const { lane, score } of items) totals.set(lane, (totals.get(lane) ?? 0) + score * lane.trust);
  const [best] = [...totals].reduce((a, b) => (b[1] > a[1] ? b : a));
  return items.filter(({ lane }) => lane === best);
}
