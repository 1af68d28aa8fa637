import { ByteWriter, hasText, uint } from "../../../bytes.ts";
import type { AudioStream } from "../../report.ts";
import { badAudio } from "../sample-source.ts";
import type { Work } from "../work.ts";
import { type Crc, crcOf } from "./crc.ts";
import type { FileWindow } from "./file-window.ts";
import { flacStream } from "./flac.ts";
import type { FrameIndex } from "./frame-index.ts";

/** One of the file's streams of sound, as far as it has been read. Two files joined end to end have two. */
interface Reading {
  readonly stream: AudioStream & { readonly headers: Uint8Array[] };
  readonly serial: number;
  readonly packets: OggPackets;
  sequence: number;
  /** The number of samples up to the end of its last page, and in that page. */
  granule: number;
  pageSamples: number;
  hasEnded: boolean;
}

const pageCrc: Crc = crcOf(32, 0x04c1_1db7);
// A page's header.
const FLAGS: number = 5;
const GRANULE: number = 6;
const SERIAL: number = 14;
const SEQUENCE: number = 18;
const CHECKSUM: number = 22;
const SEGMENTS: number = 26;
const LACING: number = 27;
const [CONTINUES, BEGINS, ENDS] = [1, 2, 4];
const LONGEST_PAGE: number = LACING + 255 * 256;
/** Only the pictures in a file's tags are longer, and we need none of them. */
const LONGEST_PACKET: number = 2 ** 19;
/** Vorbis has its tables in its third packet. */
const MOST_HEADERS: number = 3;
const OPUS_RATE: number = 48_000;

/** Takes the packets out of a stream's pages. One that has lost a part is left out. */
export class OggPackets {
  #unfinished: ByteWriter | undefined;
  #sequence: number = -1;

  from(page: Uint8Array): Uint8Array[] {
    const packets: Uint8Array[] = [];
    const isNext: boolean = uint(page, SEQUENCE, 4) === this.#sequence + 1;
    this.#sequence = uint(page, SEQUENCE, 4);
    let packet: ByteWriter | undefined =
      page[FLAGS]! & CONTINUES ? (isNext ? this.#unfinished : undefined) : new ByteWriter();
    let at: number = LACING + page[SEGMENTS]!;
    for (const length of page.subarray(LACING, at)) {
      if (packet && packet.length < LONGEST_PACKET) packet.bytes(page.subarray(at, at + length));
      at += length;
      if (length === 255) continue;
      if (packet?.length) packets.push(packet.finish());
      packet = new ByteWriter();
    }
    this.#unfinished = packet;
    return packets;
  }
}

/** The page here, if there is one and its checksum is right. */
function pageAt(bytes: Uint8Array, at: number): Uint8Array | undefined {
  if (bytes[at] !== 0x4f || !hasText(bytes, at, "OggS\0")) return undefined;
  const body: number = at + LACING + (bytes[at + SEGMENTS] ?? 0);
  const page: Uint8Array = bytes.subarray(
    at,
    bytes.subarray(at + LACING, body).reduce((end, length) => end + length, body),
  );
  const crc: number = pageCrc(page.subarray(SEGMENTS), pageCrc(new Uint8Array(4), pageCrc(page.subarray(0, CHECKSUM))));
  return crc >>> 0 === uint(page, CHECKSUM, 4) ? page : undefined;
}

function streamOf(first: Uint8Array): Reading["stream"] | undefined {
  if (hasText(first, 0, "\x01vorbis")) {
    return { codec: "vorbis", rate: uint(first, 12, 4), channels: uint(first, 11, 1), bits: 16, headers: [first] };
  }
  if (hasText(first, 0, "OpusHead")) {
    return { codec: "opus", rate: OPUS_RATE, channels: uint(first, 9, 1), bits: 16, headers: [first] };
  }
  if (!hasText(first, 0, "\x7fFLAC")) return undefined;
  const flac: AudioStream = flacStream(first.subarray(9));
  return { ...flac, headers: [...flac.headers] };
}

function begin(page: Uint8Array): Reading | undefined {
  const packets: OggPackets = new OggPackets();
  const stream: Reading["stream"] | undefined = streamOf(packets.from(page)[0] ?? new Uint8Array());
  const [serial, sequence] = [uint(page, SERIAL, 4), uint(page, SEQUENCE, 4)];
  return stream && { stream, serial, packets, sequence, granule: 0, pageSamples: 0, hasEnded: false };
}

function take(reading: Reading, page: Uint8Array, offset: number, index: FrameIndex): void {
  const { stream } = reading;
  const isAfterGap: boolean = uint(page, SEQUENCE, 4) !== reading.sequence + 1;
  reading.sequence = uint(page, SEQUENCE, 4);
  reading.hasEnded = (page[FLAGS]! & ENDS) !== 0;
  // A page on which no packet ends has -1 here.
  const granule: number = page[GRANULE + 7]! < 0x80 ? uint(page, GRANULE, 8) : reading.granule;
  if (granule === 0 && !isAfterGap) {
    const headers: Uint8Array[] = reading.packets.from(page);
    if (stream.codec === "vorbis") stream.headers.push(...headers.slice(0, MOST_HEADERS - stream.headers.length));
    return;
  }
  if (stream.codec === "vorbis" && stream.headers.length < MOST_HEADERS) {
    throw badAudio("Ogg", "is damaged in the tables at its start, without which none of it can be decoded");
  }
  const samples: number = Math.max(0, granule - reading.granule);
  // A page says where it ends and not where it begins, so what was lost before it is counted as a part of it.
  if (isAfterGap) index.broken(Math.max(0, samples - reading.pageSamples));
  else reading.pageSamples = samples || reading.pageSamples;
  index.add(stream, offset, page.length, samples);
  reading.granule = granule;
}

/** Finds the pages of an Ogg file's Vorbis, Opus or FLAC sound whose checksums are right. */
export function* indexOgg(window: FileWindow, index: FrameIndex): Work<void> {
  let reading: Reading | undefined;
  for (let offset = 0; offset < window.end || !window.isLast; ) {
    if (offset + LONGEST_PAGE > window.end && !window.isLast) yield* window.advance(offset);
    const page: Uint8Array | undefined = pageAt(window.bytes, offset - window.start);
    if (page && page[FLAGS]! & BEGINS && (!reading || reading.granule > 0)) reading = begin(page) ?? reading;
    else if (page && uint(page, SERIAL, 4) === reading?.serial) take(reading, page, offset, index);
    offset += page?.length ?? 1;
  }
  if (!reading) throw badAudio("Ogg", "is damaged at its start, or holds no Vorbis, Opus or FLAC sound");
  if (!reading.hasEnded) index.faults.push({ kind: "cut-off" });
}
