import { type Block, bitCount, type DataBlock, type SymbolsBlock, type Timing } from "./blocks.ts";
import { bodyTStates } from "./duration.ts";
import { romCanLoad, xorOf } from "./rom-format.ts";
import { isSampled, MOST_DECODED_PULSES, sampledRecords } from "./sampled.ts";
import type { TapePoint, TapeRecord } from "./tape.ts";

export type BareRecord = Omit<TapeRecord, "standard" | "checksumOk">;

/** Equal pulses in a row, and where they begin. */
interface Run extends TapePoint {
  readonly length: number;
  readonly count: number;
}

/** A pilot and its sync take a few runs. A block with more is a recording, or a protection scheme's noise. */
const MOST_LEAD_RUNS: number = 20;
const LONGEST_SYNC: number = 1024;
/** These may come between a pilot and its bits. A jump or a loop may not: nobody could skip to such a record's end. */
const TRANSPARENT: readonly Block["kind"][] = ["group", "group-end", "level", "text"];
const SHORTEST_TONE: number = 16;

function runsOf(block: Block, index: number): Run[] {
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
    const run: Run = { length, count, block: index, elapsed };
    elapsed += length * count;
    return length * count > 0 ? [run] : [];
  });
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
function joinedRecord(block: DataBlock | SymbolsBlock, index: number, lead: readonly Run[]): BareRecord | undefined {
  const bits = block.kind === "data" ? block : plainBits(block);
  const toneAt: number = lead.reduce((best, run, i) => (run.count >= lead[best]!.count ? i : best), 0);
  const tone: Run | undefined = lead[toneAt];
  if (!bits || !tone || tone.count < SHORTEST_TONE || bitCount(bits) === 0) return undefined;
  const afterTone: Run[] = lead.slice(toneAt + 1);
  if (afterTone.reduce((total, run) => total + run.count, 0) > LONGEST_SYNC) return undefined;
  const sync: number[] = afterTone.flatMap((run) => new Array<number>(run.count).fill(run.length));
  const last: Run = lead.at(-1)!;
  const leadInBlock: number = last.block === index ? last.elapsed + last.length * last.count : 0;
  return {
    data: bits.data,
    usedBits: bits.usedBits,
    timing: { ...bits.timing, pilot: tone.length, pilotCount: tone.count, sync },
    missing: block.missing ?? 0,
    block: index,
    start: { block: tone.block, elapsed: tone.elapsed },
    pilotEnd: { block: tone.block, elapsed: tone.elapsed + tone.length * tone.count },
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

/** Finds every run of bytes that has a pilot, in the order of the blocks. */
export function findRecords(blocks: readonly Block[]): TapeRecord[] {
  const records: TapeRecord[] = [];
  const budget: { pulses: number } = { pulses: MOST_DECODED_PULSES };
  let lead: Run[] = [];
  let decodedTo: number = 0;
  for (let index = 0; index < blocks.length; index++) {
    const block: Block = blocks[index]!;
    if (block.kind === "data" || (block.kind === "symbols" && block.count > 0)) {
      const hasPilot: boolean = block.kind === "data" && block.timing.pilotCount > 0 && block.timing.pilot > 0;
      const record: BareRecord | undefined =
        block.kind === "data" && hasPilot
          ? wholeBlockRecord(block, index)
          : joinedRecord(block, index, [...lead, ...runsOf(block, index)]);
      if (record && (record.data.length > 0 || record.missing > 0)) {
        records.push(judged(record, !runsOn(block, blocks[index + 1])));
      }
      lead = [];
      continue;
    }
    if (index >= decodedTo && isSampled(block)) {
      for (decodedTo = index; decodedTo < blocks.length && isSampled(blocks[decodedTo]!); ) decodedTo++;
      for (const record of sampledRecords(blocks.slice(index, decodedTo), index, budget))
        records.push(judged(record, true));
    }
    const runs: Run[] = runsOf(block, index);
    if (runs.length > 0) lead = [...lead.slice(-MOST_LEAD_RUNS), ...runs];
    else if (!TRANSPARENT.includes(block.kind)) lead = [];
  }
  return records;
}
