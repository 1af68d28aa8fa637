/** RGBA pixels. At 640 wide, each is half as wide as it is high. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** Whether it differs from the picture before. */
  readonly changed: boolean;
}

/** The picture is this many cells across, each one byte of paper wide and one line high. */
export const COLUMNS = 40;
export const ROWS = 240;

const NORMAL = 0xd7;
const BRIGHT = 0xff;
/** Blue, red and green are bits 0 to 2 of a colour, and bit 3 is BRIGHT. */
const PALETTE = new Int32Array(
  Uint8Array.from({ length: 16 * 4 }, (_, index) => {
    const [colour, channel] = [index >> 2, index & 3];
    return channel === 3 ? 0xff : colour & [2, 4, 1][channel]! ? (colour & 8 ? BRIGHT : NORMAL) : 0;
  }).buffer,
);

/** A cell's sixteen half-width dots, with its two colours above them. */
export function cell(dots: number, ink: number, paper: number): number {
  return dots | (ink << 16) | (paper << 20);
}

/** Each bit of a byte, twice. */
export const DOUBLED: Uint16Array = Uint16Array.from({ length: 256 }, (_, byte) => {
  let dots = 0;
  for (let bit = 0; bit < 8; bit++) dots |= ((byte >> bit) & 1) * (3 << (bit * 2));
  return dots;
});

/** Pixels, and the cells that they were last drawn from, so that only cells that differ are drawn again. */
export class Canvas {
  private readonly drawn: Int32Array = new Int32Array(COLUMNS * ROWS).fill(-1);
  private readonly words: Int32Array<ArrayBuffer>;
  private readonly pixels: Uint8ClampedArray<ArrayBuffer>;

  constructor(readonly cellWidth: 8 | 16) {
    this.words = new Int32Array(COLUMNS * cellWidth * ROWS);
    this.pixels = new Uint8ClampedArray(this.words.buffer);
  }

  /** Draws the cells that differ, and says whether there were any. */
  draw(cells: Int32Array): boolean {
    const { drawn, words, cellWidth } = this;
    const stride = 16 / cellWidth;
    let changed = false;
    for (let index = 0; index < cells.length; index++) {
      const wanted = cells[index]!;
      if (wanted === drawn[index]) continue;
      drawn[index] = wanted;
      changed = true;
      const paper = PALETTE[wanted >> 20]!;
      const difference = PALETTE[(wanted >> 16) & 15]! ^ paper;
      let dots = wanted << 16;
      for (let at = index * cellWidth, end = at + cellWidth; at < end; at += 4) {
        words[at] = paper ^ (difference & (dots >> 31));
        words[at + 1] = paper ^ (difference & ((dots << stride) >> 31));
        words[at + 2] = paper ^ (difference & ((dots << (stride * 2)) >> 31));
        words[at + 3] = paper ^ (difference & ((dots << (stride * 3)) >> 31));
        dots <<= stride * 4;
      }
    }
    return changed;
  }

  picture(changed: boolean): Picture {
    return { width: COLUMNS * this.cellWidth, height: ROWS, pixels: this.pixels, changed };
  }
}
