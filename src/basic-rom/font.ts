import { toUnicode } from "./language/index.ts";

/** A character, and whether its pixels are the wrong way round. */
export interface Glyph {
  readonly char: string;
  readonly inverse: boolean;
}

/** The length of a character set: 96 characters of 8 rows. */
export const FONT_SIZE = 768;

/** In the sixteen codes from here, bit 0 is the top right quarter, 1 top left, 2 bottom right and 3 bottom left. */
const FIRST_BLOCK = 0x80;

/** Finds characters by their 64 pixels, given as the top and the bottom four rows. */
export class Font {
  readonly #glyphs: Map<number, Map<number, Glyph>> = new Map();

  /** Where two shapes are the same, block graphics win, then earlier sets, then upright over inverse. */
  constructor(characterSets: readonly Uint8Array[]) {
    const half = (bits: number): number => (bits & 1 ? 0x0f0f0f0f : 0) | (bits & 2 ? 0xf0f0f0f0 : 0);
    for (let bits = 0; bits < 16; bits++) {
      this.#add(half(bits), half(bits >> 2), { char: toUnicode(FIRST_BLOCK + bits)!, inverse: false });
    }
    for (const set of characterSets) {
      const rows = new DataView(set.buffer, set.byteOffset, set.length);
      for (const inverse of [false, true]) {
        const flip = inverse ? -1 : 0;
        for (let offset = 0; offset + 8 <= set.length; offset += 8) {
          const char = toUnicode(32 + offset / 8)!;
          this.#add(rows.getInt32(offset) ^ flip, rows.getInt32(offset + 4) ^ flip, { char, inverse });
        }
      }
    }
  }

  find(top: number, bottom: number): Glyph | undefined {
    return this.#glyphs.get(top)?.get(bottom);
  }

  #add(top: number, bottom: number, glyph: Glyph): void {
    const byBottom = this.#glyphs.get(top) ?? new Map<number, Glyph>();
    this.#glyphs.set(top, byBottom);
    if (!byBottom.has(bottom)) byBottom.set(bottom, glyph);
  }
}
