import type { Level, Timing } from "../../blocks.ts";
import { HEADER_BLOCK_LENGTH, HEADER_FLAG } from "../../rom-format.ts";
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

const LONGEST_PILOT_BREAK = SECOND;
/** The pulses that will do for the end of a pilot, when the rest of it came before a dropout. */
const SHORTEST_PILOT_END = 16;
const FEWEST_ROM_BITS = 16;
/** Fewer than this in an unknown scheme may be chance, and are better left as pulses. */
const FEWEST_TURBO_BITS = 64;
/** Cycles that stray further than this part of the way from a 0 to a 1 may be of more lengths than two. */
const MOST_SCATTER = 0.1;
const MOST_RISK_PER_BIT = 0.002;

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
    if (options.worn) tone = endOfPilot(edges, tone);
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

function leadsToRomBits(edges: Edges, tone: Tone): boolean {
  const cycles = romCycles(tone);
  return edges[tone.end + 2]! - edges[tone.end]! < 0.6 * cycles.one && fitsCycles(edges, tone.end + 2, cycles);
}

/** A dropout late in a ROM's pilot leaves too little after it to be found as a tone. This finds that, or gives the tone. */
function endOfPilot(edges: Edges, tone: Tone): Tone {
  if (!isRomPilot(tone.pulse) || leadsToRomBits(edges, tone)) return tone;
  const latest = edges[tone.end]! + LONGEST_PILOT_BREAK;
  let last = tone.end;
  while (last < edges.length && edges[last]! < latest) last++;
  const soon = edges.subarray(0, last);
  let rest = findTone(soon, tone.end, SHORTEST_PILOT_END);
  while (rest && !near(rest.pulse, tone.pulse, 0.06)) rest = findTone(soon, rest.end, SHORTEST_PILOT_END);
  return rest && leadsToRomBits(edges, rest) && !readTurboBits(edges, tone) ? rest : tone;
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
  if (!leadsToRomBits(edges, tone)) {
    return worn && announced !== undefined ? readWithoutStart(edges, tone) : undefined;
  }
  const bits = new BitReader(edges, tone, cycles, false);
  bits.readRun(bits.end);
  const sound = soundBytes(bits, announced);
  const fromSave = isRomBlock({ timing: measure(edges, tone, bits), runs: bits.runs });
  if (
    worn &&
    fromSave &&
    (!sound || sound.length < (sound[0] === HEADER_FLAG ? HEADER_BLOCK_LENGTH : (announced ?? 0)))
  )
    bits.readPastDropouts();
  if (bits.count < FEWEST_ROM_BITS || !isRomShaped(measure(edges, tone, bits))) return undefined;
  if (fromSave && (announced ?? announcedBy(sound)) !== undefined) return bits;
  // With no header to vouch for it, a signal that is often doubtful is more likely another scheme than a worn one.
  return (fromSave || sound) && bits.risk < 1 + MOST_RISK_PER_BIT * bits.count ? bits : undefined;
}

/** What is left of a block that a header promised, and whose sync pulses are lost. */
function readWithoutStart(edges: Edges, tone: Tone): BitReader | undefined {
  // Only the sync tells which level a bit begins with, so both are tried.
  const [even, odd] = [tone, { ...tone, end: tone.end - 1 }].map((shifted) => {
    const bits = new BitReader(edges, shifted, romCycles(tone), false);
    bits.runs.push({ start: edges[tone.end]!, end: edges[tone.end]!, bytes: new Uint8Array(), count: 0 });
    bits.readPastDropouts();
    return bits;
  }) as [BitReader, BitReader];
  const worth = (bits: BitReader): number => bits.count - 16 * bits.risk;
  const best = worth(odd) > worth(even) ? odd : even;
  return best.count >= FEWEST_TURBO_BITS && isRomShaped(measure(edges, tone, best)) ? best : undefined;
}

function readTurboBits(edges: Edges, tone: Tone): BitReader | undefined {
  const cycles = guessCycles(edges, tone.end + 2);
  if (!cycles || 2 * tone.pulse < cycles.zero || edges[tone.end + 2]! - edges[tone.end]! > GAP) return undefined;
  const bits = new BitReader(edges, tone, cycles, true);
  bits.readRun(bits.end);
  // A tone at the pitch of a bit is no pilot, but a row of equal bits in a block whose start we missed.
  const isPilot = !near(tone.pulse, bits.pulse(0), 0.05) && !near(tone.pulse, bits.pulse(1), 0.05);
  const hasTwoLengths = bits.scatter < MOST_SCATTER ** 2 * bits.count;
  return isPilot && hasTwoLengths && bits.count >= FEWEST_TURBO_BITS ? bits : undefined;
}
