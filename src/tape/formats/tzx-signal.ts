// Writing signals that TZX has no single block for, such as PZX's long pulses and stated levels.

import {
  type CswBlock,
  type Level,
  type PauseBlock,
  type PulsesBlock,
  type SamplesBlock,
  type SymbolsBlock,
  T_STATES_PER_MS,
  TAPE_CLOCK_HZ,
  type TapeSymbol,
} from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { MAX_BLOCKS, MAX_IMAGE_BYTES, tooLargeAs } from "../limits.ts";
import { TapePlayer } from "../player.ts";
import { plainBits } from "../records.ts";
import { CSW_PLAIN, countPulses } from "./csw.ts";
import { SYMBOL_STARTS, TZX } from "./tzx-layout.ts";

export const LONGEST_WORD: number = 0xffff;
const LONGEST_SEQUENCE: number = 255;
/** Few emulators play CSW blocks, so they are kept for pulses that would take thousands of parts. */
const LONGEST_IN_PARTS: number = 30 * TAPE_CLOCK_HZ;
const HIGHEST_CSW_RATE: number = 0xff_ffff;

/** A TZX file in the making, which counts its blocks. */
export class TzxBlocks extends ByteWriter {
  count: number = 0;

  begin(id: number): this {
    if (++this.count > MAX_BLOCKS || this.length > MAX_IMAGE_BYTES) throw tooLargeAs("TZX");
    return this.uint(id, 1);
  }
}

function writeLevel(out: TzxBlocks, level: Level | undefined): void {
  if (level !== undefined) out.begin(TZX.level).sized([level], 4);
}

export function writePause(out: TzxBlocks, ms: number): void {
  for (; ms > 0; ms -= LONGEST_WORD) out.begin(TZX.pause).uint(Math.min(ms, LONGEST_WORD), 2);
}

/** Writes runs of equal pulses as tones, and the pulses between them as sequences. */
export function writePulses(out: TzxBlocks, runs: Iterable<readonly [length: number, count: number]>): void {
  let sequence: number[] = [];
  const flush = (): void => {
    if (sequence.length > 0) out.begin(TZX.pulses).uint(sequence.length, 1).words(sequence);
    sequence = [];
  };
  const add = (length: number): void => {
    if (sequence.push(length) === LONGEST_SEQUENCE) flush();
  };
  for (const [length, count] of runs) {
    if (count > 1 && length <= LONGEST_WORD) {
      flush();
      for (let left = count; left > 0; left -= LONGEST_WORD)
        out.begin(TZX.tone).words([length, Math.min(left, LONGEST_WORD)]);
      continue;
    }
    if (length * count > LONGEST_IN_PARTS) {
      flush();
      const data: ByteWriter = new ByteWriter();
      for (let i = 0; i < count; i++) data.uint(0, 1).uint(length, 4);
      writeCsw(out, { kind: "csw", sampleRate: TAPE_CLOCK_HZ, data: data.finish(), pauseMs: 0 });
      // A CSW block leaves out the edge after its last pulse.
      add(0);
      continue;
    }
    for (let i = 0; i < count; i++) {
      // A pulse too long for 16 bits goes in parts, with a pulse of no length to undo each edge between them.
      let left: number = length;
      for (; left > LONGEST_WORD; left -= LONGEST_WORD) {
        add(LONGEST_WORD);
        add(0);
      }
      add(left);
    }
  }
  flush();
}

function* runsOf(block: PulsesBlock): Iterable<[number, number]> {
  for (const [i, length] of block.lengths.entries()) yield [length, block.repeats?.[i] ?? 1];
}

/** Writes a block pulse by pulse: the last resort. */
function writePlayed(out: TzxBlocks, block: SymbolsBlock | CswBlock): void {
  const player: TapePlayer = new TapePlayer({ blocks: [{ ...block, pauseMs: 0 }] });
  function* runs(): Iterable<[number, number]> {
    let expected: number = block.level ?? 0;
    for (let length = player.next(); player.block === 0; length = player.next()) {
      if (player.level !== expected) yield [0, 1];
      yield [length, 1];
      expected = player.level ^ 1;
    }
  }
  writePulses(out, runs());
  writePause(out, Math.round(block.pauseMs));
}

function writeSilence(out: TzxBlocks, { tstates, level }: PauseBlock): void {
  const ms: number = tstates / T_STATES_PER_MS;
  if (level === undefined) writePause(out, Math.ceil(ms));
  else if (tstates > 0) {
    // TZX's own pause is whole milliseconds, and low.
    writeLevel(out, level);
    if (Number.isInteger(ms) && level === 0) writePause(out, ms);
    else writePulses(out, [[tstates, 1]]);
  }
}

function writeCsw(out: TzxBlocks, { data, sampleRate, pauseMs }: CswBlock): void {
  const body: ByteWriter = new ByteWriter().uint(pauseMs, 2).uint(sampleRate, 3).uint(CSW_PLAIN, 1);
  out.begin(TZX.csw).sized(body.uint(countPulses(data), 4).bytes(data).finish(), 4);
}

export function writeRecording(out: TzxBlocks, block: PulsesBlock | PauseBlock | SamplesBlock | CswBlock): void {
  if (block.kind === "pause") writeSilence(out, block);
  else if (block.kind === "samples") {
    out.begin(TZX.direct).words([block.sampleTStates, block.pauseMs]).uint(block.usedBits, 1).sized(block.data, 3);
  } else {
    writeLevel(out, block.level);
    if (block.kind === "pulses") writePulses(out, runsOf(block));
    else if (block.sampleRate > HIGHEST_CSW_RATE) writePlayed(out, block);
    else writeCsw(out, block);
  }
}

function writeGeneralized(out: TzxBlocks, block: SymbolsBlock): void {
  const longest = (symbols: readonly TapeSymbol[]): number =>
    Math.max(0, ...symbols.map(({ pulses }) => pulses.length));
  const body: ByteWriter = new ByteWriter().uint(block.pauseMs, 2);
  const table = (symbols: readonly TapeSymbol[]): void => {
    const width: number = longest(symbols);
    for (const { start, pulses } of symbols) {
      body.uint(SYMBOL_STARTS.indexOf(start), 1).words(Array.from({ length: width }, (_, i) => pulses[i] ?? 0));
    }
  };
  body.uint(block.pilot.length, 4).bytes([longest(block.pilotSymbols), block.pilotSymbols.length]);
  body.uint(block.count, 4).bytes([longest(block.symbols), block.symbols.length]);
  if (block.pilot.length > 0) table(block.pilotSymbols);
  for (const { symbol, repeats } of block.pilot) body.uint(symbol, 1).uint(repeats, 2);
  if (block.count > 0) table(block.symbols);
  out.begin(TZX.generalized).sized(body.bytes(block.data).finish(), 4);
}

export function writeSymbols(out: TzxBlocks, block: SymbolsBlock): void {
  writeLevel(out, block.level);
  // In TZX a pulse of no length ends its symbol, where in PZX it flips the level.
  if (block.symbols.some(({ pulses }) => pulses.includes(0))) {
    writePlayed(out, block);
    return;
  }
  const bits = block.pilot.length === 0 && block.symbols[0]?.start === "edge" ? plainBits(block) : undefined;
  const pauseMs: number = block.tail > 0 ? 0 : block.pauseMs;
  if (bits) {
    const { timing, usedBits, data } = bits;
    out.begin(TZX.pureData).words([timing.zero, timing.one]).uint(usedBits, 1).uint(pauseMs, 2).sized(data, 3);
  } else writeGeneralized(out, { ...block, pauseMs });
  if (block.tail > 0) writePulses(out, [[block.tail, 1]]);
  writePause(out, block.pauseMs - pauseMs);
}
