import { type Block, type DataBlock, T_STATES_PER_MS, type Timing } from "../blocks.ts";
import { DATA_FLAG, HEADER_FLAG, romCanLoad, romTiming, STANDARD_PAUSE_MS } from "../rom-format.ts";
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
} from "./demodulate/passage.ts";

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
export function toBlocks(pieces: readonly Passage[], options: BlockOptions): Block[] {
  const passages = joinBursts(pieces);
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
      // A header with a pilot of another length was not saved by the ROM, and may be fast on purpose.
      const { pilot, pilotCount } = passage.timing;
      if (isHeader) deck = near(pilotCount, romTiming(HEADER_FLAG).pilotCount, 0.2) ? speedOf(pilot) : undefined;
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

/** A long signal is read a part at a time. This makes it one again. */
function joinBursts(passages: readonly Passage[]): Passage[] {
  const groups: Passage[][] = [];
  passages.forEach((passage, index) => {
    const before = passages[index - 1];
    if (passage.kind === "burst" && before?.kind === "burst" && before.end === passage.start)
      groups.at(-1)!.push(passage);
    else groups.push([passage]);
  });
  return groups.map((group): Passage => {
    if (group.length === 1) return group[0]!;
    const parts = group as Burst[];
    const lengths = new Uint32Array(parts.reduce((sum, part) => sum + part.lengths.length, 0));
    let at = 0;
    for (const part of parts) {
      lengths.set(part.lengths, at);
      at += part.lengths.length;
    }
    return { ...parts[0]!, end: parts.at(-1)!.end, lengths };
  });
}

function atSpeed({ lengths }: Burst, speed: number): Uint32Array {
  return speed === 1 ? lengths : lengths.map((length) => Math.round(length * speed));
}

/** The ROM's own timing, if that is what this was before the cassette had its way. */
function asSaved(reading: Reading, { data }: Contents, partOfFile: boolean, deck?: number): Timing | undefined {
  const { pilot, pilotCount } = reading.timing;
  const rom = romTiming(data[0] ?? DATA_FLAG);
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
