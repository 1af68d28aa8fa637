import { type Block, bitCount, type DataBlock, type SymbolsBlock, type Timing } from "./blocks.ts";
import { bodyTStates } from "./duration.ts";
import { MAX_BLOCKS } from "./limits.ts";
import { romCanLoad, xorOf } from "./rom-format.ts";
import { FLOW_KINDS, routeOf } from "./route.ts";
import { isSampled, MOST_DECODED_PULSES, sampledRecords } from "./sampled.ts";
import type { BareRecord, TapePoint, TapeRecord } from "./tape.ts";

/** Equal pulses in a row, which may come from several blocks or several passes of a loop, and where they begin. */
interface Run extends TapePoint {
  readonly length: number;
  readonly count: number;
  readonly end: TapePoint;
  /** How many blocks had been played before it began. */
  readonly step: number;
}

/** A pilot and its sync take a few runs. A block with more is a recording, or a protection scheme's noise. */
const MOST_LEAD_RUNS: number = 20;
const LONGEST_SYNC: number = 1024;
/** These may come between a pilot and its bits. */
const TRANSPARENT: readonly Block["kind"][] = ["group", "group-end", "level", "text", ...FLOW_KINDS];
const LEAPS: readonly Block["kind"][] = ["jump", "call", "return"];
const SHORTEST_TONE: number = 16;

function runsOf(block: Block, index: number, step: number): Run[] {
  const pairs: [length: number, count: number][] = [];
  if (block.kind === "pulses" && block.lengths.length <= MOST_LEAD_RUNS) {
    for (const [i, length] of block.lengths.entries()) pairs.push([length, block.repeats?.[i] ?? 1]);
  } else if (block.kind === "symbols" && block.pilot.length <= MOST_LEAD_RUNS) {
    for (const { symbol, repeats } of block.pilot) {
      const pulses: readonly number[] = block.pilotSymbols[symbol]?.pulses ?? [];
      if (pulses.every((length) => length === pulses[0])) pairs.push([pulses[0] ?? 0, repeats * pulses.length]);
      else if (repeats * pulses.length > LONGEST_SYNC) return [];
      else for (let i = 0; i < repeats; i++) for (const length of pulses) pairs.push([length, 1]);
    }
  }
  let elapsed: number = 0;
  return pairs.flatMap(([length, count]) => {
    const end: TapePoint = { block: index, elapsed: elapsed + length * count };
    const run: Run = { length, count, block: index, elapsed, end, step };
    elapsed = end.elapsed;
    return length * count > 0 ? [run] : [];
  });
}

function withRuns(lead: readonly Run[], runs: readonly Run[]): Run[] {
  const joined: Run[] = lead.slice(-MOST_LEAD_RUNS);
  for (const run of runs) {
    const last: Run | undefined = joined.at(-1);
    if (last?.length !== run.length) joined.push(run);
    else joined[joined.length - 1] = { ...last, count: last.count + run.count, end: run.end };
  }
  return joined;
}

/** The bits of a block of symbols, if it spells them as the ROM does: two equal pulses each. */
export function plainBits(block: SymbolsBlock): Pick<DataBlock, "data" | "usedBits" | "timing"> | undefined {
  const plain: boolean = block.symbols.every(
    ({ start, pulses }) =>
      start !== "same" &&
      start === block.symbols[0]!.start &&
      pulses.length === 2 &&
      pulses[0] === pulses[1] &&
      pulses[0] !== 0,
  );
  if (!plain || block.symbols.length !== 2) return undefined;
  const [zero, one] = block.symbols.map((symbol) => symbol.pulses[0]!) as [number, number];
  const timing: Timing = { pilot: 0, pilotCount: 0, sync: [], zero, one };
  return { data: block.data, usedBits: block.count % 8 || 8, timing };
}

function wholeBlockRecord(block: DataBlock, index: number): BareRecord {
  const { data, timing, usedBits, missing = 0 } = block;
  const pilotEnd: TapePoint = { block: index, elapsed: timing.pilot * timing.pilotCount };
  return { data, timing, usedBits, missing, block: index, start: { block: index, elapsed: 0 }, pilotEnd };
}

/** A record whose pilot and sync are spelt apart from its bits, as `lead`. */
function joinedRecord(
  block: DataBlock | SymbolsBlock,
  index: number,
  lead: readonly Run[],
  pilotOf: (tone: Run) => Pick<TapeRecord, "start" | "pilotEnd">,
): BareRecord | undefined {
  const bits = block.kind === "data" ? block : plainBits(block);
  const toneAt: number = lead.reduce((best, run, i) => (run.count >= lead[best]!.count ? i : best), 0);
  const tone: Run | undefined = lead[toneAt];
  if (!bits || !tone || tone.count < SHORTEST_TONE || bitCount(bits) === 0) return undefined;
  const afterTone: Run[] = lead.slice(toneAt + 1);
  if (afterTone.reduce((total, run) => total + run.count, 0) > LONGEST_SYNC) return undefined;
  const sync: number[] = afterTone.flatMap((run) => new Array<number>(run.count).fill(run.length));
  const last: Run = lead.at(-1)!;
  const leadInBlock: number = last.end.block === index ? last.end.elapsed : 0;
  return {
    data: bits.data,
    usedBits: bits.usedBits,
    timing: { ...bits.timing, pilot: tone.length, pilotCount: tone.count, sync },
    missing: block.missing ?? 0,
    block: index,
    ...pilotOf(tone),
    end: { block: index, elapsed: leadInBlock + bodyTStates(bits) },
  };
}

/** Whether bits follow with no break, so that a loader would hear this block and the next as one. */
function runsOn(block: Block, next: Block | undefined): boolean {
  return block.kind === "data" && block.pauseMs === 0 && next?.kind === "data" && next.timing.pilotCount === 0;
}

function judged(record: BareRecord, isWhole: boolean): TapeRecord {
  // A last byte with no bits is not played; one with some is no byte to the ROM.
  const dropped = record.usedBits === 0 ? { data: record.data.subarray(0, -1), usedBits: 8 } : {};
  const { data, usedBits, timing } = { ...record, ...dropped };
  const standard: boolean = isWhole && usedBits === 8 && data.length > 0 && romCanLoad(timing);
  const checksumOk: boolean = data.length > 1 && record.missing === 0 && xorOf(data) === 0;
  return { ...record, ...dropped, standard, checksumOk };
}

/** Finds every run of bytes that has a pilot, each once, in the order that they first play. Unplayed ones come last. */
export function findRecords(blocks: readonly Block[]): TapeRecord[] {
  const { reached, unreached } = routeOf(blocks);
  const order: readonly number[] = unreached.length > 0 ? [...reached, ...unreached] : reached;
  const records: TapeRecord[] = [];
  const budget: { pulses: number } = { pulses: MOST_DECODED_PULSES };
  const isDone: Uint8Array = new Uint8Array(blocks.length);
  let lead: Run[] = [];
  let lastLeap: number = -1;

  // A pilot that a jump or a call parts from its bits may serve several records, so a player that is in it cannot
  // tell which comes next. Such a record starts at the leap that leads to its pilot, and is only ever heard as pulses.
  const pilotOf = ({ block, elapsed, end, step }: Run): Pick<TapeRecord, "start" | "pilotEnd"> => {
    if (lastLeap < step) return { start: { block, elapsed }, pilotEnd: end };
    const before: number | undefined = order[step - 1];
    const isLedTo: boolean = before !== undefined && LEAPS.includes(blocks[before]!.kind);
    const start: TapePoint = { block: isLedTo ? before! : block, elapsed: 0 };
    return { start, pilotEnd: start };
  };

  for (const [step, index] of order.entries()) {
    const block: Block = blocks[index]!;
    if (LEAPS.includes(block.kind)) lastLeap = step;
    if (block.kind === "data" || (block.kind === "symbols" && block.count > 0)) {
      if (!isDone[index]) {
        const hasPilot: boolean = block.kind === "data" && block.timing.pilotCount > 0 && block.timing.pilot > 0;
        const record: BareRecord | undefined =
          block.kind === "data" && hasPilot
            ? wholeBlockRecord(block, index)
            : joinedRecord(block, index, withRuns(lead, runsOf(block, index, step)), pilotOf);
        if (record && (record.data.length > 0 || record.missing > 0)) {
          records.push(judged(record, !runsOn(block, blocks[index + 1])));
        }
      }
      isDone[index] = 1;
      lead = [];
      continue;
    }
    if (!isDone[index] && isSampled(block)) {
      let end: number = index;
      while (end < blocks.length && !isDone[end] && isSampled(blocks[end]!)) isDone[end++] = 1;
      for (const record of sampledRecords(blocks.slice(index, end), index, budget)) records.push(judged(record, true));
    }
    const runs: Run[] = runsOf(block, index, step);
    if (runs.length > 0) lead = withRuns(lead, runs);
    else if (!TRANSPARENT.includes(block.kind)) lead = [];
  }
  return records;
}

/**
 * The indexes of the records that some blocks hold. A block that is given twice has its records twice, unless that
 * would pass the limit of blocks.
 */
export function recordsAlong(records: readonly TapeRecord[], order: readonly number[]): number[] {
  const byBlock: Map<number, number[]> = new Map();
  records.forEach(({ block }, index) => {
    if (!byBlock.get(block)?.push(index)) byBlock.set(block, [index]);
  });
  const along: number[] = [];
  for (const block of order) {
    for (const index of byBlock.get(block) ?? []) along.push(index);
    if (along.length > Math.max(MAX_BLOCKS, records.length)) return [...records.keys()];
  }
  return along;
}
