/** Bits packed into bytes, top bit first. Any spare bits of the last byte are 0. */
export interface Bits {
  readonly bytes: Uint8Array;
  readonly count: number;
}

export class BitWriter {
  count: number = 0;
  private bytes: Uint8Array = new Uint8Array(32);

  push(bit: number): void {
    const index = this.count >> 3;
    if (index === this.bytes.length) {
      const grown = new Uint8Array(2 * index);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes[index]! |= bit << (7 - (this.count++ & 7));
  }

  pop(): void {
    this.set(--this.count, 0);
  }

  set(index: number, bit: number): void {
    const mask = 0x80 >> (index & 7);
    this.bytes[index >> 3] = (this.bytes[index >> 3]! & ~mask) | (bit ? mask : 0);
  }

  append(bits: Bits, from: number = 0, to: number = bits.count): void {
    for (let i = from; i < to; i++) this.push(bitAt(bits, i));
  }

  /** The first `count` bits. */
  take(count: number = this.count): Bits {
    const bytes = this.bytes.slice(0, (count + 7) >> 3);
    if (count & 7) bytes[bytes.length - 1]! &= 0xff00 >> (count & 7);
    return { bytes, count };
  }
}

export function bitAt(bits: Bits, index: number): number {
  return (bits.bytes[index >> 3]! >> (7 - (index & 7))) & 1;
}
