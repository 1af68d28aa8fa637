/** A growing buffer that speaks WebAssembly's variable-length encodings. */
export class ByteWriter {
  private buffer: Uint8Array<ArrayBuffer> = new Uint8Array(1024);
  length: number = 0;

  byte(value: number): this {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
    return this;
  }

  unsigned(value: number): this {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.byte(rest | 0x80);
    return this.byte(rest);
  }

  signed(value: number): this {
    let rest = value;
    for (; rest < -0x40 || rest > 0x3f; rest >>= 7) this.byte(rest | 0x80);
    return this.byte(rest & 0x7f);
  }

  append(bytes: ArrayLike<number>): this {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  /** An ASCII name, after its length. */
  name(text: string): this {
    return this.unsigned(text.length).append(Array.from(text, (letter) => letter.charCodeAt(0)));
  }

  /** What `write` writes, after its length. */
  sized(write: (content: ByteWriter) => void): this {
    const content = new ByteWriter();
    write(content);
    return this.unsigned(content.length).append(content.bytes());
  }

  bytes(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(extra: number): void {
    if (this.length + extra <= this.buffer.length) return;
    const larger = new Uint8Array((this.length + extra) * 2);
    larger.set(this.buffer);
    this.buffer = larger;
  }
}
