import { type JournalPage, LOCATIONS, type Z80 } from "../../z80/index.ts";
import { LATCH } from "../layout.ts";
import type { Memory } from "../memory/memory.ts";
import type { Model } from "../models.ts";
import { BORDER_BITS, SHADOW_SCREEN, TIMEX } from "../port-bits.ts";
import { BRIGHT, Canvas, colourPair, colourTable, type Picture } from "./canvas.ts";
import { COLUMNS, ROWS } from "./canvas-kernels.ts";
import {
  attributeOffset,
  bitmapOffset,
  CELL_TSTATES,
  DISPLAY_FILE_SIZE,
  PAPER_COLUMNS,
  PAPER_LINES,
  SECOND_FILE,
} from "./display-file.ts";
import { FIRST_PAPER, hiResPaper, PALETTE_MODE, PalettePainter } from "./palette.ts";
import { type SnowCells, strayLocation } from "./snow.ts";

const LEFT = (COLUMNS - PAPER_COLUMNS) / 2;
const RIGHT = LEFT + PAPER_COLUMNS;
const TOP = (ROWS - PAPER_LINES) / 2;
/** The ULA fetches two cells at a time, so a change of screen misses one that the beam has not reached (ptime). */
const PAGING_LAG = 2;
/** Of a location in a display file, the bits that say which line of bitmap or row of attributes it is in. */
const LINE_BITS = SECOND_FILE - PAPER_COLUMNS;
const ROW_TSTATES = COLUMNS * CELL_TSTATES;
const { palette: FIRST_LATCH, p7ffd: PAGING_LATCH, ff: TIMEX_LATCH } = LATCH;
/** For each latch from the first, the bits that affect the picture. */
const VISIBLE_BITS = new Uint8Array(LOCATIONS - FIRST_LATCH);
VISIBLE_BITS.fill(0xff, 0, LATCH.paletteMode - FIRST_LATCH + 1);
VISIBLE_BITS[LATCH.fe - FIRST_LATCH] = BORDER_BITS;
VISIBLE_BITS[PAGING_LATCH - FIRST_LATCH] = SHADOW_SCREEN;
VISIBLE_BITS[TIMEX_LATCH - FIRST_LATCH] = 0xff;

/**
 * Draws the last whole frame, after the event. It copies the display files and latches, undoes the journal back to
 * the start of that frame, and then follows the beam, making each write again when its time comes.
 */
export class Beam {
  private readonly canvas: Canvas = new Canvas();
  private readonly seen: Uint8Array = this.canvas.seen;
  private readonly painter: PalettePainter = new PalettePainter(this.canvas);
  private colours: number = 0;
  private snow: SnowCells | undefined;

  constructor(
    private readonly model: Model,
    private readonly z80: Z80,
    private readonly memory: Memory,
  ) {}

  /** With no `firstPixel`, it draws the screen as it stands instead. */
  draw(firstPixel: number | undefined, isFlashSwapped: boolean, snow?: SnowCells): Picture {
    this.snow = snow;
    const { seen } = this;
    const { bytes } = this.z80.memory;
    const { current, previous: writes } = this.z80.journal;
    for (const file of this.memory.displayFiles) seen.set(bytes.subarray(file, file + DISPLAY_FILE_SIZE), file);
    seen.set(bytes.subarray(FIRST_LATCH, LATCH.ay), FIRST_LATCH);
    const modes = firstPixel === undefined ? 0 : this.undo(current, writes);
    const entries = firstPixel === undefined ? 0 : writes.length;
    this.colours = colourTable(isFlashSwapped);
    this.canvas.begin(((modes | seen[TIMEX_LATCH]!) & TIMEX.hiRes) !== 0);

    let entry = 0;
    let rowStart = (firstPixel ?? 0) - TOP * this.model.lineTStates - LEFT * CELL_TSTATES;
    for (let row = 0; row < ROWS; row++, rowStart += this.model.lineTStates) {
      entry = this.drawRow(row, rowStart, writes, entry, entries);
    }
    return this.canvas.end();
  }

  /** Draws a row, making the writes that end before it does. Gives the first entry that is left. */
  private drawRow(row: number, rowStart: number, writes: JournalPage, first: number, entries: number): number {
    const { seen } = this;
    const bitmap = bitmapOffset(row - TOP);
    const attributes = attributeOffset(row - TOP);
    let column = 0;
    let entry = first;
    for (; entry < entries; entry++) {
      const location = writes.location(entry);
      const byte = writes.after(entry);
      // A write shows from the cell that the beam is in when the write ends.
      const along = writes.tstate(entry) + (location === PAGING_LATCH ? PAGING_LAG : 0) - rowStart;
      if (along >= ROW_TSTATES) break;
      const line = location & LINE_BITS;
      const altersRow =
        location < FIRST_LATCH
          ? line === bitmap || line === attributes
          : ((seen[location]! ^ byte) & VISIBLE_BITS[location - FIRST_LATCH]!) !== 0;
      if (altersRow && along >= (column + 1) * CELL_TSTATES) {
        column = this.sweep(row, column, Math.floor(along / CELL_TSTATES));
      }
      seen[location] = byte;
    }
    this.sweep(row, column, COLUMNS);
    return entry;
  }

  /** Takes back both pages of writes, and gives every bit that the earlier one set in the Timex port. */
  private undo(later: JournalPage, earlier: JournalPage): number {
    const { seen } = this;
    let modes = 0;
    for (let entry = later.length - 1; entry >= 0; entry--) seen[later.location(entry)] = later.before(entry);
    for (let entry = earlier.length - 1; entry >= 0; entry--) {
      const location = earlier.location(entry);
      seen[location] = earlier.before(entry);
      if (location === TIMEX_LATCH) modes |= earlier.after(entry);
    }
    return modes;
  }

  /** Draws part of a row, and gives the column that it reached. */
  private sweep(row: number, from: number, to: number): number {
    const { seen } = this;
    const mode = seen[TIMEX_LATCH]!;
    const line = row - TOP;
    const start = row * COLUMNS;
    const first = Math.max(from, LEFT);
    const end = Math.min(to, RIGHT);
    if (line < 0 || line >= PAPER_LINES || first >= end) {
      this.border(start + from, start + to);
      return to;
    }
    if (from < first) this.border(start + from, start + first);
    if (end < to) this.border(start + end, start + to);
    const file = this.memory.shownFile(seen);
    const bitmap = file + bitmapOffset(line) + first - LEFT;
    const secondFile = this.memory.map.banks[5]! + SECOND_FILE;
    const other =
      (mode & TIMEX.hiColour ? secondFile + bitmapOffset(line) : file + attributeOffset(line)) + first - LEFT;
    if (!this.snow) this.paper(start + first, start + end, bitmap, other);
    else {
      for (let along = 0; along < end - first; along++) {
        const snow = this.snow[line * PAPER_COLUMNS + first - LEFT + along]!;
        const at = (location: number): number => (snow ? strayLocation(location + along, snow) : location + along);
        this.paper(start + first + along, start + first + along + 1, at(bitmap), at(other));
      }
    }
    return to;
  }

  private border(first: number, end: number): void {
    const { seen } = this;
    const mode = seen[TIMEX_LATCH]!;
    const hiResInk = (mode >> 3) & 7;
    const colour = seen[LATCH.fe]! & BORDER_BITS;
    if (seen[LATCH.paletteMode]! & PALETTE_MODE.on) {
      this.painter.border(first, end, mode & TIMEX.hiRes ? hiResPaper(hiResInk) : FIRST_PAPER | colour);
    } else this.canvas.kernels.border(first, end, colourPair(0, mode & TIMEX.hiRes ? BRIGHT | (hiResInk ^ 7) : colour));
  }

  /** `other` is where the attributes are, or in hi-res the second bitmap. */
  private paper(first: number, end: number, bitmap: number, other: number): void {
    const { seen } = this;
    const { kernels } = this.canvas;
    const mode = seen[TIMEX_LATCH]!;
    const ink = (mode >> 3) & 7;
    if (seen[LATCH.paletteMode]! & PALETTE_MODE.on) {
      if (mode & TIMEX.hiRes) this.painter.hiRes(first, end, ink, bitmap, other);
      else this.painter.paper(first, end, bitmap, other);
    } else if (mode & TIMEX.hiRes)
      kernels.hiRes(first, end, colourPair(BRIGHT | ink, BRIGHT | (ink ^ 7)), bitmap, other);
    else kernels.paper(first, end, this.colours, bitmap, other);
  }
}
