import type { RecordingChannel } from "../report.ts";
import type { Range, WavFormat } from "./wav-format.ts";

/** How much of the first two channels goes into each mix. */
const MIXES: Readonly<Record<RecordingChannel, readonly number[]>> = {
  left: [1],
  right: [0, 1],
  sum: [0.5, 0.5],
  difference: [0.5, -0.5],
};
/** Float samples may pass full scale, but one that is absurd, infinite or not a number would spoil all after it. */
const LOUDEST_FLOAT = 2 ** 16;

/** Where the samples from frame `first` on are in the file. */
export function rangeOf(format: WavFormat, first: number, frames: number): Range {
  const frameBytes = format.channels * format.bytesPerSample;
  return { offset: format.dataOffset + first * frameBytes, length: frames * frameBytes };
}

/** The step between one value of a sample and the next, where full scale is 1. */
export function resolution({ bytesPerSample }: WavFormat): number {
  return 2 ** (1 - 8 * Math.min(3, bytesPerSample));
}

/** Fills `mix` with one channel, or a mix of two, at a full scale of ±1. Frames that `bytes` lacks are silent. */
export function decodeSamples(
  format: WavFormat,
  bytes: Uint8Array,
  channel: RecordingChannel,
  mix: Float32Array,
): void {
  const { bytesPerSample, isFloat } = format;
  const stride = format.channels * bytesPerSample;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const frames = mix.subarray(0, Math.floor(bytes.length / stride));
  const add = isFloat ? addFloats : bytesPerSample === 1 ? addBytes : bytesPerSample === 2 ? addWords : addWide;
  mix.fill(0);
  MIXES[channel].forEach((gain, index) => {
    if (gain !== 0) add(view, index * bytesPerSample, stride, gain, frames, bytesPerSample);
  });
}

// One loop for each encoding, so that none has a test inside it.

function addBytes(view: DataView, at: number, stride: number, gain: number, mix: Float32Array): void {
  const scale = gain / 0x80;
  for (let i = 0; i < mix.length; i++, at += stride) mix[i]! += (view.getUint8(at) - 0x80) * scale;
}

function addWords(view: DataView, at: number, stride: number, gain: number, mix: Float32Array): void {
  const scale = gain / 0x8000;
  for (let i = 0; i < mix.length; i++, at += stride) mix[i]! += view.getInt16(at, true) * scale;
}

/** The top 24 bits of 24 or 32. */
function addWide(view: DataView, at: number, stride: number, gain: number, mix: Float32Array, size: number): void {
  const scale = gain / 0x80_0000;
  for (let i = 0, top = at + size - 2; i < mix.length; i++, top += stride) {
    mix[i]! += ((view.getInt16(top, true) << 8) | view.getUint8(top - 1)) * scale;
  }
}

function addFloats(view: DataView, at: number, stride: number, gain: number, mix: Float32Array, size: number): void {
  for (let i = 0; i < mix.length; i++, at += stride) {
    const sample = size === 4 ? view.getFloat32(at, true) : view.getFloat64(at, true);
    if (Math.abs(sample) <= LOUDEST_FLOAT) mix[i]! += sample * gain;
  }
}
