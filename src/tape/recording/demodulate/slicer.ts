import { SECOND } from "./passage.ts";
import type { Listener, SampleWindow } from "./sample-window.ts";

/** One way to turn samples into edges. The filter is one average less another; their extents are in T-states. */
export interface Slicing {
  readonly plus: readonly [from: number, to: number];
  readonly minus: readonly [from: number, to: number];
  /** How far past zero the filtered signal must swing, as a part of its local peak. */
  readonly hysteresis: number;
  /** Anything fainter than this part of the last few seconds' peak is taken for silence. */
  readonly squelch: number;
  /** So is anything fainter than this many steps of a sample's value. Averaging finds a signal in less than one. */
  readonly floor: number;
  /** 1 or a little less. Of two ways that hear the same pulses, the one that filters least has them truest. */
  readonly trust: number;
}

/** Takes off a little hiss. Less its average over 6 ms, the signal has no DC and little hum. */
export const WIDE: Slicing = {
  plus: [-120, 120],
  minus: [-10_500, 10_500],
  hysteresis: 0.22,
  squelch: 0.06,
  floor: 0.6,
  trust: 0.97,
};
/** Smooths nothing: for loaders made for CD players, whose pulses last only a sample or two. */
export const RAW: Slicing = { ...WIDE, plus: [0, 1], hysteresis: 0.12, floor: 4, trust: 1 };
/** Passes only the band of the ROM's signal: for hiss, loud hum, and a level that sags. */
export const NARROW: Slicing = {
  plus: [-300, 300],
  minus: [-1700, 1700],
  hysteresis: 0.14,
  squelch: 0,
  floor: 0.15,
  trust: 0.9,
};
/** Lifts the pitch of a 0 above that of a 1: for a deck so muffled that its zeros hardly move the signal. */
export const BRIGHT: Slicing = { ...NARROW, minus: [-700, 700], hysteresis: 0.07 };
/** Looks for steps and not levels: for a deck that has lost its bass, so that each pulse droops past zero. */
export const STEPS: Slicing = {
  plus: [0, 320],
  minus: [-320, 0],
  hysteresis: 0.5,
  squelch: 0,
  floor: 0.15,
  trust: 0.9,
};

const PEAK_MEMORY = 0.004 * SECOND;
const SQUELCH_MEMORY = 1.5 * SECOND;
/** The peaks are let down this often. Doing it at every sample would make each wait for the one before. */
const BATCH = 16;

/** Takes the times of edges, the first of which rises. */
export interface EdgeSink {
  push(time: number): void;
  finish(): void;
}

/** Finds the edges in a window's samples with a Schmitt trigger. */
export class Slicer implements Listener {
  private readonly extents: readonly [number, number, number, number];
  /** 1 while the signal is high, and -1 while it is low. */
  private sign: number = -1;
  private previous: number = 0;
  private peak: number = 0;
  private loudest: number = 0;

  /** `bits` is the size of the recording's samples. */
  constructor(
    private readonly window: SampleWindow,
    private readonly slicing: Slicing,
    private readonly bits: number,
    private readonly reader: EdgeSink,
  ) {
    const inSamples = ([from, to]: readonly [number, number]): [number, number] => {
      const width = Math.max(1, Math.round((to - from) / window.tstatesPerSample));
      const first = Math.round((from / (to - from)) * width);
      return [first, first + width];
    };
    this.extents = [...inSamples(slicing.plus), ...inSamples(slicing.minus)];
  }

  listen(): void {
    const { window, reader } = this;
    const floor = this.slicing.floor * 2 ** (1 - Math.min(24, this.bits));
    const { sums, to } = window;
    const { hysteresis, squelch } = this.slicing;
    const [plusFrom, plusTo, minusFrom, minusTo] = this.extents;
    const plusScale = 1 / (plusTo - plusFrom);
    const minusScale = 1 / (minusTo - minusFrom);
    const peakDecay = 1 / (1 + (BATCH * window.tstatesPerSample) / PEAK_MEMORY);
    const squelchDecay = 1 / (1 + (BATCH * window.tstatesPerSample) / SQUELCH_MEMORY);
    let { sign, previous, peak, loudest } = this;
    for (let i = window.from; i < to; ) {
      peak *= peakDecay;
      loudest = Math.max(peak, loudest * squelchDecay);
      const least = Math.max(floor, squelch * loudest);
      for (const end = Math.min(to, i + BATCH); i < end; i++) {
        const value =
          (sums[i + plusTo]! - sums[i + plusFrom]!) * plusScale -
          (sums[i + minusTo]! - sums[i + minusFrom]!) * minusScale;
        const height = sign * value;
        if (height > peak) {
          peak = height;
        } else if (height < -least && height < -hysteresis * peak) {
          // The edge lies between two samples, where the line that joins them meets the threshold.
          const past = (height + Math.max(least, hysteresis * peak)) / (height - sign * previous);
          reader.push(window.timeOf(past > 0 && past < 1 ? i - past : i - 1));
          sign = -sign;
        }
        previous = value;
      }
    }
    Object.assign(this, { sign, previous, peak, loudest });
  }

  finish(): void {
    this.reader.finish();
  }
}
