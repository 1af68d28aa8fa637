import { BitWriter } from "../demodulate/bits.ts";
import { bitsRead, type Reading, type Run } from "../demodulate/passage.ts";

/** Where the runs of a broken reading belong. */
export interface Placing {
  /** How many bits each break swallowed. */
  readonly lost: readonly number[];
  /** For each run, whether we know where its bytes begin. */
  readonly inStep: readonly boolean[];
}

/** A run's whole bytes, had it begun this many bits before the start of one. */
interface Framing {
  readonly skip: number;
  readonly bytes: Uint8Array;
  /** The longest chain of BASIC lines among them: where the first begins, and where the last would end. */
  readonly lines: { readonly count: number; readonly start: number; readonly end: number };
}

/** A block that lacks fewer bits than this has lost them on the way, and was not cut off. */
export const SLIPPED_BITS: number = 8;
const ENTER: number = 0x0d;
const LAST_LINE: number = 9999;
const LONGEST_LINE: number = 8192;
/** One line's number and length can be chance. A second where the first says it will be is not. */
const SURE_LINES: number = 2;
/** As a natural logarithm: how much likelier one framing's bytes must be than any other's. */
const SURE_ODDS: number = 10;

/** `firstLine` is where a line may begin though no ENTER comes before it. */
function findLines(bytes: Uint8Array, firstLine?: number): Framing["lines"] {
  const numberAt = (at: number): number => 256 * bytes[at]! + bytes[at + 1]!;
  // From the back, so that each line adds itself to the chain that follows it.
  const chains: Map<number, Framing["lines"]> = new Map();
  let best: Framing["lines"] = { count: 0, start: 0, end: 0 };
  for (let start = bytes.length - 4; start > 0; start--) {
    const length: number = bytes[start + 2]! + 256 * bytes[start + 3]!;
    const end: number = start + 4 + length;
    if (bytes[start - 1] !== ENTER && start !== firstLine) continue;
    if (numberAt(start) > LAST_LINE || length < 2 || length > LONGEST_LINE || (bytes[end - 1] ?? ENTER) !== ENTER)
      continue;
    const rest: Framing["lines"] | undefined = numberAt(end) > numberAt(start) ? chains.get(end) : undefined;
    const chain: Framing["lines"] = { count: 1 + (rest?.count ?? 0), start, end: rest?.end ?? end };
    chains.set(start, chain);
    if (chain.count >= best.count) best = chain;
  }
  return best;
}

function framed(run: Run, skip: number, firstLine?: number): Framing {
  const bits: BitWriter = new BitWriter();
  bits.append(run, skip);
  const { bytes } = bits.take(bits.count & ~7);
  return { skip, bytes, lines: findLines(bytes, firstLine) };
}

/** The one with the highest score, if it leads all the others by this much. */
function clearBest(
  framings: readonly Framing[],
  score: (framing: Framing) => number,
  lead: number,
): Framing | undefined {
  const [best, second] = framings
    .map((framing) => ({ framing, score: score(framing) }))
    .sort((a, b) => b.score - a.score);
  return best!.score - second!.score >= lead ? best!.framing : undefined;
}

/** Where each run's bytes begin: by its BASIC lines, or else by how like the block's known bytes they then are. */
function findFramings(runs: readonly Run[]): (Framing | undefined)[] {
  const choices: Framing[][] = runs.map((run) => Array.from({ length: 8 }, (_, skip) => framed(run, skip)));
  // The block's first line follows its flag.
  const known = choices.map((framings, index) =>
    index === 0 ? framed(runs[0]!, 0, 1) : clearBest(framings, ({ lines }) => Math.max(lines.count, SURE_LINES - 1), 1),
  );
  const counts: Float64Array = new Float64Array(256).fill(2);
  for (const framing of known) for (const byte of framing?.bytes ?? []) counts[byte]!++;
  const logs: Float64Array = counts.map(Math.log);
  const likeness = ({ bytes }: Framing, length: number): number =>
    bytes.subarray(0, length).reduce((sum, byte) => sum + logs[byte]!, 0);
  // Chance alone spreads the scores of a long run further apart.
  return known.map((framing, index) => {
    const { length } = choices[index]![7]!.bytes;
    return framing ?? clearBest(choices[index]!, (each) => likeness(each, length), SURE_ODDS + 2 * Math.sqrt(length));
  });
}

/** The bits between two runs, if a line that begins in one ends in the other, where its length says. */
function bitsWithinLine(run: Run, before: Framing | undefined, after: Framing | undefined): number | undefined {
  if (!before?.lines.count || !after?.lines.count || before.lines.count + after.lines.count <= SURE_LINES)
    return undefined;
  return before.skip + 8 * (before.lines.end - after.lines.start) - run.count - after.skip;
}

/**
 * How many bits each break swallowed. Its length says roughly, and the bytes on either side often say exactly. If the
 * header gives the block's length and that could be so, they are made to add up to it.
 */
export function placeRuns(reading: Reading, announced: number | undefined): Placing {
  const { runs, timing } = reading;
  if (runs.length === 1) return { lost: [], inStep: [true] };
  const framings: (Framing | undefined)[] = findFramings(runs);
  const read: number = bitsRead(reading);
  const bitLength: number = runs.reduce((sum, run) => sum + run.end - run.start, 0) / read;
  const breaks = runs.slice(1).map((run, i) => {
    const time: number = run.start - runs[i]!.end;
    // A break that takes the sync pulses takes some of the pilot tone too, and nothing says how much.
    const least: number = i === 0 && runs[0]!.count === 0 ? 0 : time / (2 * timing.one) - SLIPPED_BITS;
    const most: number = time / (2 * timing.zero) + SLIPPED_BITS;
    const inLine: number = bitsWithinLine(runs[i]!, framings[i], framings[i + 1]) ?? -1;
    const exact: number | undefined = inLine >= Math.max(0, least) && inLine <= most ? inLine : undefined;
    return { likely: Math.max(1, time / bitLength), least, most, exact };
  });
  const total = (of: (each: (typeof breaks)[number]) => number): number =>
    breaks.reduce((sum, each) => sum + of(each), 0);
  const missing: number = 8 * (announced ?? Number.NaN) - read;
  const reachesEnd: boolean =
    missing >=
      Math.max(
        0,
        total(({ least }) => least),
      ) && missing <= total(({ most }) => most);

  let unsureTime: number = total(({ exact, likely }) => (exact === undefined ? likely : 0));
  // Failing the header's length, a block at least has whole bytes.
  const all: number = reachesEnd
    ? missing
    : 8 * Math.round((read + total(({ exact, likely }) => exact ?? likely)) / 8) - read;
  let unsureBits: number = all - total(({ exact }) => exact ?? 0);
  let position: number = 0;
  const lost: number[] = breaks.map(({ exact, likely }, i) => {
    position += runs[i]!.count;
    let bits: number = exact ?? Math.max(0, Math.round((unsureBits * likely) / unsureTime));
    if (exact === undefined) {
      const skip: number | undefined = framings[i + 1]?.skip;
      if (skip !== undefined) bits += 4 - ((position + bits + skip + 4) % 8);
      if (bits < 0) bits += 8;
      unsureBits -= bits;
      unsureTime -= likely;
    }
    position += bits;
    return bits;
  });
  return { lost, inStep: framings.map((framing, i) => framing !== undefined || (reachesEnd && i === runs.length - 1)) };
}
