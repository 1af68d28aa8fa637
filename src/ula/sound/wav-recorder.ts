import { JszxError } from "../../errors.ts";

const HEADER_SIZE = 44;
const BYTES_PER_SAMPLE = 2;
const CHUNK_SAMPLES = 65_536;
/** Many readers take a WAV's sizes as signed. */
const MAX_FILE_SIZE = 2 ** 31 - 1;

/** Collects sound, and gives it as a 16-bit mono WAV file. */
export class WavRecorder {
  private readonly chunks: DataView[] = [];
  private count: number = 0;

  constructor(private readonly sampleRate: number) {}

  add(samples: Float32Array): void {
    if (HEADER_SIZE + (this.count + samples.length) * BYTES_PER_SAMPLE > MAX_FILE_SIZE) {
      throw new JszxError("The sound is too long for a WAV file, whose limit is 2 GB.");
    }
    for (const sample of samples) {
      const index = this.count++ % CHUNK_SAMPLES;
      if (index === 0) this.chunks.push(new DataView(new ArrayBuffer(CHUNK_SAMPLES * BYTES_PER_SAMPLE)));
      const value = Math.round(Math.max(-1, Math.min(1, sample)) * 32_767);
      this.chunks[this.chunks.length - 1]!.setInt16(index * BYTES_PER_SAMPLE, value, true);
    }
  }

  bytes(): Uint8Array {
    const dataSize = this.count * BYTES_PER_SAMPLE;
    const file = new Uint8Array(HEADER_SIZE + dataSize);
    const view = new DataView(file.buffer);
    file.set(new TextEncoder().encode("RIFF....WAVEfmt ....................data"));
    view.setUint32(4, file.length - 8, true);
    view.setUint32(16, 16, true); // the size of the format chunk
    view.setUint16(20, 1, true); // PCM
    view.setUint16(22, 1, true); // channels
    view.setUint32(24, this.sampleRate, true);
    view.setUint32(28, this.sampleRate * BYTES_PER_SAMPLE, true);
    view.setUint16(32, BYTES_PER_SAMPLE, true);
    view.setUint16(34, 8 * BYTES_PER_SAMPLE, true);
    view.setUint32(40, dataSize, true);
    this.chunks.forEach((chunk, index) => {
      const offset = index * chunk.byteLength;
      file.set(new Uint8Array(chunk.buffer, 0, Math.min(chunk.byteLength, dataSize - offset)), HEADER_SIZE + offset);
    });
    return file;
  }
}
