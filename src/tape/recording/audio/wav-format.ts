import { TapeError } from "../../error.ts";
import { MAX_WAV_BYTES } from "../../limits.ts";
import { grouped, hex, latin1 } from "../../text.ts";

export interface Range {
  readonly offset: number;
  readonly length: number;
}

/** Work that asks for bytes as it needs them, so that it can be run with or without waiting. */
export type Reads<Result> = Generator<Range, Result, Uint8Array>;

interface Encoding {
  readonly sampleRate: number;
  readonly channels: number;
  readonly bytesPerSample: number;
  readonly isFloat: boolean;
}

export interface WavFormat extends Encoding {
  readonly dataOffset: number;
  /** How many samples each channel has. */
  readonly frames: number;
  /** How many more the header promised. */
  readonly missingFrames: number;
}

const PCM = 1;
const FLOAT = 3;
const EXTENSIBLE = 0xfffe;
const COMPRESSIONS: Readonly<Record<number, string>> = { 2: "ADPCM", 6: "A-law", 7: "µ-law", 17: "ADPCM", 85: "MP3" };
/** A 0 bit is a tone of 2,047 Hz. */
const LOWEST_RATE = 5000;
const HIGHEST_RATE = 768_000;
const MAX_CHANNELS = 32;
const MAX_CHUNKS = 1000;
const FORMAT_BYTES = 26;
/** Programs that write to a pipe cannot know the size, and give one from here up. */
const UNKNOWN_SIZE = 0x7fff_0000;

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function readEncoding(bytes: Uint8Array): Encoding {
  if (bytes.length < 16) throw new TapeError("The WAV file is cut off or damaged in its format chunk.");
  const view = viewOf(bytes);
  const declared = view.getUint16(0, true);
  const tag = declared === EXTENSIBLE && bytes.length >= FORMAT_BYTES ? view.getUint16(24, true) : declared;
  const channels = view.getUint16(2, true);
  const sampleRate = view.getUint32(4, true);
  const bits = view.getUint16(14, true);
  if (tag !== PCM && tag !== FLOAT) {
    const name = COMPRESSIONS[tag] ?? `format ${hex(tag)}`;
    throw new TapeError(`The WAV file is compressed (${name}): save it as plain PCM, at 16 bits for example.`);
  }
  if (channels < 1 || channels > MAX_CHANNELS) {
    throw new TapeError(`The WAV file claims ${grouped(channels)} channels, and we read 1 to ${MAX_CHANNELS}.`);
  }
  if (sampleRate < LOWEST_RATE || sampleRate > HIGHEST_RATE) {
    const range = `${grouped(LOWEST_RATE)} to ${grouped(HIGHEST_RATE)}`;
    throw new TapeError(`The WAV file has ${grouped(sampleRate)} samples a second, and a tape needs ${range}.`);
  }
  if (tag === FLOAT ? bits !== 32 && bits !== 64 : bits < 8 || bits > 32) {
    throw new TapeError(`The WAV file has samples of ${grouped(bits)} bits, which we cannot read.`);
  }
  // Some recorders keep 24 bits in four bytes, and only the frame size tells.
  const padded = bits === 24 && view.getUint16(12, true) === 4 * channels;
  return { sampleRate, channels, bytesPerSample: padded ? 4 : Math.ceil(bits / 8), isFloat: tag === FLOAT };
}

/** Walks a WAV file's chunks to its format and its samples. */
export function* readFormat(size: number): Reads<WavFormat> {
  if (size > MAX_WAV_BYTES) {
    throw new TapeError(`The recording is ${grouped(Math.ceil(size / 2 ** 20))} MB, and the limit for a WAV is 2 GB.`);
  }
  if (!/^RIFF.{4}WAVE$/s.test(latin1(yield { offset: 0, length: Math.min(size, 12) }))) {
    throw new TapeError("This is not a WAV file.");
  }
  let encoding: Encoding | undefined;
  let data: Range | undefined;
  for (let offset = 12, chunks = 0; offset + 8 <= size && chunks < MAX_CHUNKS && !(encoding && data); chunks++) {
    const header = yield { offset, length: 8 };
    if (header.length < 8) break;
    const tag = latin1(header.subarray(0, 4));
    const length = viewOf(header).getUint32(4, true);
    offset += 8;
    if (tag === "fmt ")
      encoding = readEncoding(yield { offset, length: Math.min(length, FORMAT_BYTES, size - offset) });
    if (tag === "data") data = { offset, length };
    offset += length + (length & 1);
  }
  if (!encoding || !data) {
    throw new TapeError(`The WAV file is cut off or damaged: it has no ${encoding ? "samples" : "format chunk"}.`);
  }
  const frameBytes = encoding.channels * encoding.bytesPerSample;
  const there = size - data.offset;
  const promised = data.length === 0 || data.length >= Math.max(there, UNKNOWN_SIZE) ? there : data.length;
  const frames = Math.floor(Math.min(promised, there) / frameBytes);
  if (frames === 0) throw new TapeError("The WAV file has no samples.");
  return { ...encoding, dataOffset: data.offset, frames, missingFrames: Math.floor(promised / frameBytes) - frames };
}
