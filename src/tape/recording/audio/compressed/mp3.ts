import { latin1 } from "../../../text.ts";
import type { AudioStream } from "../../report.ts";
import { hasMpegFrames, id3Length, type MpegHeader, mpegHeader } from "../mpeg-header.ts";
import { viewOf } from "../pcm.ts";
import type { Work } from "../work.ts";
import type { FileWindow } from "./file-window.ts";
import type { FrameIndex } from "./frame-index.ts";

const FRAMES_TO_RESUME: number = 3;
const LOOK_AHEAD: number = 4096 * FRAMES_TO_RESUME;

/** If this is the silent frame in which an encoder describes the file: how many frames it promises, or 0. */
function promisedFrames(frame: Uint8Array): number | undefined {
  const at: number = latin1(frame.subarray(0, 42)).search(/(?<=\0{9})(Xing|Info)/);
  if (at < 0 || at + 12 > frame.length) return undefined;
  return frame[at + 7]! & 1 ? viewOf(frame).getUint32(at + 8) : 0;
}

/** Finds an MP3's frames. They have no checksums or numbers, so only damage to their headers shows. */
export function* indexMp3(window: FileWindow, index: FrameIndex): Work<void> {
  let stream: AudioStream | undefined;
  let promised: number = 0;
  let skipped: number = 0;
  let isCut: boolean = false;
  const found = { bytes: 0, frames: 0 };
  for (let offset = 0; offset < window.end || !window.isLast; ) {
    if (offset + LOOK_AHEAD > window.end && !window.isLast) yield* window.advance(offset);
    const { bytes } = window;
    const at: number = offset - window.start;
    const header: MpegHeader | undefined = mpegHeader(bytes, at);
    const isInStep: boolean = skipped === 0 && header?.rate === stream?.rate;
    if (!header || !(isInStep || hasMpegFrames(bytes, at, FRAMES_TO_RESUME))) {
      const tag: number = skipped === 0 ? id3Length(bytes, at) : 0;
      if (tag === 0) skipped++;
      offset += tag || 1;
      continue;
    }
    isCut = at + header.length > bytes.length;
    if (isCut) break;
    const { rate, channels, samples, length } = header;
    if (skipped > 0 && found.frames > 0) index.lose(samples * Math.round((skipped * found.frames) / found.bytes));
    skipped = 0;
    if (stream?.rate !== rate) stream = { codec: "mp3", rate, channels, bits: 16, headers: [] };
    const described: number | undefined =
      found.frames === 0 ? promisedFrames(bytes.subarray(at, at + length)) : undefined;
    if (described === undefined) {
      index.add(stream, offset, length, samples);
      found.bytes += length;
      found.frames++;
    } else promised = described * samples;
    offset += length;
  }
  // The length of a damaged stretch is a guess, and may be all that is short.
  if (promised > index.samples && (isCut || index.faults.length === 0))
    index.faults.push({ kind: "cut-off", promised });
  else if (isCut) index.faults.push({ kind: "cut-off" });
}
