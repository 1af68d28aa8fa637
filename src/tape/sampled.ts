import type { Block } from "./blocks.ts";
import { TapePlayer } from "./player.ts";
import { findRecords, type PulseRecord } from "./recording/index.ts";
import { xorOf } from "./rom-format.ts";
import type { BareRecord, TapePoint } from "./tape.ts";

/** Fewer lengths than this cannot spell a pilot and some bytes. */
const FEWEST_LENGTHS: number = 24;
const SURE_PILOT: number = 256;
/** Some five hours of recording. Tones can spell far more pulses than a file has bytes, so there has to be a bound. */
export const MOST_DECODED_PULSES: number = 2 ** 25;

/** Whether a block gives pulses without saying what bytes they stand for. */
export function isSampled({ kind }: Block): boolean {
  return kind === "samples" || kind === "csw" || kind === "pulses" || kind === "level";
}

function lengthsIn(block: Block): number {
  return "lengths" in block ? block.lengths.length : "data" in block ? block.data.length : 0;
}

/** Decodes the bytes in a run of sampled blocks, the first of which has the index `first`. */
export function sampledRecords(blocks: readonly Block[], first: number, budget: { pulses: number }): BareRecord[] {
  if (blocks.reduce((total, block) => total + lengthsIn(block), 0) < FEWEST_LENGTHS) return [];
  const player: TapePlayer = new TapePlayer({ blocks });
  const starts: number[] = [];
  let pulses: Float64Array = new Float64Array(4096);
  let count: number = 0;
  let level: number = -1;
  let now: number = 0;
  for (let length = player.next(); length > 0 && budget.pulses-- > 0; length = player.next()) {
    while (starts.length <= player.block) starts.push(now);
    if (player.level !== level && count++ === pulses.length) {
      const full: Float64Array = pulses;
      pulses = new Float64Array(2 * full.length);
      pulses.set(full);
    }
    pulses[count - 1]! += length;
    level = player.level;
    now += length;
  }

  let block: number = 0;
  /** Times are asked for in rising order. */
  const pointAt = (time: number): TapePoint => {
    while (block + 1 < Math.min(starts.length, blocks.length) && starts[block + 1]! < time) block++;
    return { block: first + block, elapsed: time - starts[block]! };
  };
  // A signal in some other scheme has stretches that look like a short pilot and bits by chance.
  const found: PulseRecord[] = findRecords(pulses.subarray(0, count)).filter(
    ({ timing, data }) => timing.pilotCount >= SURE_PILOT || xorOf(data) === 0,
  );
  return found.map(({ data, usedBits, timing, ...times }) => {
    const [start, pilotEnd, end] = [pointAt(times.start), pointAt(times.pilotEnd), pointAt(times.end)];
    return { data, usedBits, timing, missing: 0, block: end.block, start, pilotEnd, end };
  });
}
