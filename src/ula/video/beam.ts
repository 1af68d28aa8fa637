import { BYTES, highByte, type JournalPage, LOCATIONS, lowPart, type Z80 } from "../../z80/index.ts";
import { LATCH } from "../layout.ts";
import type { Memory } from "../memory/memory.ts";
import type { Model } from "../models.ts";
import { BORDER_BITS, SHADOW_SCREEN, TIMEX } from "../port-bits.ts";
import { BRIGHT, Canvas, colourPair, colourTable, type Picture } from "./canvas.ts";
import { COLUMNS, LEFT, RIGHT, ROWS, TOP } from "./canvas-kernels.ts";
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

/** The ULA fetches two cells at a time, so a change of screen misses one that the beam has not reached (ptime). */
const PAGING_LAG = 2;
const ROW_TSTATES = COLUMNS * CELL_TSTATES;
const { palette: FIRST_LATCH, p7ffd: PAGING_LATCH, ff: TIMEX_LATCH } = LATCH;
/** For each latch from the first, the bits that affect the picture. */
const VISIBLE_BITS = new Uint8Array(LOCATIONS - FIRST_LATCH);
VISIBLE_BITS.fill(0xff, 0, LATCH.paletteMode - FIRST_LATCH + 1);
VISIBLE_BITS[LATCH.fe - FIRST_LATCH] = BORDER_BITS;
VISIBLE_BITS[PAGING_LATCH - FIRST_LATCH] = SHADOW_SCREEN;
VISIBLE_BITS[TIMEX_LATCH - FIRST_LATCH] = 0xff;
/** For each 32 bytes of a display file, the first and the last row that show them. */
const FIRST_ROW = new Uint8Array(SECOND_FILE / PAPER_COLUMNS).fill(ROWS);
const LAST_ROW = new Uint8Array(SECOND_FILE / PAPER_COLUMNS);
for (let line = 0; line < PAPER_LINES; line++) {
  for (const part of [bitmapOffset(line) / PAPER_COLUMNS, attributeOffset(line) / PAPER_COLUMNS]) {
    FIRST_ROW[part] = Math.min(FIRST_ROW[part]!, TOP + line);
    LAST_ROW[part] = TOP + line;
  }
}

/**
 * Draws the last whole frame, after the event. It copies the display files and latches, undoes the journal back to
 * the start of that frame, and makes each write again. Drawing catches up with the beam only when a write would change
 * what the beam has passed.
 */
export class Beam {
  private readonly canvas: Canvas = new Canvas();
  private readonly seen: Uint8Array = this.canvas.seen;
  private readonly painter: PalettePainter = new PalettePainter(this.canvas);
  private colours: number = 0;
  private snow: SnowCells | undefined;
  /** The parts of the core's memory that the picture is made from. */
  private readonly sources: readonly Uint8Array[];
  /** When the beam reaches the first cell. */
  private start: number = 0;
  /** The next cell to be drawn. */
  private row: number = 0;
  private column: number = 0;

  constructor(
    private readonly model: Model,
    private readonly z80: Z80,
    private readonly memory: Memory,
  ) {
    const { bytes } = z80.memory;
    const files = memory.displayFiles.map((file) => bytes.subarray(file, file + DISPLAY_FILE_SIZE));
    this.sources = [...files, bytes.subarray(FIRST_LATCH, LATCH.ay)];
  }

  /** With no `firstPixel`, it draws the screen as it stands instead. */
  draw(firstPixel: number | undefined, isFlashSwapped: boolean, snow?: SnowCells): Picture {
    this.snow = snow;
    const { seen } = this;
    const { current, previous } = this.z80.journal;
    for (const source of this.sources) seen.set(source, source.byteOffset - BYTES);
    if (firstPixel !== undefined) this.undo(current);
    const modes = firstPixel === undefined ? 0 : this.undo(previous);
    this.colours = colourTable(isFlashSwapped);
    this.canvas.begin(((modes | seen[TIMEX_LATCH]!) & TIMEX.hiRes) !== 0);
    this.row = this.column = 0;
    if (firstPixel !== undefined) {
      this.start = firstPixel - TOP * this.model.lineTStates - LEFT * CELL_TSTATES;
      this.replay(previous);
    }
    this.finishRows(ROWS);
    return this.canvas.end();
  }

  /** Takes back a page of writes, and gives every bit that they set in the Timex port. */
  private undo({ words, length }: JournalPage): number {
    const { seen } = this;
    let modes = 0;
    for (let at = 2 * length - 2; at >= 0; at -= 2) {
      const location = lowPart(words[at]!);
      seen[location] = highByte(words[at]!);
      if (location === TIMEX_LATCH) modes |= highByte(words[at + 1]!);
    }
    return modes;
  }

  private replay({ words, length }: JournalPage): void {
    const { seen, start, snow } = this;
    const { lineTStates } = this.model;
    for (let at = 0; at < 2 * length; at += 2) {
      const location = lowPart(words[at]!);
      const byte = highByte(words[at + 1]!);
      const since = lowPart(words[at + 1]!) - start;
      if (location >= FIRST_LATCH) {
        const isVisible = (seen[location]! ^ byte) & VISIBLE_BITS[location - FIRST_LATCH]!;
        if (isVisible) this.catchUp(since + (location === PAGING_LATCH ? PAGING_LAG : 0), 0, ROWS);
      } else {
        const part = (location >> 5) & 0xff;
        const first = FIRST_ROW[part]!;
        const last = LAST_ROW[part]!;
        // Snow shows bytes on rows that are not their own.
        if ((last >= this.row && since > first * lineTStates) || snow) this.catchUp(since, first, last);
      }
      seen[location] = byte;
    }
  }

  /** Draws the rows that the beam has passed, and the part of its own if that is from `first` to `last`. */
  private catchUp(since: number, first: number, last: number): void {
    const { lineTStates } = this.model;
    // Past the end of one row, the beam counts as being at the start of the next.
    const row = Math.floor((since - ROW_TSTATES) / lineTStates) + 1;
    this.finishRows(Math.min(row, ROWS));
    if (row !== this.row || row === ROWS || row < first || row > last) return;
    // A write shows from the cell that the beam is in when the write ends.
    const column = Math.floor((since - row * lineTStates) / CELL_TSTATES);
    if (column > this.column) this.column = this.sweep(row, this.column, column);
  }

  private finishRows(end: number): void {
    if (this.row >= end) return;
    const { seen } = this;
    const mode = seen[TIMEX_LATCH]!;
    const isPlain = !this.snow && !(mode & TIMEX.hiRes) && !(seen[LATCH.paletteMode]! & PALETTE_MODE.on);
    for (; this.row < end && (this.column > 0 || !isPlain); this.row++) {
      this.sweep(this.row, this.column, COLUMNS);
      this.column = 0;
    }
    if (this.row === end) return;
    const file = this.memory.shownFile(seen);
    const isHiColour = mode & TIMEX.hiColour;
    const attributes = isHiColour ? this.memory.map.banks[5]! + SECOND_FILE : file;
    const border = colourPair(0, seen[LATCH.fe]! & BORDER_BITS);
    this.canvas.kernels.rows(this.row, end, border, this.colours, file, attributes, isHiColour);
    this.row = end;
  }

  /** Draws part of a row, and gives the column that it reached. */
  private sweep(row: number, from: number, to: number): number {
    const { seen } = this;
    const mode = seen[TIMEX_LATCH]!;
    const line = row - TOP;
    const start = row * COLUMNS;
    const first = Math.max(from, LEFT);
    const end = Math.min(to, RIGHT);
    this.canvas.forgetRow(row);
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
