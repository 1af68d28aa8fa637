import { attributeOffset, bitmapOffset } from "../ula/index.ts";
import type { Font, Glyph } from "./font.ts";

/** One character position. `char` is "▒" where the pixels are no character. */
export interface Cell {
  readonly char: string;
  readonly inverse: boolean;
  readonly ink: number;
  readonly paper: number;
  readonly bright: boolean;
  readonly flash: boolean;
}

/** What the video circuit is showing. */
export interface Display {
  /** The RAM bank on show. Timex modes also use its second half. */
  readonly memory: Uint8Array;
  /** The last byte written to a Timex's port FF; 0 on other machines. */
  readonly timexMode: number;
}

const ROWS = 24;
const COLUMNS = 32;
const BITMAP_WORDS = (ROWS * COLUMNS * 8) / 4;
const SECOND_SCREEN = 0x2000;
const MODE_SECOND_SCREEN = 1;
const MODE_HI_COLOUR = 2;
const MODE_HI_RES = 4;

const PICTURE: Glyph = { char: "▒", inverse: false };
const INVERSE_SPACE: Glyph = { char: " ", inverse: true };

function fourRows(memory: Uint8Array, at: number): number {
  return (memory[at]! << 24) | (memory[at + 0x100]! << 16) | (memory[at + 0x200]! << 8) | memory[at + 0x300]!;
}

function glyphsOfRow({ memory, timexMode }: Display, font: Font, row: number): Glyph[] {
  const first = timexMode & MODE_SECOND_SCREEN ? SECOND_SCREEN : 0;
  const screens = timexMode & MODE_HI_RES ? [first, SECOND_SCREEN] : [first];
  const found: (Glyph | undefined)[] = [];
  for (let column = 0; column < COLUMNS; column++) {
    for (const screen of screens) {
      const at = screen + bitmapOffset(8 * row) + column;
      found.push(font.find(fourRows(memory, at), fourRows(memory, at + 0x400)));
    }
  }
  return asLine(found);
}

/** What a row of cells reads as, given what the font made of each. */
export function asLine(found: readonly (Glyph | undefined)[]): Glyph[] {
  const glyphs = found.map((glyph) => glyph ?? PICTURE);
  // A solid block and an inverse space have the same pixels: it is a space where it adjoins inverse text.
  const claim = (solid: number, neighbour: number): void => {
    if (glyphs[solid]!.char === "█" && glyphs[neighbour]!.inverse) glyphs[solid] = INVERSE_SPACE;
  };
  for (let i = 1; i < glyphs.length; i++) claim(i, i - 1);
  for (let i = glyphs.length - 2; i >= 0; i--) claim(i, i + 1);
  return glyphs;
}

function attributeAt({ memory, timexMode }: Display, row: number, column: number): number {
  if (timexMode & MODE_HI_RES) {
    const ink = (timexMode >> 3) & 7;
    return 0x40 | ((7 - ink) << 3) | ink;
  }
  // Each line of a cell has its own colours here; a middle one is where a letter has pixels.
  if (timexMode & MODE_HI_COLOUR) return memory[SECOND_SCREEN + bitmapOffset(8 * row + 4) + column]!;
  return memory[(timexMode & MODE_SECOND_SCREEN ? SECOND_SCREEN : 0) + attributeOffset(8 * row) + column]!;
}

/** A display, and what was read from it. */
export interface Reading {
  readonly display: Display;
  readonly rows: readonly string[];
}

/** One bit for each row whose pixels differ. Both displays are of whole, aligned words, and in the same mode. */
function changedRows(a: Display, b: Display): number {
  const words = ({ memory }: Display): Int32Array =>
    new Int32Array(memory.buffer, memory.byteOffset, memory.length >> 2);
  const [ours, theirs] = [words(a), words(b)];
  let rows = 0;
  for (let file = 0; file < ours.length; file += SECOND_SCREEN >> 2) {
    for (let word = 0; word < BITMAP_WORDS; word++) {
      // Each third of the screen has 512 words, and each line of a row has 8.
      if (ours[file + word] !== theirs[file + word]) rows |= 1 << (((word >> 9) << 3) | ((word >> 3) & 7));
    }
  }
  return rows;
}

/**
 * 24 rows of 32 characters, or of 64 in Timex hi-res. Given the last reading in the same font, it reads only the rows
 * that have changed, and gives that reading back if none has.
 */
export function readRows(display: Display, font: Font, last?: Reading): Reading {
  const changed = last?.display.timexMode === display.timexMode ? changedRows(last.display, display) : -1;
  if (changed === 0) return last!;
  const rows = Array.from({ length: ROWS }, (_, row) => {
    if (!(changed & (1 << row))) return last!.rows[row]!;
    let text = "";
    for (const glyph of glyphsOfRow(display, font, row)) text += glyph.char;
    return text;
  });
  return { display: { ...display, memory: display.memory.slice() }, rows };
}

/** The same characters as `readRows`, with their colours. */
export function readCells(display: Display, font: Font): Cell[][] {
  return Array.from({ length: ROWS }, (_, row) =>
    glyphsOfRow(display, font, row).map((glyph, column): Cell => {
      const attribute = attributeAt(display, row, column);
      return {
        ...glyph,
        ink: attribute & 7,
        paper: (attribute >> 3) & 7,
        bright: (attribute & 0x40) !== 0,
        flash: (attribute & 0x80) !== 0,
      };
    }),
  );
}
