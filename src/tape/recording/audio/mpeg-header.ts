import { hasText } from "../../bytes.ts";

/** What the four bytes that begin an MPEG audio frame say. */
export interface MpegHeader {
  readonly rate: number;
  readonly channels: number;
  readonly samples: number;
  /** In bytes, with the header. */
  readonly length: number;
}

/** In kbit/s, by the header's code. */
const LAYER_3_BITRATES: readonly number[] = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const LAYER_2_BITRATES: readonly number[] = [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const MPEG_2_BITRATES: readonly number[] = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG_1_RATES: readonly number[] = [44_100, 48_000, 32_000];
/** MPEG 2.5, none, MPEG 2 and MPEG 1. */
const RATE_SCALES: readonly number[] = [0.25, 0, 0.5, 1];

/** The header of a layer 2 or layer 3 frame, if one is here. */
export function mpegHeader(bytes: Uint8Array, at: number): MpegHeader | undefined {
  if (bytes[at] !== 0xff || at + 4 > bytes.length || bytes[at + 1]! < 0xe0) return undefined;
  const scale: number = RATE_SCALES[(bytes[at + 1]! >> 3) & 3]!;
  const layer: number = 4 - ((bytes[at + 1]! >> 1) & 3);
  const bitrates: readonly number[] = scale < 1 ? MPEG_2_BITRATES : layer === 3 ? LAYER_3_BITRATES : LAYER_2_BITRATES;
  const bitrate: number = bitrates[bytes[at + 2]! >> 4] ?? 0;
  const rate: number = scale * (MPEG_1_RATES[(bytes[at + 2]! >> 2) & 3] ?? 0);
  if (rate === 0 || bitrate === 0 || (layer !== 2 && layer !== 3)) return undefined;
  const samples: number = layer === 3 && scale < 1 ? 576 : 1152;
  const length: number = Math.floor((125 * samples * bitrate) / rate) + ((bytes[at + 2]! >> 1) & 1);
  return { rate, channels: bytes[at + 3]! >> 6 === 3 ? 1 : 2, samples, length };
}

/** Whether this many frames of one kind follow each other from here, which chance does not imitate. */
export function hasMpegFrames(bytes: Uint8Array, at: number, count: number): boolean {
  const first: MpegHeader | undefined = mpegHeader(bytes, at);
  if (!first || count === 1) return first !== undefined;
  return (
    mpegHeader(bytes, at + first.length)?.rate === first.rate && hasMpegFrames(bytes, at + first.length, count - 1)
  );
}

/** The length of the ID3 tag here, or 0. */
export function id3Length(bytes: Uint8Array, at: number): number {
  if (hasText(bytes, at, "TAG")) return 128;
  if (!hasText(bytes, at, "ID3")) return 0;
  return 10 + bytes.subarray(at + 6, at + 10).reduce((size, byte) => (size << 7) | (byte & 0x7f), 0);
}
