import { TapeError } from "../../error.ts";
import type { ByteSource } from "../../source.ts";
import type { AudioDecoder, AudioFormat } from "../report.ts";
import { openAiff } from "./aiff.ts";
import { AUDIO_NAMES, hasMp3Within, identifyAudio } from "./identify-audio.ts";
import type { SampleSource } from "./sample-source.ts";
import { openWav } from "./wav.ts";
import { bytesAt, type Work, wait } from "./work.ts";

const HEAD_BYTES: number = 2 ** 16;

/** The sound in a file. A compressed one is first read through, to find its frames; `progress` follows that. */
export function* openAudio(
  file: ByteSource,
  decoder: AudioDecoder | undefined,
  progress: (fraction: number) => void,
): Work<{ format: AudioFormat; sound: SampleSource }> {
  const head: Uint8Array = yield* bytesAt(file, 0, HEAD_BYTES);
  const format: AudioFormat | undefined = identifyAudio(head) ?? (hasMp3Within(head) ? "mp3" : undefined);
  if (!format)
    throw new TapeError("This is not a recording: WAV, AIFF, FLAC, MP3 and Ogg can be read.", { code: "not-audio" });
  if (format === "wav" || format === "aiff")
    return { format, sound: yield* (format === "wav" ? openWav : openAiff)(file) };
  if (!decoder) {
    const message: string = `${AUDIO_NAMES[format]} is compressed: open it with openTape and an audio decoder.`;
    throw new TapeError(message, { code: "needs-decoder" });
  }
  const { openCompressed } = yield* wait(() => import("./compressed/compressed-source.ts"));
  return { format, sound: yield* openCompressed(file, format, decoder, progress) };
}
