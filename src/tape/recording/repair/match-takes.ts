import { TapeError } from "../../error.ts";
import { grouped } from "../../text.ts";
import { bitAt } from "../demodulate/bits.ts";
import type { TakenBlock } from "../demodulate/lane.ts";
import { announcedBy, bitsRead, soundBytes } from "../demodulate/passage.ts";

/** A reading, with what makes it quick to compare. */
interface Sketched extends TakenBlock {
  /** A sample of its rows of 32 bits, which is the same wherever in a byte they begin. */
  readonly rows: Set<number>;
  /** Its bytes as text, if they are beyond doubt. */
  readonly sure: string | undefined;
  /** The same for the data that it announces, if it is a header. */
  sureData?: string;
}

const MAX_MATCHED_BLOCKS: number = 4000;
/** Shorter readings give all their rows, and longer ones an eighth. */
const SHORT_BITS: number = 256;
const LEAST_LIKENESS: number = 0.4;
/** A match counts 1, and 1 more for this many bits. */
const BITS_PER_POINT: number = 4000;
/** What it takes to believe that the tape was wound back. Titles can share a loader, but not much more. */
const WINDING_BACK: number = 3;

function sketched(block: TakenBlock): Sketched {
  const rows: Set<number> = new Set();
  const isShort: boolean = bitsRead(block.reading) < SHORT_BITS;
  for (const run of block.reading.runs) {
    for (let i = 0, row = 0; i < run.count; i++) {
      row = (row << 1) | bitAt(run, i);
      if (i >= 31 && (isShort || Math.imul(row, 0x9e37_79b1) >>> 29 === 1)) rows.add(row);
    }
  }
  return { ...block, rows, sure: block.settled ? soundBytes(block.reading)?.join() : undefined };
}

function sketchTake(blocks: readonly TakenBlock[]): Sketched[] {
  const take: Sketched[] = blocks.map(sketched);
  take.forEach((block, i) => {
    const length: number | undefined = announcedBy(soundBytes(block.reading));
    const next: Sketched | undefined = take[i + 1];
    if (length !== undefined && next && soundBytes(next.reading)?.length === length) block.sureData = next.sure;
  });
  return take;
}

/** From 0 to 1. `shared` is how many rows they have in common. */
function likeness(a: Sketched, b: Sketched, shared: number): number {
  if (a.sureData && b.sureData && a.sureData !== b.sureData) return 0;
  if (a.sure && b.sure) return a.sure === b.sure ? 1 : 0;
  const [fewer, more] = [Math.min(a.rows.size, b.rows.size), Math.max(a.rows.size, b.rows.size)];
  // A stump is wholly like the block that it is the start of, but less so than a second whole reading is.
  return shared > LEAST_LIKENESS * fewer ? (0.4 * shared) / fewer + (0.5 * shared) / more : 0;
}

/** For each block of a take, the index of the block of the side that it is a reading of, or -1. */
function findPlaces(side: readonly Sketched[][], take: readonly Sketched[]): number[] {
  const holders: Map<number, Sketched[]> = new Map();
  for (const known of side.flat()) {
    for (const row of known.rows) if (!holders.get(row)?.push(known)) holders.set(row, [known]);
  }
  /** The best run of matches so far that ends at each place. */
  type Path = { readonly score: number; readonly block: number; readonly place: number; readonly before?: Path };
  const none: Path = { score: 0, block: -1, place: -1 };
  const paths: Path[] = side.map(() => none);
  let best: Path = none;
  take.forEach((block, index) => {
    const shared: Map<Sketched, number> = new Map();
    for (const row of block.rows)
      for (const known of holders.get(row) ?? []) shared.set(known, 1 + (shared.get(known) ?? 0));
    const weight: number = 1 + bitsRead(block.reading) / BITS_PER_POINT;
    const anywhere: Path = best;
    let earlier: Path = none;
    side.forEach((readings, place) => {
      const scores: number[] = readings.map((known) => likeness(block, known, shared.get(known) ?? 0));
      const isRuledOut: boolean = readings.some((known, i) => known.sure && block.sure && scores[i] === 0);
      const gain: number = isRuledOut ? 0 : weight * Math.max(...scores);
      const windsBack: boolean = anywhere.score - WINDING_BACK > earlier.score;
      const before: Path = windsBack ? anywhere : earlier;
      const score: number = before.score + gain - (windsBack ? WINDING_BACK : 0);
      if (paths[place]!.score > earlier.score) earlier = paths[place]!;
      if (gain === 0 || score <= paths[place]!.score) return;
      paths[place] = { score, block: index, place, before };
      if (score > best.score) best = paths[place];
    });
  });
  const places: number[] = take.map(() => -1);
  for (let path: Path = best; path.before; path = path.before) places[path.block] = path.place;
  placeStumps(side, take, places);
  return places;
}

/** Too little of it was heard to know it by. */
function isStump({ sure, reading }: Sketched): boolean {
  return sure === undefined && bitsRead(reading) < SHORT_BITS;
}

/** The first bit of the flag tells a header from data. A block that has lost its start is data. */
function isData({ reading: { runs } }: Sketched): boolean {
  return runs[0]!.count === 0 || bitAt(runs[0]!, 0) === 1;
}

/** Where either take has only a stump of a block, the block next to it says which it is. */
function placeStumps(side: readonly Sketched[][], take: readonly Sketched[], places: number[]): void {
  const matched: readonly number[] = [...places];
  take.forEach((block, index) => {
    // A header goes with the block after it, and data with the one before.
    const step: number = isData(block) ? -1 : 1;
    const neighbour: number = matched[index + step] ?? -1;
    const readings: readonly Sketched[] | undefined = side[neighbour - step];
    if (matched[index]! >= 0 || neighbour < 0 || !readings || matched[index - step] === neighbour - step) return;
    if (isData(readings[0]!) === isData(block) && (isStump(block) || readings.every(isStump)))
      places[index] = neighbour - step;
  });
}

/**
 * The blocks of a side in order, each with its readings from every take. A take may cover only a part of the side, or
 * play a part twice. What the first take lacks is put beside the blocks that it was heard next to.
 */
export function matchTakes(takes: readonly (readonly TakenBlock[])[]): TakenBlock[][] {
  if (takes.length === 1) return takes[0]!.map((block) => [block]);
  if (takes.some((blocks) => blocks.length > MAX_MATCHED_BLOCKS)) {
    throw new TapeError(`A take has more than the limit of ${grouped(MAX_MATCHED_BLOCKS)} blocks.`, { code: "limit" });
  }
  return takes.map(sketchTake).reduce((side: Sketched[][], take) => {
    const places: number[] = findPlaces(side, take);
    const added: Sketched[][][] = Array.from({ length: side.length + 1 }, () => []);
    let next: number = places.find((place) => place >= 0) ?? side.length;
    take.forEach((block, index) => {
      const place: number = places[index]!;
      if (place >= 0) side[place]!.push(block);
      else added[next]!.push([block]);
      if (place >= 0) next = place + 1;
    });
    return added.flatMap((blocks, place) => [...blocks, ...side.slice(place, place + 1)]);
  }, []);
}
