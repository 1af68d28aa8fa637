import { MOST_FRAMES, mixOf, type SampleSource } from "./audio/sample-source.ts";
import type { Work } from "./audio/work.ts";
import { near, type Reading, SECOND, type Span } from "./demodulate/passage.ts";
import { SampleWindow } from "./demodulate/sample-window.ts";
import { Slicer, type Slicing } from "./demodulate/slicer.ts";
import type { RecordingChannel } from "./report.ts";

/** Noise does not spell this many plain bits in a row. */
const BITS_OF_SIGNAL: number = 8;
/** A shorter break has no room for them. */
const SHORTEST_BREAK: number = 0.012 * SECOND;
/** Time for a slicer to find the signal's level, and for us to measure it. */
const LEAD_IN: number = 0.02 * SECOND;
/** Below this part of the power before it, a break is too faint for a clock to read through. */
const FAINT: number = 0.2;
/** With more wrong bits to be expected than this, the rest of the block is worth hearing again too. */
const MOST_RISK_PER_BREAK: number = 1;

function hasBits(edges: readonly number[], { zero, one }: Reading["timing"]): boolean {
  const inRow: [number, number] = [0, 0];
  return edges.slice(2).some((end, i) => {
    const [first, cycle] = [edges[i + 1]! - edges[i]!, end - edges[i]!];
    const isBit: boolean = near(2 * first, cycle, 0.3) && (near(cycle, 2 * zero, 0.25) || near(cycle, 2 * one, 0.15));
    inRow[i & 1] = isBit ? inRow[i & 1]! + 1 : 0;
    return inRow[i & 1] === BITS_OF_SIGNAL;
  });
}

/** Of the differences between neighbouring tenths of a millisecond, which leaves out hum and DC. */
function power(samples: Float32Array, rate: number): number {
  const step: number = Math.ceil(rate / 10_000);
  let sum: number = 0;
  for (let i = step; i < samples.length; i++) sum += (samples[i]! - samples[i - step]!) ** 2;
  return sum / samples.length;
}

function* isDead(sound: SampleSource, gap: Span, reading: Reading, ways: Ways): Work<boolean> {
  const frameAt = (time: number): number => Math.round((time / SECOND) * sound.rate);
  const first: number = frameAt(gap.start - LEAD_IN);
  const [leadIn, count] = [frameAt(gap.start) - first, frameAt(gap.end) - first];
  if (gap.end - gap.start < SHORTEST_BREAK || first < 0 || count > MOST_FRAMES) return false;
  const samples: Float32Array[] = yield* sound.read(first, count);
  const total = (from: number, to: number): number =>
    samples.reduce((sum, channel) => sum + power(channel.subarray(from, to), sound.rate), 0);
  if (total(leadIn, count) > FAINT * total(0, leadIn)) return false;
  return ways.channels.every((channel) => {
    const window: SampleWindow = new SampleWindow(sound.rate, first, count);
    const heard: number[][] = ways.slicings.map(() => []);
    const slicers: Slicer[] = ways.slicings.map(
      (slicing, i) => new Slicer(window, slicing, sound.bits, { push: (time) => heard[i]!.push(time), finish() {} }),
    );
    window.append(mixOf(samples, channel, new Float32Array(count)));
    for (const slicer of slicers) slicer.listen();
    window.close();
    for (const slicer of slicers) slicer.listen();
    return !heard.some((edges) =>
      hasBits(
        edges.filter((time) => time >= gap.start),
        reading.timing,
      ),
    );
  });
}

interface Ways {
  readonly channels: readonly RecordingChannel[];
  readonly slicings: readonly Slicing[];
}

/**
 * Whether all that is wrong with a reading is breaks in which no way of listening hears any bits. Trying them on the
 * breaks alone takes a moment, where hearing the whole block again in every way would take seconds.
 */
export function* hasOnlyDeadBreaks(sound: SampleSource, reading: Reading, ways: Ways): Work<boolean> {
  const { runs, risk } = reading;
  if (runs.length < 2 || risk > MOST_RISK_PER_BREAK * (runs.length - 1)) return false;
  for (const [i, run] of runs.slice(1).entries()) {
    if (!(yield* isDead(sound, { start: runs[i]!.end, end: run.start }, reading, ways))) return false;
  }
  return true;
}
