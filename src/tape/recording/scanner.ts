import type { Level, Timing } from "../blocks.ts";
import { BitReader, fitsCycles, guessCycles, romCycles } from "./bit-reader.ts";
import {
  announcedBy,
  GAP,
  isRomBlock,
  isRomPilot,
  isRomShaped,
  near,
  type Reading,
  SECOND,
  soundBytes,
} from "./passage.ts";
import { type Edges, findTone, type Tone } from "./tone.ts";

/** A reading, and the pulses that it accounts for. */
export interface Found {
  readonly reading: Reading;
  readonly first: number;
  readonly end: number;
}

export interface ScanOptions {
  /** The level of pulse 0. */
  readonly level: Level;
  /** Whether the signal may have dropouts, so that a break in a ROM block need not be its end. */
  readonly worn: boolean;
  /** The length that the header before these pulses gave. */
  readonly announced: number | undefined;
}

export const LONGEST_DROPOUT: number = 5 * SECOND;
const LONGEST_PILOT_BREAK = SECOND;
const FEWEST_ROM_BITS = 16;
/** Fewer than this in an unknown scheme may be chance, and are better left as pulses. */
const FEWEST_TURBO_BITS = 64;
const MAX_RUNS = 1000;

/** Finds every pilot tone that is followed by sync pulses and bits. */
export function scan(edges: Edges, options: ScanOptions): Found[] {
  const found: Found[] = [];
  let { announced } = options;
  let previous: Tone | undefined;
  /** Where the pilot began, if the breaks in it were dropouts. */
  let pilotStart = 0;
  for (let tone = findTone(edges, 0); tone; ) {
    const resumes =
      previous &&
      near(tone.pulse, previous.pulse, 0.06) &&
      edges[tone.first]! - edges[previous.end]! < LONGEST_PILOT_BREAK;
    if (!resumes) pilotStart = tone.first;
    const bits = readBits(edges, tone, options.worn, announced);
    previous = bits ? undefined : tone;
    if (bits) {
      const { runs, doubts, risk, end } = bits;
      const timing = measure(edges, tone, bits);
      const first = options.worn && isRomBlock({ timing, runs }) ? pilotStart : tone.first;
      const reading: Reading = {
        kind: "reading",
        start: edges[first]!,
        pilotEnd: edges[tone.end]!,
        end: runs.at(-1)!.end,
        level: ((options.level + first) & 1) as Level,
        timing: { ...timing, pilotCount: timing.pilotCount + pulsesBetween(edges, first, tone) },
        runs,
        doubts,
        risk,
      };
      found.push({ reading, first, end });
      announced = announcedBy(soundBytes(reading));
    }
    tone = findTone(edges, bits?.end ?? tone.end);
  }
  return found;
}

/** How many pulses of the tone would fill the time from pulse `first` to its start. */
function pulsesBetween(edges: Edges, first: number, tone: Tone): number {
  return Math.round((edges[tone.first]! - edges[first]!) / tone.pulse);
}

function measure(edges: Edges, tone: Tone, bits: BitReader): Timing {
  const pilotCount = tone.end - tone.first;
  return {
    pilot: (edges[tone.end]! - edges[tone.first]!) / pilotCount,
    pilotCount,
    sync: [edges[tone.end + 1]! - edges[tone.end]!, edges[tone.end + 2]! - edges[tone.end + 1]!],
    zero: bits.pulse(0),
    one: bits.pulse(1),
  };
}

function readBits(edges: Edges, tone: Tone, worn: boolean, announced: number | undefined): BitReader | undefined {
  if (tone.end + 4 >= edges.length) return undefined;
  return readRomBits(edges, tone, worn, announced) ?? readTurboBits(edges, tone);
}

function readRomBits(edges: Edges, tone: Tone, worn: boolean, announced: number | undefined): BitReader | undefined {
  if (!isRomPilot(tone.pulse)) return undefined;
  const cycles = romCycles(tone);
  const bits = new BitReader(edges, tone, cycles, false);
  const hasSync = edges[tone.end + 2]! - edges[tone.end]! < 0.6 * cycles.one;
  if (hasSync && fitsCycles(edges, bits.end, cycles)) {
    bits.readRun(bits.end);
  } else if (worn && announced !== undefined) {
    // A header has promised this block, so it is worth looking for what is left of it.
    bits.runs.push({ start: edges[tone.end]!, end: edges[tone.end]!, bytes: new Uint8Array(), count: 0 });
  } else {
    return undefined;
  }

  const length = soundBytes(bits, announced)?.length;
  const fromSave = isRomBlock({ timing: measure(edges, tone, bits), runs: bits.runs });
  if (worn && fromSave && (length === undefined || length < (announced ?? 0))) {
    while (bits.runs.length < MAX_RUNS) {
      const next = bits.findResumption(bits.runs.at(-1)!.end + LONGEST_DROPOUT);
      if (next === undefined) break;
      bits.readRun(next);
    }
  }
  const enough = bits.runs.reduce((sum, run) => sum + run.count, 0) >= FEWEST_ROM_BITS;
  return enough && isRomShaped(measure(edges, tone, bits)) && (fromSave || length !== undefined) ? bits : undefined;
}

function readTurboBits(edges: Edges, tone: Tone): BitReader | undefined {
  const cycles = guessCycles(edges, tone.end + 2);
  if (!cycles || edges[tone.end + 2]! - edges[tone.end]! > GAP) return undefined;
  const bits = new BitReader(edges, tone, cycles, true);
  bits.readRun(bits.end);
  // A tone at the pitch of a bit is no pilot, but a row of equal bits in a block whose start we missed.
  const isPilot = !near(tone.pulse, bits.pulse(0), 0.05) && !near(tone.pulse, bits.pulse(1), 0.05);
  return isPilot && bits.runs[0]!.count >= FEWEST_TURBO_BITS ? bits : undefined;
}
