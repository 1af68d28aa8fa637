import { hasText } from "../../../bytes.ts";
import type { AudioStream } from "../../report.ts";
import { id3Length } from "../mpeg-header.ts";
import { viewOf } from "../pcm.ts";
import type { Work } from "../work.ts";
import { type Crc, crcOf } from "./crc.ts";
import type { FileWindow } from "./file-window.ts";
import type { FrameIndex } from "./frame-index.ts";

/** What may be the start of a frame. Its offset is in the file. */
interface FrameHeader {
  readonly offset: number;
  readonly samples: number;
  /** Counts frames, or samples if frames vary in length. */
  readonly number: number;
  readonly varies: boolean;
}

const headerCrc: Crc = crcOf(8, 0x07);
const frameCrc: Crc = crcOf(16, 0x8005);
const LONGEST_HEADER: number = 16;
/** 65,535 samples of stereo at 32 bits, which no encoder comes near. */
const LONGEST_FRAME: number = 2 ** 19 - 8;
/** Sound can look like a header by chance, so a frame may end at any of the next few. */
const MOST_OPEN_HEADERS: number = 3;
/** "fLaC", a block's header, and STREAMINFO. */
export const FLAC_HEAD_BYTES: number = 42;

/** The stream that a FLAC's first bytes describe, and how many samples they promise. */
export function flacStream(head: Uint8Array): AudioStream & { readonly promised: number } {
  const header: Uint8Array = new Uint8Array(FLAC_HEAD_BYTES);
  header.set(head.subarray(0, FLAC_HEAD_BYTES));
  // A decoder is given no other block, so this one is marked as the last.
  header.set([0x80, 0, 0, 34], 4);
  const fields: number = viewOf(header).getUint32(18);
  return {
    codec: "flac",
    rate: fields >>> 12,
    channels: 1 + ((fields >> 9) & 7),
    bits: 1 + ((fields >> 4) & 31),
    headers: [header],
    promised: (fields & 15) * 2 ** 32 + viewOf(header).getUint32(22),
  };
}

function frameHeader({ bytes, start }: FileWindow, at: number): FrameHeader | undefined {
  if (bytes[at + 1]! >> 1 !== 0x7c || at + 6 > bytes.length) return undefined;
  const [sizeCode, rateCode] = [bytes[at + 2]! >> 4, bytes[at + 2]! & 15];
  if (sizeCode === 0 || rateCode === 15 || bytes[at + 3]! >= 0xb0 || bytes[at + 3]! & 1) return undefined;
  // The number is spelt as UTF-8 spells a character.
  const ones: number = Math.clz32(~bytes[at + 4]! << 24);
  let number: number = bytes[at + 4]! & (0x7f >> ones);
  let end: number = at + 5;
  for (let i = 1; i < Math.min(ones, 7); i++) number = 64 * number + (bytes[end++]! & 63);
  let samples: number = sizeCode === 1 ? 192 : sizeCode < 6 ? 144 << sizeCode : 1 << sizeCode;
  if (sizeCode === 6) samples = 1 + bytes[end++]!;
  if (sizeCode === 7) samples = 1 + 256 * bytes[end++]! + bytes[end++]!;
  end += rateCode === 12 ? 1 : rateCode > 12 ? 2 : 0;
  if (headerCrc(bytes.subarray(at, end + 1)) !== 0) return undefined;
  return { offset: start + at, samples, number, varies: (bytes[at + 1]! & 1) === 1 };
}

/** Finds the frames whose checksums are right. Each says where it belongs, so damage costs only the frames it touches. */
export function* indexFlac(window: FileWindow, index: FrameIndex): Work<void> {
  const stream = flacStream(window.bytes.subarray(id3Length(window.bytes, 0)));
  let open: FrameHeader[] = [];
  let usualSamples: number = 0;
  /** What to add to a frame's own position, which starts again where two files were joined. */
  let shift: number = 0;
  let lastEnd: number = 0;
  const closeAt = (end: number): void => {
    const spanOf = ({ offset }: FrameHeader): Uint8Array =>
      window.bytes.subarray(offset - window.start, end - window.start);
    const frame = open.find(
      (each) => each.offset < end && end - each.offset <= LONGEST_FRAME && frameCrc(spanOf(each)) === 0,
    );
    if (!frame) return;
    usualSamples ||= frame.samples;
    const position: number = frame.varies ? frame.number : frame.number * usualSamples;
    shift = Math.max(shift, index.samples - position);
    if (position + shift > index.samples) index.lose(position + shift - index.samples);
    index.add(stream, frame.offset, end - frame.offset, frame.samples);
    [open, lastEnd] = [[], end];
  };

  for (let offset = 0; ; ) {
    const { bytes, start } = window;
    const stop: number = window.isLast ? bytes.length : bytes.length - LONGEST_HEADER;
    for (let at = bytes.indexOf(0xff, offset - start); at >= 0 && at < stop; at = bytes.indexOf(0xff, at + 1)) {
      const header: FrameHeader | undefined = frameHeader(window, at);
      if (!header) continue;
      closeAt(header.offset);
      open = [...open.slice(1 - MOST_OPEN_HEADERS), header];
    }
    if (window.isLast) break;
    offset = start + stop;
    open = open.filter((header) => offset - header.offset <= LONGEST_FRAME);
    yield* window.advance(open[0]?.offset ?? offset);
  }
  const end: number = window.end - (hasText(window.bytes, window.bytes.length - 128, "TAG") ? 128 : 0);
  closeAt(end);
  if (stream.promised > index.samples) index.faults.push({ kind: "cut-off", promised: stream.promised });
  else if (stream.promised === 0 && lastEnd < end) index.faults.push({ kind: "cut-off" });
}
