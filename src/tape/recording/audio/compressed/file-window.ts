import type { ByteSource } from "../../../source.ts";
import { bytesAt, type Work } from "../work.ts";

const READ_BYTES: number = 2 ** 20;

/** The part of a file that a search for frames has reached. It only moves forwards. */
export class FileWindow {
  bytes: Uint8Array = new Uint8Array();
  /** Where `bytes` begins in the file. */
  start: number = 0;
  /** Whether `bytes` runs to the end of the file. */
  isLast: boolean = false;
  #room: Uint8Array = new Uint8Array(2 * READ_BYTES);

  constructor(
    private readonly file: ByteSource,
    private readonly progress: (fraction: number) => void,
  ) {}

  get end(): number {
    return this.start + this.bytes.length;
  }

  /** Forgets what lies before this offset, which must be no more than a megabyte back, and reads more. */
  *advance(offset: number): Work<void> {
    const kept: Uint8Array = this.bytes.subarray(offset - this.start);
    const more: Uint8Array = yield* bytesAt(this.file, offset + kept.length, READ_BYTES);
    this.#room.set(kept);
    this.#room.set(more, kept.length);
    this.bytes = this.#room.subarray(0, kept.length + more.length);
    this.start = offset;
    this.isLast = more.length < READ_BYTES || this.end === this.file.size;
    this.progress(Math.min(1, this.end / this.file.size));
  }
}
