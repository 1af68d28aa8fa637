import { createMemory } from "../../wasm/index.ts";
import { LOCATIONS } from "../../z80/index.ts";
import {
  CANVAS_MEMORY_SIZE,
  CELLS,
  CHANGED,
  COLOURS,
  DOUBLED,
  DRAWN,
  type Kernels,
  kernelsOn,
  LINE_OFFSETS,
  MASKS,
  PALETTE,
  PIXELS,
  ROW_COLOURS,
  ROWS,
} from "./canvas-kernels.ts";
import { attributeOffset, bitmapOffset, PAPER_LINES } from "./display-file.ts";

/** RGBA pixels. At 640 wide, each is half as wide as it is high. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** A view into a larger buffer, which the next picture reuses. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** Whether it differs from the picture before. */
  readonly changed: boolean;
}

const NORMAL_LEVEL = 0xd7;
const BRIGHT_LEVEL = 0xff;
/** Blue, red and green are bits 0 to 2 of a colour. */
export const BRIGHT = 8;

export function rgbaOf(colour: number): number[] {
  const level = colour & BRIGHT ? BRIGHT_LEVEL : NORMAL_LEVEL;
  return [colour & 2 ? level : 0, colour & 4 ? level : 0, colour & 1 ? level : 0, 0xff];
}

export function colourPair(ink: number, paper: number): number {
  return ink | (paper << 4);
}

/** The address of the table that gives the `colourPair` of each attribute. */
export function colourTable(isFlashSwapped: boolean): number {
  return COLOURS + (isFlashSwapped ? 0x100 : 0);
}

function writeTables(buffer: ArrayBuffer): void {
  const bytes = new Uint8Array(buffer);
  const masks = new Int32Array(buffer, MASKS);
  const doubled = new Uint16Array(buffer, DOUBLED);
  const offsets = new Uint16Array(buffer, LINE_OFFSETS);
  for (let line = 0; line < PAPER_LINES; line++) offsets.set([bitmapOffset(line), attributeOffset(line)], line * 2);
  for (let colour = 0; colour < 16; colour++) bytes.set(rgbaOf(colour), PALETTE + colour * 4);
  for (let byte = 0; byte < 0x100; byte++) {
    const bright = byte & 0x40 ? BRIGHT : 0;
    const [ink, paper] = [(byte & 7) | bright, ((byte >> 3) & 7) | bright];
    bytes[colourTable(false) + byte] = colourPair(ink, paper);
    bytes[colourTable(true) + byte] = byte & 0x80 ? colourPair(paper, ink) : colourPair(ink, paper);
    for (let bit = 0; bit < 8; bit++) {
      if (!(byte & (1 << bit))) continue;
      masks[byte * 8 + 7 - bit] = -1;
      doubled[byte]! |= 3 << (bit * 2);
    }
  }
}

/** Pixels, and the kernels that draw on them. It remembers each cell's look, and draws only those that differ. */
export class Canvas {
  /** The bytes that the kernels draw from, by location. */
  readonly seen: Uint8Array;
  kernels: Kernels;
  private readonly memory: WebAssembly.Memory = createMemory(CANVAS_MEMORY_SIZE);
  private readonly words: Int32Array = new Int32Array(this.memory.buffer);
  private pixels: Uint8ClampedArray<ArrayBuffer> = new Uint8ClampedArray();

  constructor() {
    this.seen = new Uint8Array(this.memory.buffer, 0, LOCATIONS);
    this.kernels = kernelsOn(this.memory, false);
    writeTables(this.memory.buffer);
  }

  /** A wide picture has sixteen pixels to a cell. */
  begin(isWide: boolean): void {
    const size = CELLS * (isWide ? 16 : 8) * 4;
    this.words[CHANGED >> 2] = 0;
    if (this.pixels.length === size) return;
    this.pixels = new Uint8ClampedArray(this.memory.buffer, PIXELS, size);
    this.kernels = kernelsOn(this.memory, isWide);
    this.words.fill(-1, DRAWN >> 2, (DRAWN >> 2) + CELLS);
    for (let row = 0; row < ROWS; row++) this.forgetRow(row);
  }

  /** To be called for a row that is drawn other than by `kernels.rows`. */
  forgetRow(row: number): void {
    this.words[(ROW_COLOURS >> 2) + row] = -1;
  }

  /** Draws a cell of 8 or 16 dots in any two pixel values. The kernels will take it to be unlike any look of theirs. */
  paint(cell: number, dots: number, count: number, ink: number, paper: number): void {
    const { words } = this;
    const width = this.pixels.length / 4 / CELLS;
    const first = (PIXELS >> 2) + cell * width;
    const stretch = width > count ? 1 : 0;
    words[(DRAWN >> 2) + cell] = -1;
    for (let x = 0; x < width; x++) {
      const pixel = (dots >> (count - 1 - (x >> stretch))) & 1 ? ink : paper;
      if (words[first + x] !== pixel) words[CHANGED >> 2] = 1;
      words[first + x] = pixel;
    }
  }

  end(): Picture {
    const { pixels } = this;
    return { width: pixels.length / 4 / ROWS, height: ROWS, pixels, changed: this.words[CHANGED >> 2] !== 0 };
  }
}
