import { HEADER_BLOCK_LENGTH, HEADER_FLAG, parseHeader, xorOf } from "../../rom-format.ts";
import type { ByteRange, Header } from "../../tape.ts";
import { clock, grouped } from "../../text.ts";
import type { TakenBlock } from "../demodulate/lane.ts";
import {
  bitsRead,
  type Doubt,
  isRomBlock,
  near,
  type Reading,
  SECOND,
  soundBytes,
  speedOf,
} from "../demodulate/passage.ts";
import type { BlockReport, RecordingRepair } from "../report.ts";
import { type Contents, firstRun } from "../to-blocks.ts";
import { assessDamage, exactClock } from "./damage.ts";
import { repairDoubtfulBit } from "./doubtful-bit.ts";
import { fillBreaks, repairFromCopy } from "./two-copies.ts";

/** What one reading amounts to. */
export interface BlockHealth extends Omit<BlockReport, "block"> {
  readonly reading: Reading;
  readonly contents: Contents;
  readonly unheard: readonly ByteRange[];
  /** The header that it is, or that it follows. */
  readonly header: Header | undefined;
  readonly isHeader: boolean;
  /** Whether its checksum is right though several of its bits may well be wrong. */
  readonly lucky: boolean;
}

/** A block, and the length that it ought to have. */
interface Expected extends TakenBlock {
  /** Which block of the side it is a reading of. */
  readonly place: number;
  readonly isHeader: boolean;
  readonly header?: Header;
  readonly length: number | undefined;
}

const MOST_COPIES_TRIED = 6;
/** With this many wrong bits to be expected, a right checksum is as likely to be luck as not. */
const LUCKY_RISK = 4;

/**
 * Assesses a side's blocks, each of which has a reading from every take that heard it, with the help of its header and
 * of any other copy. Each block's readings come back with the best first.
 */
export function assessBlocks(side: readonly (readonly TakenBlock[])[]): BlockHealth[][] {
  const assessed: BlockHealth[][] = side.map(() => []);
  const assess = (blocks: readonly Expected[]): void => {
    for (const block of blocks) {
      const health = examine(block, blocks);
      const header = block.isHeader ? parseHeader(health.repair?.bytes ?? health.contents.data) : block.header;
      assessed[block.place]!.push({ ...health, header });
      assessed[block.place]!.sort(byWorth);
    }
  };
  // Headers come first: each may itself need a repair, and its data cannot be assessed without it.
  const isHeader = side.map((readings) => readings.some(({ reading }) => looksLikeHeader(reading)));
  assess(
    side.flatMap((readings, place) =>
      isHeader[place] ? readings.map((each) => ({ ...each, place, isHeader: true, length: HEADER_BLOCK_LENGTH })) : [],
    ),
  );
  assess(
    side.flatMap((readings, place): Expected[] => {
      if (isHeader[place]) return [];
      const before = assessed[place - 1]?.[0];
      const trusted = before?.health === "good" || before?.repair ? before.header : undefined;
      const length = trusted && trusted.length + 2;
      return readings.map((each) => ({ ...each, place, isHeader: false, length, header: before?.header }));
    }),
  );
  return assessed;
}

/** Heard whole, then repaired, then whichever has the most bytes. Between equals, the earlier take stays first. */
function byWorth(a: BlockHealth, b: BlockHealth): number {
  const grade = ({ health, lucky, repair, header, isHeader, contents }: BlockHealth): number => {
    const isShort = !isHeader && header !== undefined && contents.data.length < header.length + 2;
    return health === "good" && !isShort ? (lucky ? 2 : 3) : repair ? 1 : 0;
  };
  const bytes = ({ health, contents, reading }: BlockHealth): number =>
    health === "good" ? contents.data.length : bitsRead(reading) >> 3;
  return grade(b) - grade(a) || bytes(b) - bytes(a) || Math.round(4 * (a.reading.risk - b.reading.risk));
}

/** By its flag, and by lasting no longer than 19 bytes could. */
function looksLikeHeader(reading: Reading): boolean {
  const longest = 8 * (HEADER_BLOCK_LENGTH + 4) * 2 * reading.timing.one;
  const flag = reading.runs[0]!.bytes[0];
  return (
    isRomBlock(reading) &&
    flag === HEADER_FLAG &&
    reading.end - reading.pilotEnd < longest &&
    reading.runs[0]!.count >> 3 <= HEADER_BLOCK_LENGTH + 3
  );
}

function examine(block: Expected, others: readonly Expected[]): Omit<BlockHealth, "header"> {
  const { reading, length, take, isHeader } = block;
  const sound = soundBytes(reading, length);
  const asHeard = {
    reading,
    take,
    isHeader,
    unheard: [],
    start: reading.start / SECOND,
    end: reading.end / SECOND,
    channel: block.lane.channel,
    speed: speedOf(reading.timing.pilot),
    contents: firstRun(reading, length),
    faults: [],
    lucky: false,
  };
  // A block that stops short in the middle of a byte has the right checksum only by chance.
  const stopsShort = sound && sound.length < (length ?? 0) && !reading.clocked && (reading.runs[0]!.count & 7) > 1;
  if (sound && !stopsShort) return { ...asHeard, health: "good", lucky: reading.risk > LUCKY_RISK };
  if (!isRomBlock(reading)) return { ...asHeard, health: "unchecked" };

  const byDoubt = repairDoubtfulBit(reading, length);
  const { data, faults, unheard } = assessDamage(reading, length, isHeader, byDoubt?.doubt);
  // A second copy is the better witness.
  const repair =
    repairFromCopies(block, others) ??
    (byDoubt && doubtRepair(byDoubt.doubt, byDoubt.bytes)) ??
    syncRepair(block, data);
  // With no header and nothing amiss to be heard, it may be for a loader that keeps no checksum.
  if (!repair && length === undefined && faults[0]!.kind === "checksum") return { ...asHeard, health: "unchecked" };
  return { ...asHeard, health: "damaged", contents: { data, usedBits: 8 }, faults, unheard, ...(repair && { repair }) };
}

function doubtRepair({ time, bit }: Doubt, bytes: Uint8Array): RecordingRepair {
  const message = `reading the doubtful bit at ${exactClock(time / SECOND)}, in byte ${grouped(bit >> 3)}, the other way`;
  return { method: "doubtful-bit", bytes, message };
}

/** If a dropout took the sync pulses and no more than the flag, the checksum still vouches for all the rest. */
function syncRepair({ reading, length }: Expected, data: Uint8Array): RecordingRepair | undefined {
  const [first, rest, ...others] = reading.runs;
  const isWhole = first!.count < 8 && rest && others.length === 0 && rest.count >= 8 * (data.length - 1);
  if (!isWhole || data.length !== length || xorOf(data) !== 0) return undefined;
  return { method: "lost-sync", bytes: data, message: "counting its bytes back from its end" };
}

function repairFromCopies(block: Expected, others: readonly Expected[]): RecordingRepair | undefined {
  const { reading, length } = block;
  const duration = ({ end, pilotEnd, timing }: Reading): number => (end - pilotEnd) / timing.pilot;
  const distance = (other: Expected): number => Math.abs(other.place - block.place);
  const where = (copy: Expected): string =>
    `at ${clock(copy.reading.start / SECOND)}${copy.take === block.take ? "" : ` in take ${copy.take + 1}`}`;
  const copies = others
    .filter((other) => other.reading !== reading && isRomBlock(other.reading))
    .filter(
      (other) =>
        distance(other) === 0 ||
        (length && other.length ? length === other.length : near(duration(other.reading), duration(reading), 0.05)),
    )
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MOST_COPIES_TRIED);
  for (const copy of copies) {
    const bytes = repairFromCopy(reading, copy.reading, length ?? copy.length);
    if (bytes) return { method: "two-copies", bytes, message: `piecing it together with the copy ${where(copy)}` };
  }
  // No one copy is enough, but the other takes of this very block may be between them.
  const takes = copies.filter((copy) => distance(copy) === 0);
  if (takes.length < 2) return undefined;
  const filled = takes.slice(0, -1).reduce((sofar, copy) => fillBreaks(sofar, copy.reading), reading);
  const bytes = repairFromCopy(filled, takes.at(-1)!.reading, length);
  const message = `piecing it together with the copies ${takes.map(where).join(" and ")}`;
  return bytes && { method: "two-copies", bytes, message };
}
