import { HEADER_BLOCK_LENGTH, HEADER_FLAG, parseHeader } from "../../rom-format.ts";
import type { Header } from "../../tape.ts";
import { clock, grouped } from "../../text.ts";
import type { Heard, Lane } from "../demodulate/lane.ts";
import { type Doubt, isRomBlock, near, type Reading, SECOND, soundBytes, speedOf } from "../demodulate/passage.ts";
import type { BlockReport, RecordingRepair } from "../report.ts";
import { type Contents, firstRun } from "../to-blocks.ts";
import { assessDamage, exactClock } from "./damage.ts";
import { repairDoubtfulBit } from "./doubtful-bit.ts";
import { repairFromCopy } from "./two-copies.ts";

/** What one reading amounts to. */
export interface BlockHealth extends Omit<BlockReport, "block"> {
  readonly contents: Contents;
  /** The header that it is, or that it follows. */
  readonly header: Header | undefined;
  readonly isHeader: boolean;
  /** Whether its checksum is right though several of its bits may well be wrong. */
  readonly lucky: boolean;
}

/** A block, and the length that it ought to have. */
interface Expected {
  readonly reading: Reading;
  readonly lane: Lane;
  readonly header?: Header;
  readonly length: number | undefined;
}

const MOST_COPIES_TRIED = 6;
/** With this many wrong bits to be expected, a right checksum is as likely to be luck as not. */
const LUCKY_RISK = 4;

/** Assesses each reading of a recording, with the help of its header and of any other copy of it. */
export function assessBlocks(heard: readonly Heard<Reading>[]): Map<Reading, BlockHealth> {
  const assessed = new Map<Reading, BlockHealth>();
  // Headers come first: each may itself need a repair, and its data cannot be assessed without it.
  const headers = heard
    .filter(({ passage }) => looksLikeHeader(passage))
    .map(({ passage, lane }): Expected => ({ reading: passage, lane, length: HEADER_BLOCK_LENGTH }));
  for (const block of headers) {
    const assessment = examine(block, headers);
    const header = parseHeader(assessment.repair?.bytes ?? assessment.contents.data);
    assessed.set(block.reading, { ...assessment, header, isHeader: true });
  }
  const others = heard.flatMap(({ passage, lane }, index): Expected[] => {
    if (assessed.has(passage)) return [];
    const before = index > 0 ? assessed.get(heard[index - 1]!.passage) : undefined;
    const trusted = before?.health === "good" || before?.repair ? before.header : undefined;
    return [{ reading: passage, lane, length: trusted && trusted.length + 2, header: before?.header }];
  });
  for (const block of others) {
    assessed.set(block.reading, { ...examine(block, others), header: block.header, isHeader: false });
  }
  return assessed;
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

function examine(block: Expected, others: readonly Expected[]): Omit<BlockHealth, "header" | "isHeader"> {
  const { reading, length } = block;
  const sound = soundBytes(reading, length);
  const asHeard = {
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
  const { data, faults } = assessDamage(reading, length, byDoubt?.doubt);
  // A second copy is the better witness.
  const repair = repairFromCopies(block, others) ?? (byDoubt && doubtRepair(byDoubt.doubt, byDoubt.bytes));
  // With no header and nothing amiss to be heard, it may be for a loader that keeps no checksum.
  if (!repair && length === undefined && faults[0]!.kind === "checksum") return { ...asHeard, health: "unchecked" };
  return { ...asHeard, health: "damaged", contents: { data, usedBits: 8 }, faults, ...(repair && { repair }) };
}

function doubtRepair({ time, bit }: Doubt, bytes: Uint8Array): RecordingRepair {
  const message = `reading the doubtful bit at ${exactClock(time / SECOND)}, in byte ${grouped(bit >> 3)}, the other way`;
  return { method: "doubtful-bit", bytes, message };
}

function repairFromCopies({ reading, length }: Expected, others: readonly Expected[]): RecordingRepair | undefined {
  const duration = ({ end, pilotEnd, timing }: Reading): number => (end - pilotEnd) / timing.pilot;
  const distance = (other: Expected): number => Math.abs(other.reading.start - reading.start);
  const copies = others
    .filter((other) => other.reading !== reading && isRomBlock(other.reading))
    .filter((other) =>
      length && other.length ? length === other.length : near(duration(other.reading), duration(reading), 0.05),
    )
    .sort((a, b) => distance(a) - distance(b));
  for (const copy of copies.slice(0, MOST_COPIES_TRIED)) {
    const bytes = repairFromCopy(reading, copy.reading, length ?? copy.length);
    const message = `piecing it together with the copy at ${clock(copy.reading.start / SECOND)}`;
    if (bytes) return { method: "two-copies", bytes, message };
  }
  return undefined;
}
