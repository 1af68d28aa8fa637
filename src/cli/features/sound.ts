import type { Spectrum } from "../../index.ts";
import { MOST_WAV_BYTES, pcmBytes, wavHeader } from "../../internal.ts";
import type { Output } from "../files.ts";
import type { Run } from "../run/run.ts";

const SAMPLE_RATE = 44_100;

function recordSound({ machine }: Spectrum, output: Output, run: Run): () => void {
  let size = 0;
  // In a pipe this header stays, and a reader takes the sound to last until the pipe closes.
  output.write(wavHeader(SAMPLE_RATE, MOST_WAV_BYTES));
  const stop = machine.onSound(SAMPLE_RATE, (samples) => {
    const bytes = pcmBytes(samples);
    const isFull = size + bytes.length > MOST_WAV_BYTES;
    if (isFull) run.shortfalls.push("The sound was cut short, since a WAV file holds at most 2 GB.");
    if (isFull || output.isClosed) return stop();
    size += bytes.length;
    output.write(bytes);
  });
  return (): void => output.rewriteStart(wavHeader(SAMPLE_RATE, size));
}

export function setUp(run: Run): void {
  run.stream(run.flags.wav, (spectrum, output) => recordSound(spectrum, output, run), "beforeFirstFrame");
}
