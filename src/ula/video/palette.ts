import { LATCH } from "../layout.ts";
import type { Canvas } from "./canvas.ts";

/** The bits of `LATCH.paletteMode`. */
export const PALETTE_MODE = { on: 0x01, grey: 0x02 } as const;
/** Each of the four groups of sixteen entries has eight inks, and then eight papers. */
export const FIRST_PAPER = 8;

/** Hi-res has no attributes. Its colours are BRIGHT, and so come from the second group. */
const HI_RES_GROUP = 0x10;
const OPAQUE = 0xff00_0000;

/** Three bits, repeated to make eight. */
const level = (bits: number): number => (bits << 5) | (bits << 2) | (bits >> 1);

/** Each GGGRRRBB as a pixel. Blue's missing low bit is the OR of the other two. */
const COLOURS = Int32Array.from({ length: 0x100 }, (_, entry) => {
  const blue = entry & 3 ? ((entry & 3) << 1) | 1 : 0;
  return OPAQUE | level((entry >> 2) & 7) | (level(entry >> 5) << 8) | (level(blue) << 16);
});

/** Draws cells in the colours that ULAplus has at the moment. Few programs use it, so it is plain code. */
export class PalettePainter {
  private readonly seen: Uint8Array;

  constructor(private readonly canvas: Canvas) {
    this.seen = canvas.seen;
  }

  border(first: number, end: number, entry: number): void {
    const colour = this.colour(entry);
    for (let cell = first; cell < end; cell++) this.canvas.paint(cell, 0, 8, colour, colour);
  }

  /** FLASH and BRIGHT choose the group. */
  paper(first: number, end: number, bitmap: number, attributes: number): void {
    const { seen } = this;
    for (let index = 0; index < end - first; index++) {
      const attribute = seen[attributes + index]!;
      const group = (attribute >> 6) << 4;
      const [ink, paper] = [group | (attribute & 7), group | FIRST_PAPER | ((attribute >> 3) & 7)];
      this.canvas.paint(first + index, seen[bitmap + index]!, 8, this.colour(ink), this.colour(paper));
    }
  }

  hiRes(first: number, end: number, ink: number, left: number, right: number): void {
    const { seen } = this;
    const [inkColour, paperColour] = [this.colour(HI_RES_GROUP | ink), this.colour(hiResPaper(ink))];
    for (let index = 0; index < end - first; index++) {
      this.canvas.paint(first + index, (seen[left + index]! << 8) | seen[right + index]!, 16, inkColour, paperColour);
    }
  }

  private colour(entry: number): number {
    const value = this.seen[LATCH.palette + entry]!;
    return this.seen[LATCH.paletteMode]! & PALETTE_MODE.grey ? OPAQUE | (value * 0x01_0101) : COLOURS[value]!;
  }
}

export function hiResPaper(ink: number): number {
  return HI_RES_GROUP | FIRST_PAPER | (ink ^ 7);
}
