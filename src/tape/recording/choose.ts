import { HEADER_FLAG } from "../rom-format.ts";
import { regularity } from "./demodulate/bursts.ts";
import type { Heard, Lane } from "./demodulate/lane.ts";
import {
  announcedBy,
  bitsRead,
  isRomBlock,
  type Reading,
  SECOND,
  type Span,
  soundBytes,
} from "./demodulate/passage.ts";
import { repairDoubtfulBit } from "./repair/doubtful-bit.ts";

export interface Chosen extends Heard {
  /** Whether no other way of listening could improve on it. */
  readonly settled: boolean;
}

interface Rated extends Chosen {
  /** Roughly, how many bits it can be trusted for. */
  readonly score: number;
  /** Whether it is a header, or the ROM block that one announced. */
  readonly partOfFile: boolean;
  readonly wasSettled: boolean;
  /** Items of one side stand or fall together. */
  readonly side: Lane | "earlier";
}

/** One block in 256 has the right checksum by chance, so it takes more than that to settle one. */
const SETTLED_RISK = 0.1;
/** Lanes differ by a little over when things happen, so spans may touch by this much and yet be apart. */
const SLACK = 0.01 * SECOND;

// What counts for and against a reading, in bits.
const RIGHT_CHECKSUM = 96;
const REPAIRABLE = 48;
const EACH_BREAK = 32;
const EACH_LIKELY_ERROR = 16;
/** A clock reads on through damage and says little of it. Pulses tell where it is, which a repair needs to know. */
const CLOCKED_SHARE = 0.9;
/** Two pulses make a bit, but bytes that were understood are worth more than the same signal left as pulses. */
const PULSES_PER_BIT = 4;

/** Picks the best account of each part of the recording, from those chosen before and those newly heard. */
export function choose(earlier: readonly Chosen[], heard: readonly Heard[]): Chosen[] {
  const rated = rate([...earlier, ...heard]);
  // The ROM's blocks stand alone, so each can come from whichever lane heard it best.
  const romBlocks = rated.filter(({ partOfFile, wasSettled }) => partOfFile || wasSettled);
  const winners = overlapping(romBlocks, ({ passage }) => (passage as Reading).pilotEnd).map((rivals) =>
    rivals.reduce((a, b) => (b.score > a.score ? b : a)),
  );
  // Other loaders count every pulse, so each unbroken stretch of theirs comes whole from one lane.
  const rest = rated.filter((item) => !overlapsAny(item, winners) && !item.partOfFile && !item.wasSettled);
  const others = overlapping(rest, ({ start }) => start - 2 * SLACK).flatMap((stretch) => {
    const items = bestSide(stretch);
    return items.length > 1 ? items.map((item) => ({ ...item, settled: false })) : items;
  });
  return [...winners, ...others]
    .sort((a, b) => a.start - b.start)
    .map(({ lane, passage, start, end, settled }) => ({ lane, passage, start, end, settled }));
}

function rate(items: readonly (Heard | Chosen)[]): Rated[] {
  let length: number | undefined;
  /** When the first block after the last header ended. Whatever begins later is another block. */
  let expires = Infinity;
  return items
    .toSorted((a, b) => a.end - b.end)
    .flatMap((item): Rated[] => {
      const { passage, lane } = item;
      const origin =
        "settled" in item ? { side: "earlier" as const, wasSettled: item.settled } : { side: lane, wasSettled: false };
      if (passage.kind === "burst") {
        const score = (lane.trust * regularity(passage.lengths)) / PULSES_PER_BIT;
        return [{ ...item, ...origin, score, settled: false, partOfFile: false }];
      }
      const isData = passage.runs[0]!.bytes[0] !== HEADER_FLAG;
      const announced = isData && passage.start < expires ? length : undefined;
      const bytes = soundBytes(passage, announced);
      if (announcedBy(bytes) !== undefined) [length, expires] = [announcedBy(bytes), Infinity];
      else if (isData) expires = Math.min(expires, passage.end);

      const isRom = isRomBlock(passage);
      const partOfFile = isRom && (announced ?? announcedBy(bytes)) !== undefined;
      const bonus = bytes ? RIGHT_CHECKSUM : repairDoubtfulBit(passage, announced) ? REPAIRABLE : 0;
      // A clock makes bits of anything, so its reading needs a witness.
      if (passage.clocked && !bonus && !partOfFile) return [];
      const isExact = bytes !== undefined && bytes.length >= (announced ?? 0) && strayBits(passage, bytes) === 0;
      const settled = isRom && isExact && passage.risk < SETTLED_RISK;
      const score = isRom ? romScore(passage, bytes, bonus) : lane.trust * turboScore(passage, bonus);
      return [{ ...item, ...origin, score, settled, partOfFile }];
    });
}

/** Bits after the last byte may be hiss, but may also mean that one was gained on the way. */
function strayBits({ runs, clocked }: Reading, sound: Uint8Array): number {
  return clocked ? 0 : runs[0]!.count - 8 * sound.length;
}

function romScore(reading: Reading, sound: Uint8Array | undefined, bonus: number): number {
  const { runs, clocked } = reading;
  const risk = reading.risk + (sound && strayBits(reading, sound) > 0 ? SETTLED_RISK : 0);
  const read = bonus ? (sound?.length ?? runs[0]!.count >> 3) * 8 : bitsRead(reading);
  const bits = clocked && !bonus ? CLOCKED_SHARE * read : read;
  return bits + bonus - EACH_BREAK * (runs.length - 1) - Math.min(EACH_LIKELY_ERROR * risk, bits / 4);
}

function turboScore({ runs, timing }: Reading, bonus: number): number {
  return runs[0]!.count + bonus + timing.pilotCount / PULSES_PER_BIT;
}

/** Splits items into groups that are joined by overlaps, in order of time. */
function overlapping(items: readonly Rated[], startOf: (item: Rated) => number): Rated[][] {
  const groups: Rated[][] = [];
  let end = -Infinity;
  for (const item of items.toSorted((a, b) => startOf(a) - startOf(b))) {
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

function bestSide(items: readonly Rated[]): Rated[] {
  const totals = new Map<Rated["side"], number>();
  for (const { side, score } of items) totals.set(side, (totals.get(side) ?? 0) + score);
  const [best] = [...totals].reduce((a, b) => (b[1] > a[1] ? b : a));
  return items.filter(({ side }) => side === best);
}
