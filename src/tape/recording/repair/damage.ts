import { DATA_FLAG } from "../../rom-format.ts";
import type { ByteRange } from "../../tape.ts";
import { counted, grouped } from "../../text.ts";
import { BitWriter } from "../demodulate/bits.ts";
import { type Doubt, type Reading, SECOND } from "../demodulate/passage.ts";
import type { RecordingFault } from "../report.ts";
import { placeRuns, SLIPPED_BITS } from "./realign.ts";

/** All that could be read of a damaged block, and what went wrong where. */
export interface Damage {
  readonly data: Uint8Array;
  readonly faults: RecordingFault[];
  readonly unheard: ByteRange[];
}

const MOST_DOUBTS_SHOWN = 4;
/** The first bits after a break are often misread. */
const FRAYED_BITS = 2;

/** "1:23.456". */
export function exactClock(seconds: number): string {
  const ms = Math.round(seconds * 1000);
  return `${Math.floor(ms / 60_000)}:${((ms % 60_000) / 1000).toFixed(3).padStart(6, "0")}`;
}

export function lasting(seconds: number): string {
  return seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
}

/** Lays out a damaged reading's runs, with zeros for what was lost between them. */
export function assessDamage(
  reading: Reading,
  announced: number | undefined,
  isHeader: boolean,
  culprit?: Doubt,
): Damage {
  const { runs, timing } = reading;
  const bits = new BitWriter();
  const faults: RecordingFault[] = [];
  const add = (kind: RecordingFault["kind"], start: number, end: number, bit: number, what: string): void => {
    const [time, byte] = [start / SECOND, bit >> 3];
    const message = `${what} at ${exactClock(time)}, in byte ${grouped(byte)}`;
    faults.push({ kind, time, duration: (end - start) / SECOND, byte, message });
  };

  const unheard: [number, number][] = [];
  const distrust = (fromBit: number, toBit: number): void => {
    const [from, to] = [Math.max(0, fromBit) >> 3, (toBit + 7) >> 3];
    const last = unheard.at(-1);
    if (last && from <= last[1] && from >= last[0]) last[1] = Math.max(last[1], to);
    else unheard.push([from, to]);
  };

  const { lost, inStep } = placeRuns(reading, announced);
  const firstBits = runs.map((run, index) => {
    const first = bits.count;
    bits.append(run);
    if (!inStep[index]) distrust(first, bits.count);
    const next = runs[index + 1];
    if (!next) return first;
    add(
      "dropout",
      run.end,
      next.start,
      bits.count,
      `the signal is lost for ${lasting((next.start - run.end) / SECOND)}`,
    );
    distrust(bits.count - 1, bits.count + lost[index]! + FRAYED_BITS);
    for (let i = 0; i < lost[index]!; i++) bits.push(0);
    return first;
  });
  const isCutOff = announced !== undefined && bits.count <= 8 * announced - SLIPPED_BITS;
  if (isCutOff) add("cut-off", reading.end, reading.end, bits.count, "the signal stops");
  const doubts = culprit ? [culprit] : faults.length > 0 ? [] : reading.doubts.slice(0, MOST_DOUBTS_SHOWN);
  for (const { time, run, bit } of doubts) {
    add("doubtful-bit", time, time + 2 * timing.one, firstBits[run]! + bit, "a bit is in doubt");
    distrust(firstBits[run]! + bit, firstBits[run]! + bit + 1);
  }

  const length = isCutOff ? bits.count >> 3 : (bits.count + 4) >> 3;
  const hasStrays = announced !== undefined && length > announced && length <= announced + 3;
  const data = bits.take().bytes.slice(0, hasStrays ? announced : length);
  // Only a block that a header has announced is read without its start, so its flag is known.
  if (runs[0]!.count < 8 && announced !== undefined && !isHeader) data[0] = DATA_FLAG;
  if (faults.length === 0) {
    const [time, duration] = [reading.pilotEnd / SECOND, (reading.end - reading.pilotEnd) / SECOND];
    const message = `its checksum is wrong, though none of its ${counted(data.length, "byte")} is unclear`;
    faults.push({ kind: "checksum", time, duration, byte: 0, message });
  }
  return {
    data,
    faults: faults.sort((a, b) => a.time - b.time),
    unheard: unheard
      .map(([from, to]): ByteRange => [from, Math.min(to, data.length)])
      .filter(([from, to]) => from < to)
      .sort((a, b) => a[0] - b[0]),
  };
}
