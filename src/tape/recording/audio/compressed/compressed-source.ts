import type { ByteSource } from "../../../source.ts";
import type { AudioDecoder, PacketDecoder } from "../../report.ts";
import { AUDIO_NAMES } from "../identify-audio.ts";
import { type AudioFault, badAudio, channelBuffers, checkSound, type SampleSource } from "../sample-source.ts";
import { bytesAt, type Work, wait } from "../work.ts";
import { FileWindow } from "./file-window.ts";
import { indexFlac } from "./flac.ts";
import { FrameIndex, type FrameRun, follows } from "./frame-index.ts";
import { indexMp3 } from "./mp3.ts";
import { indexOgg, OggPackets } from "./ogg.ts";

const INDEXERS = { flac: indexFlac, mp3: indexMp3, ogg: indexOgg } as const;
type CompressedFormat = keyof typeof INDEXERS;

/** Decodes the runs of frames that each read asks for, and holds only the latest. */
class CompressedSource implements SampleSource {
  readonly rate: number;
  readonly channels: number;
  readonly bits: number;
  readonly frames: number;
  readonly faults: AudioFault[];
  readonly #runs: readonly FrameRun[];
  readonly #buffers: Float32Array[];
  readonly #oggPackets: OggPackets | undefined;
  #decoding: { readonly after: FrameRun; readonly decode: PacketDecoder } | undefined;
  #latest: { readonly run: number; readonly samples: readonly Float32Array[] } | undefined;
  readonly #undecodable: Set<FrameRun> = new Set();

  constructor(
    private readonly file: ByteSource,
    format: CompressedFormat,
    index: FrameIndex,
    private readonly decoder: AudioDecoder,
  ) {
    ({ rate: this.rate, channels: this.channels, bits: this.bits } = index.runs[0]!.stream);
    this.frames = index.samples;
    this.faults = index.faults;
    this.#runs = index.runs;
    this.#buffers = channelBuffers(this.channels);
    this.#oggPackets = format === "ogg" ? new OggPackets() : undefined;
  }

  *read(first: number, count: number): Work<Float32Array[]> {
    const out: Float32Array[] = this.#buffers.map((buffer) => buffer.subarray(0, count).fill(0));
    for (let at = this.#runAt(first); at < this.#runs.length && this.#runs[at]!.first < first + count; at++) {
      const run: FrameRun = this.#runs[at]!;
      const samples: readonly Float32Array[] = yield* this.#samplesOf(at);
      out.forEach((channel, i) => {
        const decoded: Float32Array = (samples[i] ?? samples[0] ?? new Float32Array()).subarray(0, run.end - run.first);
        // A run that comes out short has lost its beginning, which needed the frames before it.
        const start: number = run.end - decoded.length - first;
        if (start < count) channel.set(decoded.subarray(Math.max(0, -start), count - start), Math.max(0, start));
      });
    }
    return out;
  }

  /** The first run that ends after this sample. */
  #runAt(sample: number): number {
    let [low, high] = [0, this.#runs.length];
    while (low < high) {
      const middle: number = (low + high) >> 1;
      if (this.#runs[middle]!.end <= sample) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  *#samplesOf(at: number): Work<readonly Float32Array[]> {
    if (this.#latest?.run === at) return this.#latest.samples;
    // A frame's sound depends on the frames before it, so after a jump the decoder is given those first.
    const [before, run] = [this.#runs[at - 1], this.#runs[at]!];
    if (before && this.#latest?.run !== at - 1 && follows(before, run)) yield* this.#decode(before);
    this.#latest = { run: at, samples: yield* this.#decode(run) };
    return this.#latest.samples;
  }

  *#decode(run: FrameRun): Work<readonly Float32Array[]> {
    const { stream } = run;
    const bytes: Uint8Array = yield* bytesAt(this.file, run.offset, run.bytes);
    let at: number = 0;
    const packets: Uint8Array[] = run.lengths.flatMap((length) => {
      const frame: Uint8Array = bytes.subarray(at, at + length);
      at += length;
      return this.#oggPackets?.from(frame) ?? [frame];
    });
    // A decoder that has been taken elsewhere would complain, or make up the difference.
    const isNext: boolean = this.#decoding !== undefined && follows(this.#decoding.after, run);
    const decode: PacketDecoder = isNext ? this.#decoding!.decode : yield* wait(() => this.decoder(stream));
    this.#decoding = { after: run, decode };
    const decoded = stream.rate === this.rate ? yield* wait(() => decode(packets).catch(() => undefined)) : undefined;
    if (decoded) return decoded;
    this.#decoding = undefined;
    if (!this.#undecodable.has(run)) this.faults.push({ kind: "broken", first: run.first, count: run.end - run.first });
    this.#undecodable.add(run);
    return [];
  }
}

/** Reads a FLAC, MP3 or Ogg file through once, without decoding it, to learn where its sound frames are. */
export function* openCompressed(
  file: ByteSource,
  format: CompressedFormat,
  decoder: AudioDecoder,
  progress: (fraction: number) => void,
): Work<SampleSource> {
  const [window, index] = [new FileWindow(file, progress), new FrameIndex()];
  yield* window.advance(0);
  yield* INDEXERS[format](window, index);
  const [first] = index.runs;
  if (!first) throw badAudio(AUDIO_NAMES[format], "is cut off or damaged: it has no whole frame of sound");
  checkSound(AUDIO_NAMES[format], { ...first.stream, frames: index.samples });
  return new CompressedSource(file, format, index, decoder);
}
