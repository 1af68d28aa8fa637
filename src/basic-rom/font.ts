/** A character, and whether its pixels are the wrong way round. */
export interface Glyph {
  readonly char: string;
  readonly inverse: boolean;
}

/** The length of a character set: 96 characters of 8 rows. */
export const FONT_SIZE = 768;

const NOT_ASCII: Readonly<Record<number, string>> = { 94: "↑", 96: "£", 127: "©" };
/** Codes 80 to 8F: bit 0 is the top right quarter, 1 top left, 2 bottom right, 3 bottom left. */
const BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█";

/** Finds characters by their 64 pixels, given as the top and the bottom four rows. */
export class Font {
  readonly #glyphs: Map<number, Map<number, Glyph>> = new Map();

  /** Where two shapes are the same, block graphics win, then earlier sets, then upright over inverse. */
  constructor(characterSets: readonly Uint8Array[]) {
    const half = (bits: number): number => (bits & 1 ? 0x0f0f0f0f : 0) | (bits & 2 ? 0xf0f0f0f0 : 0);
    for (const [code, char] of [...BLOCKS].entries()) this.#add(half(code), half(code >> 2), { char, inverse: false });
    for (const set of characterSets) {
      const rows = new DataView(set.buffer, set.byteOffset, set.length);
      for (const inverse of [false, true]) {
        const flip = inverse ? -1 : 0;
        for (let offset = 0; offset + 8 <= set.length; offset += 8) {
          const code = 32 + offset / 8;
          const char = NOT_ASCII[code] ?? String.fromCharCode(code);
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
