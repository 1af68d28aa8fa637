import type { Block, Level, Timing } from "../blocks.ts";
import { exactBursts } from "./demodulate/bursts.ts";
import { EdgeReader, type EdgeReaderOptions } from "./demodulate/edge-reader.ts";
import type { Passage } from "./demodulate/passage.ts";
import { firstRun, rounded, toBlocks } from "./to-blocks.ts";

/** Bytes found among pulses. Times are in T-states from the start of the first pulse. */
export interface PulseRecord {
  readonly data: Uint8Array;
  readonly usedBits: number;
  /** As measured. */
  readonly timing: Timing;
  readonly start: number;
  readonly pilotEnd: number;
  readonly end: number;
}

export interface PulseOptions {
  /** The level of the first pulse. Default: low. */
  readonly level?: Level;
  /** Gives nothing unless there are bytes among the pulses. BEEP and key clicks move MIC too. */
  readonly dataOnly?: boolean;
}

function read(pulses: ArrayLike<number>, level: Level, bursts: EdgeReaderOptions["bursts"]): [Passage[], number] {
  const passages: Passage[] = [];
  const reader = new EdgeReader({ level, worn: false, bursts, emit: (passage) => passages.push(passage) });
  let time = 0;
  reader.push(time);
  for (let i = 0; i < pulses.length; i++) {
    time += pulses[i]!;
    reader.push(time);
  }
  reader.finish();
  return [passages, time];
}

/** Every stretch of pilot, sync and bits, at any speed, among pulses that alternate in level. */
export function findRecords(pulses: ArrayLike<number>): PulseRecord[] {
  const [passages] = read(pulses, 0, () => []);
  return passages.flatMap((passage) => {
    if (passage.kind !== "reading") return [];
    const { start, pilotEnd, end } = passage;
    return { ...firstRun(passage), timing: rounded(passage.timing), start, pilotEnd, end: Math.round(end) };
  });
}

/** Blocks that play like these pulses: data blocks where there are bytes, and pulses and pauses elsewhere. */
export function decodePulses(pulses: ArrayLike<number>, options: PulseOptions = {}): Block[] {
  const [passages, end] = read(pulses, options.level ?? 0, exactBursts);
  if (options.dataOnly && !passages.some((passage) => passage.kind === "reading")) return [];
  return toBlocks(passages, { end, recorded: false, contents: (reading) => firstRun(reading) });
}
