import type { RecordingChannel, RecordingFault, Waveform } from "../report.ts";
import { mixOf, type SampleSource } from "./sample-source.ts";
import type { Work } from "./work.ts";

const COLUMNS = 600;
/** Enough either side of a fault to see what the signal should look like. */
const CONTEXT_SECONDS = 0.006;
const LONGEST_SECONDS = 2;
const READ_FRAMES = 4096;

/** A picture of the recording around a fault, or around its start if it is long. */
export function* readWaveform(sound: SampleSource, channel: RecordingChannel, fault: RecordingFault): Work<Waveform> {
  const sampleRate: number = sound.rate;
  const duration = Math.min(LONGEST_SECONDS, fault.duration);
  const context = Math.max(CONTEXT_SECONDS, duration / 3);
  const first = Math.max(0, Math.min(sound.frames - 1, Math.floor((fault.time - context) * sampleRate)));
  const frames = Math.min(sound.frames - first, Math.ceil((duration + 2 * context) * sampleRate));
  const columns = Math.min(COLUMNS, frames);
  const lows = new Float32Array(columns).fill(Infinity);
  const highs = new Float32Array(columns).fill(-Infinity);
  for (let done = 0; done < frames; done += READ_FRAMES) {
    const read: Float32Array[] = yield* sound.read(first + done, Math.min(READ_FRAMES, frames - done));
    const samples: Float32Array = mixOf(read, channel, new Float32Array(READ_FRAMES));
    samples.forEach((sample, i) => {
      const column = Math.floor(((done + i) * columns) / frames);
      lows[column] = Math.min(lows[column]!, sample);
      highs[column] = Math.max(highs[column]!, sample);
    });
  }
  const [low, high] = [Math.min(...lows), Math.max(...highs)];
  const scaled = (value: number): number => Math.round((254 * (value - (low + high) / 2)) / (high - low || 1));
  const [min, max] = [Int8Array.from(lows, scaled), Int8Array.from(highs, scaled)];
  return { start: first / sampleRate, duration: frames / sampleRate, min, max };
}
