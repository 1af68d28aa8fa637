import { counted, grouped } from "../../text.ts";
import { BitWriter } from "../demodulate/bits.ts";
import { type Doubt, type Reading, SECOND } from "../demodulate/passage.ts";
import type { RecordingFault } from "../report.ts";

/** All that could be read of a damaged block, and what went wrong where. */
export interface Damage {
  readonly data: Uint8Array;
  readonly faults: RecordingFault[];
}

const MOST_DOUBTS_SHOWN = 4;
/** A block that lacks fewer bits than this has lost them on the way, and was not cut off. */
const SLIPPED_BITS = 8;

/** "1:23.456". */
export function exactClock(seconds: number): string {
  const ms = Math.round(seconds * 1000);
  return `${Math.floor(ms / 60_000)}:${((ms % 60_000) / 1000).toFixed(3).padStart(6, "0")}`;
}

function lasting(seconds: number): string {
  return seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
}

/**
 * How many bits each break swallowed. Its length says roughly. If the header gives the block's length and that could
 * be so, they are made to add up to it, which puts all after the last break in its true place.
 */
function lostBits({ runs, timing }: Reading, announced: number | undefined): number[] {
  const read = runs.reduce((sum, run) => sum + run.count, 0);
  const breaks = runs.slice(1).map((run, i) => run.start - runs[i]!.end);
  const lost = breaks.reduce((sum, length) => sum + length, 0);
  const bitLength = runs.reduce((sum, run) => sum + run.end - run.start, 0) / read;
  const missing = 8 * (announced ?? Number.NaN) - read;
  const slack = SLIPPED_BITS * breaks.length;
  const possible =
    missing >= Math.max(0, lost / (2 * timing.one) - slack) && missing <= lost / (2 * timing.zero) + slack;
  // Failing that, a block at least has whole bytes.
  const total = possible ? missing : 8 * Math.ceil((read + lost / bitLength - 4) / 8) - read;
  let before = 0;
  return breaks.map((length) => {
    const share = (time: number): number => Math.round((Math.max(0, total) * time) / lost);
    before += length;
    return share(before) - share(before - length);
  });
}

/** Lays out a damaged reading's runs, with zeros for what was lost between them. */
export function assessDamage(reading: Reading, announced: number | undefined, culprit?: Doubt): Damage {
  const { runs, timing } = reading;
  const bits = new BitWriter();
  const faults: RecordingFault[] = [];
  const add = (kind: RecordingFault["kind"], start: number, end: number, bit: number, what: string): void => {
    const [time, byte] = [start / SECOND, bit >> 3];
    const message = `${what} at ${exactClock(time)}, in byte ${grouped(byte)}`;
    faults.push({ kind, time, duration: (end - start) / SECOND, byte, message });
  };

  const lost = lostBits(reading, announced);
  const firstBits = runs.map((run, index) => {
    const first = bits.count;
    bits.append(run);
    const next = runs[index + 1];
    if (!next) return first;
    add(
      "dropout",
      run.end,
      next.start,
      bits.count,
      `the signal is lost for ${lasting((next.start - run.end) / SECOND)}`,
    );
    for (let i = 0; i < lost[index]!; i++) bits.push(0);
    return first;
  });
  const isCutOff = announced !== undefined && bits.count <= 8 * announced - SLIPPED_BITS;
  if (isCutOff) add("cut-off", reading.end, reading.end, bits.count, "the signal stops");
  const doubts = culprit ? [culprit] : faults.length > 0 ? [] : reading.doubts.slice(0, MOST_DOUBTS_SHOWN);
  for (const { time, run, bit } of doubts) {
    add("doubtful-bit", time, time + 2 * timing.one, firstBits[run]! + bit, "a bit is in doubt");
  }

  const length = isCutOff ? bits.count >> 3 : (bits.count + 4) >> 3;
  const hasStrays = announced !== undefined && length > announced && length <= announced + 3;
  const data = bits.take().bytes.slice(0, hasStrays ? announced : length);
  if (faults.length === 0) {
    const [time, duration] = [reading.pilotEnd / SECOND, (reading.end - reading.pilotEnd) / SECOND];
    const message = `its checksum is wrong, though none of its ${counted(data.length, "byte")} is unclear`;
    faults.push({ kind: "checksum", time, duration, byte: 0, message });
  }
  return { data, faults: faults.sort((a, b) => a.time - b.time) };
}
