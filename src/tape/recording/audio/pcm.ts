import type { ByteSource } from "../../source.ts";
import { grouped } from "../../text.ts";
import { type AudioFault, badAudio, channelBuffers, checkSound, type SampleSource } from "./sample-source.ts";
import { bytesAt, type Work } from "./work.ts";

/** How an uncompressed file spells its samples. */
export interface Encoding {
  readonly rate: number;
  readonly channels: number;
  readonly bits: number;
  readonly type: "signed" | "unsigned" | "float";
  readonly littleEndian: boolean;
}

/** Where the samples are in the file. */
export interface SampleBytes {
  readonly offset: number;
  /** As the header gives it. Undefined: to the end of the file. */
  readonly length: number | undefined;
  /** Whether what follows that length is more sound, and not the file's next chunk. */
  readonly runsOn: boolean;
}

const READ_BYTES: number = 2 ** 20;
/** Float samples may pass full scale, but one that is absurd, infinite or not a number would spoil all after it. */
const LOUDEST_FLOAT: number = 2 ** 16;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

// One loop for each encoding, so that none has a test inside it.
type Unpack = (view: DataView, at: number, stride: number, out: Float32Array, encoding: Encoding) => void;

const unpackBytes: Unpack = (view, at, stride, out, { type }) => {
  const flip: number = type === "signed" ? 0x80 : 0;
  for (let i = 0; i < out.length; i++, at += stride) out[i] = ((view.getUint8(at) ^ flip) - 0x80) / 0x80;
};

const unpackWords: Unpack = (view, at, stride, out, { littleEndian }) => {
  for (let i = 0; i < out.length; i++, at += stride) out[i] = view.getInt16(at, littleEndian) / 0x8000;
};

/** The top 24 bits of 24 or 32. */
const unpackWide: Unpack = (view, at, stride, out, { bits, littleEndian }) => {
  const size: number = Math.ceil(bits / 8);
  const [top, low] = littleEndian ? [size - 2, size - 3] : [0, 2];
  for (let i = 0; i < out.length; i++, at += stride) {
    out[i] = ((view.getInt16(at + top, littleEndian) << 8) | view.getUint8(at + low)) / 0x80_0000;
  }
};

const unpackFloats: Unpack = (view, at, stride, out, { bits, littleEndian }) => {
  for (let i = 0; i < out.length; i++, at += stride) {
    const sample: number = bits === 32 ? view.getFloat32(at, littleEndian) : view.getFloat64(at, littleEndian);
    out[i] = Math.abs(sample) <= LOUDEST_FLOAT ? sample : 0;
  }
};

/** The uncompressed samples of a WAV or AIFF file. */
export function pcmSource(format: string, file: ByteSource, encoding: Encoding, data: SampleBytes): SampleSource {
  const { rate, channels, bits, type } = encoding;
  const size: number = Math.ceil(bits / 8);
  if (type === "float" ? bits !== 32 && bits !== 64 : bits < 8 || bits > 32) {
    throw badAudio(format, `has samples of ${grouped(bits)} bits, which we cannot read`);
  }
  const stride: number = channels * size;
  const there: number = Math.max(0, Math.floor((file.size - data.offset) / stride));
  const declared: number = data.length === undefined ? there : Math.floor(data.length / stride);
  const frames: number = data.runsOn ? there : Math.min(declared, there);
  checkSound(format, { rate, channels, frames });
  const faults: AudioFault[] = [];
  if (declared > frames) faults.push({ kind: "cut-off", promised: declared });
  if (declared < frames) faults.push({ kind: "stale-size", declared });

  const unpack: Unpack = type === "float" ? unpackFloats : ([unpackBytes, unpackWords][size - 1] ?? unpackWide);
  const buffers: Float32Array[] = channelBuffers(channels);
  const step: number = Math.floor(READ_BYTES / stride);
  function* read(first: number, count: number): Work<Float32Array[]> {
    for (let done = 0; done < count; done += step) {
      const wanted: number = Math.min(step, count - done);
      const bytes: Uint8Array = yield* bytesAt(file, data.offset + (first + done) * stride, wanted * stride);
      // A damaged ZIP gives less than it promised.
      const end: number = done + Math.floor(bytes.length / stride);
      buffers.forEach((buffer, channel) => {
        unpack(viewOf(bytes), channel * size, stride, buffer.subarray(done, end), encoding);
        buffer.fill(0, end, done + wanted);
      });
    }
    return buffers.map((buffer) => buffer.subarray(0, count));
  }
  return { rate, channels, bits: 8 * size, frames, faults, read };
}
