import { deflateSync, inflateSync, zlibSync } from "fflate";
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
    if (this.#batch.length >= BATCH_SIZE) this.#pack();
  }

  /** Its blocks so far. More frames may follow. */
  blocks(): Uint8Array {
    // Other emulators cannot take an input block with no frames, so there is one of no fetches and no reads.
    const last = this.frames > 0 ? this.#batch : [0, 0, 0, 0];
    const packed = zlibSync(joinBytes([...this.#packed.map((batch) => inflateSync(batch)), last]));
    const snapshot = header(SNAPSHOT, this.szx.length);
    snapshot.set(ascii("SZX"), SNAPSHOT.extension);
    viewOf(snapshot).setUint32(SNAPSHOT.length, this.szx.length, true);
    const input = header(INPUT, packed.length);
    viewOf(input).setUint32(INPUT.frames, Math.max(1, this.frames), true);
    viewOf(input).setUint32(INPUT.tstate, this.tstate, true);
    viewOf(input).setUint32(INPUT.flags, FLAG.compressed, true);
    return joinBytes([snapshot, this.szx, input, packed]);
  }

  #pack(): void {
    this.#packed.push(deflateSync(Uint8Array.from(this.#batch)));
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
    if (this.#take.frames > 0) this.#finished.push(this.#take.blocks());
    this.#take = new Take(szx, tstate);
  }

  addFrame(fetches: number, reads: readonly number[]): void {
    this.#take.addFrame(fetches, reads);
    this.frames++;
  }

  /** The file so far. More may be added afterwards. */
  file(): Uint8Array {
    const start = new Uint8Array(FILE_HEADER.size);
    start.set(SIGNATURE);
    start[FILE_HEADER.minor] = MINOR_VERSION;
    const creator = header(CREATOR, 0);
    creator.set(ascii(OUR_NAME), CREATOR.name);
    creator[CREATOR.major] = 1;
    return joinBytes([start, creator, ...this.#finished, this.#take.blocks()]);
  }
}
