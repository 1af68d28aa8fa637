import { Zlib } from "fflate";
import { joinBytes, viewOf } from "../../bytes.ts";
import {
  BLOCK,
  CREATOR,
  FILE_HEADER,
  FLAG,
  INPUT,
  MINOR_VERSION,
  OUR_NAME,
  SAME_READS,
  SIGNATURE,
  SNAPSHOT,
} from "./layout.ts";

/** Frames are packed in batches of about this many bytes. */
const BATCH_SIZE = 65_536;

const ascii = (text: string): Uint8Array => new TextEncoder().encode(text);

function header({ id, size }: { id: number; size: number }, bodyLength: number): Uint8Array {
  const bytes = new Uint8Array(size);
  bytes[0] = id;
  viewOf(bytes).setUint32(BLOCK.length, size + bodyLength, true);
  return bytes;
}

/** A snapshot, and the frames that follow it. They are packed as they come, so a long recording stays small. */
class Take {
  frames: number = 0;
  readonly #packed: Uint8Array[] = [];
  readonly #packer: Zlib = new Zlib((piece) => void this.#packed.push(piece.slice()));
  #batch: number[] = [];
  #lastReads: readonly number[] = [];

  constructor(
    private readonly szx: Uint8Array,
    private readonly tstate: number,
  ) {}

  addFrame(fetches: number, reads: readonly number[]): void {
    const last = this.#lastReads;
    const isSame = reads.length > 0 && reads.length === last.length && reads.every((byte, at) => byte === last[at]);
    const count = isSame ? SAME_READS : reads.length;
    this.#batch.push(fetches, fetches >> 8, count, count >> 8);
    if (!isSame) for (const byte of reads) this.#batch.push(byte);
    this.#lastReads = reads;
    this.frames++;
    if (this.#batch.length >= BATCH_SIZE) this.#pack(false);
  }

  finish(): Uint8Array {
    this.#pack(true);
    const packed = joinBytes(this.#packed);
    const snapshot = header(SNAPSHOT, this.szx.length);
    snapshot.set(ascii("SZX"), SNAPSHOT.extension);
    viewOf(snapshot).setUint32(SNAPSHOT.length, this.szx.length, true);
    const input = header(INPUT, packed.length);
    viewOf(input).setUint32(INPUT.frames, this.frames, true);
    viewOf(input).setUint32(INPUT.tstate, this.tstate, true);
    viewOf(input).setUint32(INPUT.flags, FLAG.compressed, true);
    return joinBytes([snapshot, this.szx, input, packed]);
  }

  #pack(isLast: boolean): void {
    this.#packer.push(Uint8Array.from(this.#batch), isLast);
    this.#batch = [];
  }
}

export class RzxWriter {
  /** In all takes. */
  frames: number = 0;
  readonly #finished: Uint8Array[] = [];
  #take: Take;

  constructor(szx: Uint8Array, tstate: number) {
    this.#take = new Take(szx, tstate);
  }

  /** A snapshot that no frame has followed is replaced. */
  addSnapshot(szx: Uint8Array, tstate: number): void {
    if (this.#take.frames > 0) this.#finished.push(this.#take.finish());
    this.#take = new Take(szx, tstate);
  }

  addFrame(fetches: number, reads: readonly number[]): void {
    this.#take.addFrame(fetches, reads);
    this.frames++;
  }

  finish(): Uint8Array {
    // Other emulators cannot take an input block with no frames.
    if (this.#take.frames === 0) this.addFrame(0, []);
    const start = new Uint8Array(FILE_HEADER.size);
    start.set(SIGNATURE);
    start[FILE_HEADER.minor] = MINOR_VERSION;
    const creator = header(CREATOR, 0);
    creator.set(ascii(OUR_NAME), CREATOR.name);
    creator[CREATOR.major] = 1;
    return joinBytes([start, creator, ...this.#finished, this.#take.finish()]);
  }
}
