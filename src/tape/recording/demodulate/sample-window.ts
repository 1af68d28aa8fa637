import { SECOND } from "./passage.ts";

/** How far a listener may look ahead of, or back from, the sample that it has reached. */
const REACH_SECONDS = 0.02;

/** Takes its turn each time a window moves on. */
export interface Listener {
  listen(): void;
  finish(): void;
}

/**
 * The latest stretch of one channel, held as running sums: the average over any width then takes one subtraction,
 * and all our filters are made of such averages.
 */
export class SampleWindow {
  /** sums[i] is the total of all samples before sample `origin + i`. */
  readonly sums: Float64Array;
  readonly tstatesPerSample: number;
  readonly reach: number;
  origin: number;
  /** Listeners should now deal with the indexes from `from` up to `to`. */
  from: number;
  to: number;
  private length: number;

  constructor(sampleRate: number, firstSample: number, chunkSamples: number) {
    this.tstatesPerSample = SECOND / sampleRate;
    this.reach = Math.ceil(REACH_SECONDS * sampleRate);
    // It begins with silence behind it.
    this.length = 2 * this.reach;
    this.from = this.to = this.reach;
    this.origin = firstSample - this.length;
    this.sums = new Float64Array(this.length + Math.max(chunkSamples, 2 * this.reach) + 1);
  }

  append(samples: Float32Array): void {
    const { sums, reach } = this;
    const dropped = this.length - 2 * reach;
    // Starting again from 0 keeps the sums small, and so precise, however long the recording.
    const base = sums[dropped]!;
    for (let i = 0; i <= 2 * reach; i++) sums[i] = sums[dropped + i]! - base;
    let sum = sums[2 * reach]!;
    for (let i = 0, at = 2 * reach + 1; i < samples.length; i++, at++) {
      sum += samples[i]!;
      sums[at] = sum;
    }
    this.origin += dropped;
    this.length = 2 * reach + samples.length;
    this.to = this.length - reach;
  }

  /** Holds the last sample for long enough that listeners get past the end. */
  close(): void {
    this.append(new Float32Array(2 * this.reach).fill(this.sums[this.length]! - this.sums[this.length - 1]!));
  }

  /** The time of an index, in T-states from the start of the recording. */
  timeOf(index: number): number {
    return Math.max(0, (this.origin + index) * this.tstatesPerSample);
  }
}
