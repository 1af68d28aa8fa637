import { hasText } from "../../bytes.ts";
import type { AudioFormat } from "../report.ts";
import { hasMpegFrames, id3Length } from "./mpeg-header.ts";

export const AUDIO_NAMES: Readonly<Record<AudioFormat, string>> = {
  wav: "WAV",
  aiff: "AIFF",
  flac: "FLAC",
  mp3: "MP3",
  ogg: "Ogg",
};

export function isAudioFormat(format: string | undefined): format is AudioFormat {
  return format !== undefined && Object.hasOwn(AUDIO_NAMES, format);
}

/** The kind of audio file that begins with these bytes. RF64 counts as WAV. */
export function identifyAudio(head: Uint8Array): AudioFormat | undefined {
  const has = (at: number, ...texts: string[]): boolean => texts.some((text) => hasText(head, at, text));
  if (has(0, "RIFF", "RF64", "BW64") && has(8, "WAVE")) return "wav";
  if (has(0, "FORM") && has(8, "AIFF", "AIFC")) return "aiff";
  if (has(0, "OggS")) return "ogg";
  // Some programs put an MP3's kind of tag in front of a FLAC.
  const isTagged: boolean = has(0, "ID3");
  if (has(isTagged ? id3Length(head, 0) : 0, "fLaC")) return "flac";
  return isTagged || hasMpegFrames(head, 0, 4) ? "mp3" : undefined;
}

/** Whether an MP3's frames begin somewhere in these bytes, as in a file that has lost its start. Graphics can look so. */
export function hasMp3Within(head: Uint8Array): boolean {
  return head.some((byte, at) => byte === 0xff && hasMpegFrames(head, at, 8));
}
