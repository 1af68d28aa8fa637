import { TapeError } from "../../error.ts";
import { MAX_RECORDING_HOURS } from "../../limits.ts";
import { grouped } from "../../text.ts";
import type { RecordingChannel } from "../report.ts";
import type { Work } from "./work.ts";

/** Something that is wrong with an audio file, and not with the cassette. Positions are in frames. */
export type AudioFault =
  /** `promised` is the length in its header, if it has one. */
  | { readonly kind: "cut-off"; readonly promised?: number }
  /** The header gives too short a length, as after a recorder's crash. */
  | { readonly kind: "stale-size"; readonly declared: number }
  /** A stretch that could not be decoded, and reads as silence. */
  | { readonly kind: "broken"; readonly first: number; readonly count: number };

/** Sound that can be read from any point, however its file holds it. A frame is one sample of each channel. */
export interface SampleSource {
  readonly rate: number;
  readonly channels: number;
  /** Of each sample. A lossy file counts as 16. */
  readonly bits: number;
  readonly frames: number;
  /** Reading may add to them. */
  readonly faults: readonly AudioFault[];
  /** Up to MOST_FRAMES of the first two channels, at a full scale of ±1. The next read may overwrite them. */
  read(first: number, count: number): Work<Float32Array[]>;
}

/** Few enough that a page stays lively between reads, and that they stay in the processor's cache. */
export const MOST_FRAMES: number = 2 ** 16;

/** A 0 bit is a tone of 2,047 Hz. */
const LOWEST_RATE: number = 5000;
const HIGHEST_RATE: number = 768_000;
const MAX_CHANNELS: number = 32;

/** An error about an audio file of this format: "The WAV file `predicate`." */
export function badAudio(format: string, predicate: string): TapeError {
  return new TapeError(`The ${format} file ${predicate}.`, { code: "bad-audio" });
}

/** Refuses sound that could not hold a tape, or that passes our limits. */
export function checkSound(format: string, sound: Pick<SampleSource, "rate" | "channels" | "frames">): void {
  const { rate, channels, frames } = sound;
  if (channels < 1 || channels > MAX_CHANNELS) {
    throw badAudio(format, `claims ${grouped(channels)} channels, and we read 1 to ${MAX_CHANNELS}`);
  }
  if (!(rate >= LOWEST_RATE && rate <= HIGHEST_RATE)) {
    const range: string = `${grouped(LOWEST_RATE)} to ${grouped(HIGHEST_RATE)}`;
    throw badAudio(format, `has ${grouped(rate)} samples a second, and a tape needs ${range}`);
  }
  if (frames === 0) throw badAudio(format, "has no samples");
  if (frames / rate > MAX_RECORDING_HOURS * 3600) {
    throw new TapeError(`The recording lasts longer than the limit of ${MAX_RECORDING_HOURS} hours.`, {
      code: "limit",
    });
  }
}

/** Room for one read. */
export function channelBuffers(channels: number): Float32Array[] {
  return Array.from({ length: Math.min(2, channels) }, () => new Float32Array(MOST_FRAMES));
}

/** One channel of a read, or a mix of two, which is made in `room`. */
export function mixOf(samples: readonly Float32Array[], channel: RecordingChannel, room: Float32Array): Float32Array {
  const [left, right] = samples as [Float32Array, Float32Array];
  if (channel === "left" || channel === "right") return channel === "left" ? left : right;
  const gain: number = channel === "sum" ? 0.5 : -0.5;
  for (let i = 0; i < left.length; i++) room[i] = 0.5 * left[i]! + gain * right[i]!;
  return room.subarray(0, left.length);
}

/** The average of every so many samples, which is made in `room`. They may be there already. */
export function averaged(samples: Float32Array, factor: number, room: Float32Array): Float32Array {
  if (factor === 1) return samples;
  const count: number = Math.floor(samples.length / factor);
  for (let i = 0, at = 0; i < count; i++) {
    let sum: number = 0;
    for (const end = at + factor; at < end; at++) sum += samples[at]!;
    room[i] = sum / factor;
  }
  return room.subarray(0, count);
}
