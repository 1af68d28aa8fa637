import { type Block, type DataBlock, T_STATES_PER_MS, type Timing } from "../blocks.ts";
import { romCanLoad, romTiming, STANDARD_PAUSE_MS } from "../rom-format.ts";
import {
  announcedBy,
  type Burst,
  isRomBlock,
  isRomShaped,
  near,
  type Passage,
  type Reading,
  SECOND,
  soundBytes,
  speedOf,
} from "./passage.ts";

export type Contents = Pick<DataBlock, "data" | "usedBits">;

export interface BlockOptions {
  /** The time at which the signal ends. */
  readonly end: number;
  /** Whether it came from a cassette: blocks then carry their time, and the deck's error of speed is taken out. */
  readonly recorded: boolean;
  /** Asked once for each reading, with the index that its block will have. */
  contents(reading: Reading, block: number): Contents;
}

/** The most that a TZX block can hold. */
const LONGEST_PAUSE_MS = 0xffff;
/** A deck that is nearer than this to the true speed is left alone. */
const SPEED_ERROR = 0.015;
/** A block that differs from its tape's headers by more than this was meant to. */
const DELIBERATE_SPEED = 0.07;

/** The bits of a reading's first run, less any strays after a ROM block that is whole without them. */
export function firstRun(reading: Reading, announced?: number): Contents {
  const sound = isRomBlock(reading) && soundBytes(reading, announced);
  const { bytes, count } = reading.runs[0]!;
  return sound ? { data: sound, usedBits: 8 } : { data: bytes, usedBits: count & 7 || 8 };
}

/** Whole T-states, at the speed that the tape was meant to run. */
export function rounded(timing: Timing, speed: number = 1): Timing {
  const scale = (length: number): number => Math.round(length * speed);
  const { pilot, pilotCount, sync, zero, one } = timing;
  return { pilot: scale(pilot), pilotCount, sync: sync.map(scale), zero: scale(zero), one: scale(one) };
}

/** Makes blocks that play as these passages did, with the silences between them. */
export function toBlocks(passages: readonly Passage[], options: BlockOptions): Block[] {
  const blocks: Block[] = [];
  /** The deck's speed, by the last header. */
  let deck: number | undefined;
  let announced = false;
  let afterPause = true;
  passages.forEach((passage, index) => {
    const next = passages[index + 1];
    const origin = options.recorded ? { seconds: passage.start / SECOND } : {};
    const speed = options.recorded && deck && !near(deck, 1, SPEED_ERROR) ? deck : 1;
    const silence = Math.max(0, (next?.start ?? options.end) - passage.end) * speed;
    let pauseMs = Math.min(LONGEST_PAUSE_MS, Math.round(silence / T_STATES_PER_MS));
    if (passage.kind === "burst") {
      blocks.push({
        kind: "pulses",
        lengths: atSpeed(passage, speed),
        ...(afterPause && { level: passage.level }),
        ...origin,
      });
      if (pauseMs > 0) blocks.push({ kind: "pause", tstates: pauseMs * T_STATES_PER_MS });
    } else {
      const contents = options.contents(passage, blocks.length);
      const isHeader = isRomBlock(passage) && announcedBy(contents.data) !== undefined;
      if (isHeader) deck = speedOf(passage.timing.pilot);
      const timing = asSaved(passage, contents, isHeader || announced, deck) ?? asMeasured(passage, speed, afterPause);
      // A last block gets the usual pause, so that more can be added after it.
      if (!next) pauseMs = STANDARD_PAUSE_MS;
      blocks.push({ kind: "data", ...contents, timing, pauseMs, ...origin });
      announced = isHeader;
    }
    afterPause = pauseMs > 0;
  });
  return blocks;
}

function atSpeed({ lengths }: Burst, speed: number): Uint32Array {
  return speed === 1 ? lengths : lengths.map((length) => Math.round(length * speed));
}

/** The ROM's own timing, if that is what this was before the cassette had its way. */
function asSaved(reading: Reading, { data }: Contents, partOfFile: boolean, deck?: number): Timing | undefined {
  const { pilot, pilotCount } = reading.timing;
  const rom = romTiming(data[0] ?? 0xff);
  if (!isRomShaped(reading.timing)) return undefined;
  if (partOfFile) return rom;
  if (!romCanLoad({ ...rom, pilotCount }) || (deck && !near(speedOf(pilot), deck, DELIBERATE_SPEED))) return undefined;
  // A loader of its own may need the time that a longer pilot gives it.
  return pilotCount > 1.2 * rom.pilotCount ? { ...rom, pilotCount } : rom;
}

function asMeasured({ timing, level }: Reading, speed: number, afterPause: boolean): Timing {
  // After a pause the first pulse is low. One more keeps the polarity, which some loaders mind.
  return { ...rounded(timing, speed), pilotCount: timing.pilotCount + (afterPause ? level : 0) };
}
