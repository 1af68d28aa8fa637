import { checkWhole } from "../../arguments.ts";
import { joinBytes, viewOf } from "../../bytes.ts";
import { JszxError } from "../../errors.ts";

const HEADER_SIZE = 44;
const BYTES_PER_SAMPLE = 2;
/** The most sound that one file holds. Many readers take a WAV's sizes as signed. */
export const MOST_WAV_BYTES: number = 2 ** 31 - BYTES_PER_SAMPLE - HEADER_SIZE;

/** The start of a 16-bit mono WAV file, which `dataSize` bytes from `pcmBytes` follow. */
export function wavHeader(sampleRate: number, dataSize: number): Uint8Array {
  const header = new TextEncoder().encode("RIFF....WAVEfmt ....................data....");
  const view = viewOf(header);
  view.setUint32(4, HEADER_SIZE + dataSize - 8, true);
  view.setUint32(16, 16, true); // the size of the format chunk
  view.setUint16(20, 1, true); // PCM
  view.setUint16(22, 1, true); // channels
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * BYTES_PER_SAMPLE, true);
  view.setUint16(32, BYTES_PER_SAMPLE, true);
  view.setUint16(34, 8 * BYTES_PER_SAMPLE, true);
  view.setUint32(40, dataSize, true);
  return header;
}

export function pcmBytes(samples: Float32Array): Uint8Array {
  const bytes = new Uint8Array(samples.length * BYTES_PER_SAMPLE);
  const view = viewOf(bytes);
  for (let i = 0; i < samples.length; i++) {
    view.setInt16(i * BYTES_PER_SAMPLE, Math.round(Math.max(-1, Math.min(1, samples[i]!)) * 32_767), true);
  }
  return bytes;
}

/** Collects sound, and gives it as a 16-bit mono WAV file. */
export class WavRecorder {
  private readonly chunks: Uint8Array[] = [];
  private size: number = 0;

  constructor(private readonly sampleRate: number) {
    checkWhole("The sample rate of WavRecorder", sampleRate, 1);
  }

  add(samples: Float32Array): void {
    const size = this.size + samples.length * BYTES_PER_SAMPLE;
    if (size > MOST_WAV_BYTES) throw new JszxError("The sound is too long for a WAV file, whose limit is 2 GB.");
    this.chunks.push(pcmBytes(samples));
    this.size = size;
  }

  bytes(): Uint8Array {
    return joinBytes([wavHeader(this.sampleRate, this.size), ...this.chunks]);
  }
}
