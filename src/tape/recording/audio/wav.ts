import { uint } from "../../bytes.ts";
import type { ByteSource } from "../../source.ts";
import { hex } from "../../text.ts";
import { type Chunk, chunkAt, endOf, FIRST_CHUNK, MAX_CHUNKS, runsOn } from "./chunks.ts";
import { type Encoding, pcmSource } from "./pcm.ts";
import { badAudio, type SampleSource } from "./sample-source.ts";
import { bytesAt, type Work } from "./work.ts";

const PCM: number = 1;
const FLOAT: number = 3;
const EXTENSIBLE: number = 0xfffe;
const COMPRESSIONS: Readonly<Record<number, string>> = { 2: "ADPCM", 6: "A-law", 7: "µ-law", 17: "ADPCM", 85: "MP3" };
const FORMAT_BYTES: number = 26;
/** In an RF64 file, this size means that the true one is in the ds64 chunk. */
const SEE_DS64: number = 0xffff_ffff;

/** Programs that write to a pipe cannot know the size. They give 0, or nearly 2 GB or 4 GB. */
function isPlaceholder(size: number): boolean {
  return size === 0 || Math.abs(size - 2 ** 31) <= 2 ** 16 || Math.abs(size - 2 ** 32) <= 2 ** 16;
}

function readEncoding(bytes: Uint8Array): Encoding {
  if (bytes.length < 16) throw badAudio("WAV", "is cut off or damaged in its format chunk");
  const declared: number = uint(bytes, 0, 2);
  const tag: number = declared === EXTENSIBLE && bytes.length >= FORMAT_BYTES ? uint(bytes, 24, 2) : declared;
  if (tag !== PCM && tag !== FLOAT) {
    const name: string = COMPRESSIONS[tag] ?? `format ${hex(tag)}`;
    throw badAudio("WAV", `is compressed (${name}): save it as plain PCM, at 16 bits for example`);
  }
  const [channels, bits] = [uint(bytes, 2, 2), uint(bytes, 14, 2)];
  // Some recorders keep 24 bits in four bytes, and only the frame size tells.
  const isPadded: boolean = bits === 24 && uint(bytes, 12, 2) === 4 * channels;
  const type: Encoding["type"] = tag === FLOAT ? "float" : bits > 8 ? "signed" : "unsigned";
  return { rate: uint(bytes, 4, 4), channels, bits: isPadded ? 32 : bits, type, littleEndian: true };
}

/** Walks the chunks of a WAV or RF64 file to its format and its samples. */
export function* openWav(file: ByteSource): Work<SampleSource> {
  let encoding: Encoding | undefined;
  let data: Chunk | undefined;
  let longSize: number | undefined;
  for (let offset = FIRST_CHUNK, count = 0; count < MAX_CHUNKS && !(encoding && data); count++) {
    const chunk: Chunk | undefined = yield* chunkAt(file, offset, true);
    if (!chunk) break;
    const { tag, length } = chunk;
    if (tag === "fmt ") encoding = readEncoding(yield* bytesAt(file, chunk.offset, Math.min(length, FORMAT_BYTES)));
    if (tag === "ds64") longSize = uint(yield* bytesAt(file, chunk.offset, 16), 8, 8);
    if (tag === "data") data = length === SEE_DS64 ? { ...chunk, length: longSize ?? length } : chunk;
    offset = endOf(chunk);
  }
  if (!encoding || !data)
    throw badAudio("WAV", `is cut off or damaged: it has no ${encoding ? "samples" : "format chunk"}`);
  const length: number | undefined = isPlaceholder(data.length) ? undefined : data.length;
  return pcmSource("WAV", file, encoding, { offset: data.offset, length, runsOn: yield* runsOn(file, data, true) });
}
