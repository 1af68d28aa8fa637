import { HEADER_BLOCK_LENGTH, HEADER_FLAG, parseHeader } from "../rom-format.ts";
import type { Header } from "../tape.ts";
import { clock, grouped } from "../text.ts";
import type { Heard } from "./choose.ts";
import { assessDamage, exactClock } from "./damage.ts";
import { isRomBlock, near, type Reading, SECOND, soundBytes, speedOf } from "./passage.ts";
import type { BlockReport, RecordingRepair } from "./recording.ts";
import { repairFromCopy } from "./repair-copies.ts";
import { repairDoubtfulBit } from "./repair-doubt.ts";
import { type Contents, firstRun } from "./to-blocks.ts";

/** What one reading amounts to. */
export interface Verdict extends Omit<BlockReport, "block"> {
  readonly contents: Contents;
  /** The header that it is, or that it follows. */
  readonly header: Header | undefined;
  readonly isHeader: boolean;
  /** Whether its checksum is right though several of its bits may well be wrong. */
  readonly lucky: boolean;
}

/** A ROM block, and the length that it ought to have. */
interface Expected {
  readonly reading: Reading;
  readonly length: number | undefined;
}

const MOST_COPIES_TRIED = 6;
/** With this many wrong bits to be expected, a right checksum is as likely to be luck as not. */
const LUCKY_RISK = 4;

/** Judges each reading of a recording, with the help of its header and of any other copy of it. */
export function judge(heard: readonly Heard<Reading>[]): Map<Reading, Verdict> {
  const readings = heard.map(({ passage }) => passage);
  // A header is needed before its data can be judged, and may itself need a repair.
  const headers = readings.filter(looksLikeHeader).map((reading) => ({ reading, length: HEADER_BLOCK_LENGTH }));
  const verdicts = new Map<Reading, Verdict>();
  const judgeAll = (blocks: readonly Expected[]): void => {
    for (const block of blocks) {
      const { lane } = heard[indexes.get(block.reading)!]!;
      const outcome = examine(block, blocks);
      const { start, end, timing, risk } = block.reading;
      const isHeader = blocks === headers;
      verdicts.set(block.reading, {
        start: start / SECOND,
        end: end / SECOND,
        channel: lane.channel,
        speed: speedOf(timing.pilot),
        ...outcome,
        header: isHeader
          ? parseHeader(outcome.repair?.bytes ?? outcome.contents.data)
          : headerBefore(block.reading)?.header,
        isHeader,
        lucky: outcome.health === "good" && risk > LUCKY_RISK,
      });
    }
  };
  const indexes = new Map(readings.map((reading, index) => [reading, index]));
  const headerBefore = (reading: Reading): Verdict | undefined => {
    const before = verdicts.get(readings[indexes.get(reading)! - 1]!);
    return before?.isHeader ? before : undefined;
  };
  judgeAll(headers);
  judgeAll(
    readings
      .filter((reading) => !verdicts.has(reading))
      .map((reading) => {
        const before = headerBefore(reading);
        const trusted = before?.health === "good" || before?.repair ? before.header : undefined;
        return { reading, length: trusted && trusted.length + 2 };
      }),
  );
  return verdicts;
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

function examine(
  block: Expected,
  others: readonly Expected[],
): Pick<Verdict, "health" | "contents" | "faults" | "repair"> {
  const { reading, length } = block;
  const sound = soundBytes(reading, length);
  // A block that stops short in the middle of a byte has the right checksum only by chance.
  const stopsShort = sound && sound.length < (length ?? 0) && !reading.clocked && (reading.runs[0]!.count & 7) > 1;
  if (!isRomBlock(reading) || (sound && !stopsShort)) {
    return { health: sound ? "good" : "unchecked", contents: firstRun(reading, length), faults: [] };
  }
  const byDoubt = repairDoubtfulBit(reading, length);
  const { data, faults } = assessDamage(reading, length, byDoubt?.doubt);
  // A second copy is the better witness.
  const repair: RecordingRepair | undefined =
    repairFromCopies(block, others) ??
    (byDoubt && {
      method: "doubtful-bit",
      bytes: byDoubt.bytes,
      message: `reading the doubtful bit at ${exactClock(byDoubt.doubt.time / SECOND)}, in byte ${grouped(byDoubt.doubt.bit >> 3)}, the other way`,
    });
  return { health: "damaged", contents: { data, usedBits: 8 }, faults, ...(repair && { repair }) };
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
