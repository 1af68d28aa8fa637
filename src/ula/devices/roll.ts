/** Bytes that are only ever added to, so that what was there at any moment can be handed out without a copy. */
export class Roll {
  private buffer: Uint8Array = new Uint8Array();
  private length: number = 0;

  constructor(private readonly most: number) {}

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** The array has no room to spare, so the next addition copies it and leaves it as it was. */
  set bytes(bytes: Uint8Array) {
    this.buffer = bytes;
    this.length = bytes.length;
  }

  /** False if they do not fit. */
  add(bytes: ArrayLike<number>): boolean {
    const length = this.length + bytes.length;
    if (length > this.most) return false;
    if (length > this.buffer.length) {
      const larger = new Uint8Array(Math.min(2 * length, this.most));
      larger.set(this.bytes);
      this.buffer = larger;
    }
    this.buffer.set(bytes, this.length);
    this.length = length;
    return true;
  }
}
