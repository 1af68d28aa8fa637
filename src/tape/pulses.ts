// How each kind of sound block turns into pulses. Every function plays one pulse: it sets the level in the position,
// moves the position on, and returns the length. A length of 0 means that no time has passed, and to ask again.

import {
  type Block,
  bitCount,
  bitsPerCode,
  type CswBlock,
  type DataBlock,
  type Level,
  type PulsesBlock,
  type SamplesBlock,
  type SymbolsBlock,
  T_STATES_PER_MS,
  TAPE_CLOCK_HZ,
  type TapeSymbol,
} from "./blocks.ts";
import { pausePulse, recordingPause, silence } from "./pauses.ts";
import {
  enterStage,
  moveOn,
  opposite,
  STAGE_BODY,
  STAGE_CLOSING,
  STAGE_DONE,
  STAGE_PILOT,
  STAGE_START,
  STAGE_SYNC,
  STAGE_TAIL,
  type TapePosition,
} from "./position.ts";

function pulse(at: TapePosition, length: number): number {
  if (length > 0) {
    at.level = at.nextLevel;
    at.open = true;
  }
  at.nextLevel = opposite(at.nextLevel);
  return length;
}

function bitAt(data: Uint8Array, index: number): Level {
  return ((data[index >>> 3]! >> (7 - (index & 7))) & 1) as Level;
}

function dataPulse(block: DataBlock, at: TapePosition): number {
  const { timing } = block;
  switch (at.stage) {
    case STAGE_BODY: {
      const bit: number = at.index >>> 1;
      if (bit >= bitCount(block)) return moveOn(at, STAGE_CLOSING);
      at.index++;
      return pulse(at, bitAt(block.data, bit) ? timing.one : timing.zero);
    }
    case STAGE_PILOT:
      return at.index++ < timing.pilotCount ? pulse(at, timing.pilot) : moveOn(at, STAGE_SYNC);
    case STAGE_SYNC:
      return at.index < timing.sync.length ? pulse(at, timing.sync[at.index++]!) : moveOn(at, STAGE_BODY);
    case STAGE_START:
      return moveOn(at, STAGE_PILOT);
    default:
      return pausePulse(at, block.pauseMs * T_STATES_PER_MS);
  }
}

function barePulse(block: PulsesBlock, at: TapePosition): number {
  if (at.stage === STAGE_START) {
    at.nextLevel = block.level ?? at.nextLevel;
    return moveOn(at, STAGE_BODY);
  }
  if (at.index >= block.lengths.length) return moveOn(at, STAGE_DONE);
  const length: number = block.lengths[at.index]!;
  const repeats: number = block.repeats ? block.repeats[at.index]! : 1;
  if (length === 0 || repeats === 0) {
    at.index++;
    return repeats & 1 ? pulse(at, 0) : 0;
  }
  if (++at.repeat >= repeats) {
    at.index++;
    at.repeat = 0;
  }
  return pulse(at, length);
}

/** The code at a place in a block of symbols. */
export function codeAt(block: SymbolsBlock, index: number): number {
  const width: number = bitsPerCode(block.symbols.length);
  let code: number = 0;
  for (let bit = index * width; bit < (index + 1) * width; bit++) code = (code << 1) | bitAt(block.data, bit);
  return code;
}

/** One pulse of a symbol. It leaves `part` at 0 when the symbol is over. A code with no symbol plays nothing. */
function symbolPulse(symbol: TapeSymbol | undefined, at: TapePosition): number {
  if (!symbol || symbol.pulses.length === 0) return 0;
  if (at.part === 0 && symbol.start !== "edge") {
    at.nextLevel = symbol.start === "same" ? opposite(at.nextLevel) : symbol.start === "high" ? 1 : 0;
  }
  const length: number = symbol.pulses[at.part] ?? 0;
  if (++at.part >= symbol.pulses.length) at.part = 0;
  return pulse(at, length);
}

function symbolsPulse(block: SymbolsBlock, at: TapePosition): number {
  switch (at.stage) {
    case STAGE_START:
      at.nextLevel = block.level ?? at.nextLevel;
      return moveOn(at, STAGE_PILOT);
    case STAGE_PILOT: {
      const run: SymbolsBlock["pilot"][number] | undefined = block.pilot[at.index];
      if (!run) return moveOn(at, STAGE_BODY);
      const length: number = run.repeats > 0 ? symbolPulse(block.pilotSymbols[run.symbol], at) : 0;
      if (at.part === 0 && ++at.repeat >= run.repeats) {
        at.index++;
        at.repeat = 0;
      }
      return length;
    }
    case STAGE_BODY: {
      if (at.index >= block.count) return moveOn(at, STAGE_TAIL);
      const length: number = symbolPulse(block.symbols[codeAt(block, at.index)], at);
      if (at.part === 0) at.index++;
      return length;
    }
    case STAGE_TAIL:
      enterStage(at, STAGE_CLOSING);
      return block.tail > 0 ? pulse(at, block.tail) : 0;
    default:
      return pausePulse(at, block.pauseMs * T_STATES_PER_MS);
  }
}

/** Keeps a stretch of equal samples short enough for any format's longest pulse. */
const LONGEST_RUN_SAMPLES: number = 16_384;

function samplesPulse(block: SamplesBlock, at: TapePosition): number {
  if (at.stage >= STAGE_CLOSING) return recordingPause(block, at);
  const first: number = at.index;
  const end: number = Math.min(bitCount(block), first + LONGEST_RUN_SAMPLES);
  if (first >= end || block.sampleTStates === 0) return moveOn(at, STAGE_CLOSING);
  const level: Level = bitAt(block.data, first);
  do at.index++;
  while (at.index < end && bitAt(block.data, at.index) === level);
  at.nextLevel = level;
  return pulse(at, (at.index - first) * block.sampleTStates);
}

/** Here `index` is a byte offset, and `repeat` carries the fraction of a T-state, in units of 1 / sampleRate. */
export function cswPulse(block: CswBlock, at: TapePosition): number {
  const { data, sampleRate } = block;
  if (at.stage === STAGE_START) {
    at.nextLevel = block.level ?? at.nextLevel;
    return moveOn(at, STAGE_BODY);
  }
  if (at.stage >= STAGE_CLOSING) return recordingPause(block, at);
  let samples: number = data[at.index++] ?? 0;
  if (samples === 0) {
    if (at.index + 4 > data.length) return moveOn(at, STAGE_CLOSING);
    for (let shift = 0; shift < 32; shift += 8) samples += data[at.index++]! * 2 ** shift;
  }
  const scaled: number = samples * TAPE_CLOCK_HZ + at.repeat;
  const length: number = Math.floor(scaled / sampleRate);
  at.repeat = Math.max(0, scaled - length * sampleRate);
  return pulse(at, length);
}

/** The next pulse of any block, or undefined if it is of a kind that makes no sound. */
export function soundPulse(block: Block, at: TapePosition): number | undefined {
  switch (block.kind) {
    case "data":
      return dataPulse(block, at);
    case "pulses":
      return barePulse(block, at);
    case "symbols":
      return symbolsPulse(block, at);
    case "samples":
      return samplesPulse(block, at);
    case "csw":
      return cswPulse(block, at);
    case "pause":
      return silence(block, at);
    default:
      return undefined;
  }
}
