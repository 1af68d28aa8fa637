import {
  type Block,
  bitCount,
  type DataBlock,
  type SymbolsBlock,
  T_STATES_PER_MS,
  TAPE_CLOCK_HZ,
  type TapeSymbol,
  type Timing,
} from "./blocks.ts";
import { STAGE_CLOSING, startOfBlock, type TapePosition } from "./position.ts";
import { codeAt, cswPulse } from "./pulses.ts";
import { routeOf } from "./route.ts";
import type { Tape, TapePoint } from "./tape.ts";

const ONES_IN_BYTE: Uint8Array = new Uint8Array(256);
for (let byte = 1; byte < 256; byte++) ONES_IN_BYTE[byte] = ONES_IN_BYTE[byte >> 1]! + (byte & 1);

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

/** The pilot and the sync. */
export function leadTStates(timing: Timing): number {
  return timing.pilot * timing.pilotCount + sum(timing.sync);
}

/** The bits alone. */
export function bodyTStates(block: Pick<DataBlock, "data" | "usedBits" | "timing">): number {
  const { data, timing } = block;
  let ones: number = ONES_IN_BYTE[(data.at(-1) ?? 0) >> (8 - block.usedBits)]!;
  for (let i = 0; i < data.length - 1; i++) ones += ONES_IN_BYTE[data[i]!]!;
  return 2 * (ones * timing.one + (bitCount(block) - ones) * timing.zero);
}

function symbolsTStates(block: SymbolsBlock): number {
  const lengths = (symbols: readonly TapeSymbol[]): number[] => symbols.map((symbol) => sum(symbol.pulses));
  const pilot: number[] = lengths(block.pilotSymbols);
  const codes: number[] = lengths(block.symbols);
  let total: number = block.tail + sum(block.pilot.map((run) => run.repeats * (pilot[run.symbol] ?? 0)));
  // With one symbol the codes take no room in the file, so there may be billions.
  if (codes.length <= 1) return total + block.count * (codes[0] ?? 0);
  for (let i = 0; i < block.count; i++) total += codes[codeAt(block, i)] ?? 0;
  return total;
}

/** How long a block plays, with its pause. */
export function blockTStates(block: Block): number {
  const pause: number = "pauseMs" in block ? block.pauseMs * T_STATES_PER_MS : 0;
  switch (block.kind) {
    case "data":
      return leadTStates(block.timing) + bodyTStates(block) + pause;
    case "pulses":
      return block.lengths.reduce((total, length, i) => total + length * (block.repeats?.[i] ?? 1), 0);
    case "symbols":
      return symbolsTStates(block) + pause;
    case "samples":
      return bitCount(block) * block.sampleTStates + pause;
    case "csw": {
      const at: TapePosition = startOfBlock(0);
      while (at.stage < STAGE_CLOSING) at.elapsed += cswPulse(block, at);
      return at.elapsed + pause;
    }
    case "pause":
      return block.tstates;
    default:
      return 0;
  }
}

const blockStarts: WeakMap<readonly Block[], Float64Array> = new WeakMap();

/** When each block first plays, and last of all when the tape ends. One that never plays is at the end. */
function startsOf(blocks: readonly Block[]): Float64Array {
  const starts: Float64Array = new Float64Array(blocks.length + 1).fill(-1);
  const lengths: Float64Array = Float64Array.from(blocks, blockTStates);
  let now: number = 0;
  for (const index of routeOf(blocks).reached) {
    if (starts[index]! < 0) starts[index] = now;
    now += lengths[index]!;
  }
  return starts.map((start) => (start < 0 ? now : start));
}

/** The counter's reading when a point on the tape first plays, or with no point at its end. Loops count in full. */
export function tapeSeconds(tape: Pick<Tape, "blocks">, point?: TapePoint): number {
  const { blocks } = tape;
  if (!blockStarts.has(blocks)) blockStarts.set(blocks, startsOf(blocks));
  const starts: Float64Array = blockStarts.get(blocks)!;
  const inside: boolean = point !== undefined && point.block < blocks.length;
  return (point && inside ? starts[point.block]! + point.elapsed : starts[blocks.length]!) / TAPE_CLOCK_HZ;
}
