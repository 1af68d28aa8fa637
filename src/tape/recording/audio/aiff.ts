import type { ByteSource } from "../../source.ts";
import { latin1, printable } from "../../text.ts";
import { type Chunk, chunkAt, endOf, FIRST_CHUNK, MAX_CHUNKS, runsOn } from "./chunks.ts";
import { type Encoding, pcmSource, viewOf } from "./pcm.ts";
import { badAudio, type SampleSource } from "./sample-source.ts";
import { bytesAt, type Work } from "./work.ts";

/** AIFF-C's names for samples that are not in fact compressed. */
const PLAIN: ReadonlyMap<string, Partial<Encoding>> = new Map([
  ["none", {}],
  ["twos", {}],
  ["in24", {}],
  ["in32", {}],
  ["sowt", { littleEndian: true }],
  ["raw ", { type: "unsigned" }],
  ["fl32", { type: "float", bits: 32 }],
  ["fl64", { type: "float", bits: 64 }],
]);
/** The COMM chunk's fields, and then AIFF-C's name for the compression. */
const COMMON_BYTES: number = 18;
/** An offset and a block size come before the samples. */
const SOUND_HEADER_BYTES: number = 8;

function readEncoding(bytes: Uint8Array): Encoding {
  if (bytes.length < COMMON_BYTES) throw badAudio("AIFF", "is cut off or damaged in its format chunk");
  const view: DataView = viewOf(bytes);
  const compression: string = latin1(bytes.subarray(COMMON_BYTES)) || "none";
  const spelling: Partial<Encoding> | undefined = PLAIN.get(compression.toLowerCase());
  if (!spelling) throw badAudio("AIFF", `is compressed (${printable(compression)}): save it as plain PCM or as FLAC`);
  // The rate is an 80-bit float, whose top 32 bits of mantissa are plenty.
  const rate: number = Math.round(view.getUint32(10) * 2 ** Math.min(0, view.getUint16(8) - 0x3fff - 31));
  const [channels, bits] = [view.getUint16(0), view.getUint16(6)];
  return { rate, channels, bits, type: "signed", littleEndian: false, ...spelling };
}

/** Walks the chunks of an AIFF or AIFF-C file to its format and its samples. */
export function* openAiff(file: ByteSource): Work<SampleSource> {
  let encoding: Encoding | undefined;
  let sound: Chunk | undefined;
  for (let offset = FIRST_CHUNK, count = 0; count < MAX_CHUNKS && !(encoding && sound); count++) {
    const chunk: Chunk | undefined = yield* chunkAt(file, offset, false);
    if (!chunk) break;
    if (chunk.tag === "COMM") {
      encoding = readEncoding(yield* bytesAt(file, chunk.offset, Math.min(chunk.length, COMMON_BYTES + 4)));
    }
    if (chunk.tag === "SSND" && chunk.offset + SOUND_HEADER_BYTES <= file.size) sound = chunk;
    offset = endOf(chunk);
  }
  if (!encoding || !sound)
    throw badAudio("AIFF", `is cut off or damaged: it has no ${encoding ? "samples" : "format chunk"}`);
  const padding: Uint8Array = yield* bytesAt(file, sound.offset, 4);
  const skipped: number = SOUND_HEADER_BYTES + padding.reduce((sum, byte) => 256 * sum + byte, 0);
  const length: number | undefined = sound.length > skipped ? sound.length - skipped : undefined;
  const offset: number = sound.offset + skipped;
  return pcmSource("AIFF", file, encoding, { offset, length, runsOn: yield* runsOn(file, sound, false) });
}
