import type { JournalPage, Z80 } from "../z80/index.ts";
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
import { LATCH } from "./layout.ts";
import type { Memory } from "./memory.ts";
import type { Model } from "./models.ts";
import { BORDER_BITS, SHADOW_SCREEN, TIMEX } from "./port-bits.ts";

const LEFT = (COLUMNS - PAPER_COLUMNS) / 2;
const RIGHT = LEFT + PAPER_COLUMNS;
const TOP = (ROWS - PAPER_LINES) / 2;
/** The ULA fetches two cells at a time, so a change of screen misses one that the beam has not reached (ptime). */
const PAGING_LAG = 2;
/** Of a location in a display file, the bits that say which line of bitmap or row of attributes it is in. */
const LINE_BITS = SECOND_FILE - PAPER_COLUMNS;

/**
 * Draws the last whole frame, after the event. It copies the display files and latches, undoes the journal back to
 * the start of that frame, and then follows the beam, making each write again when its time comes.
 */
export class Beam {
  private readonly canvas: Canvas = new Canvas();
  private readonly seen: Uint8Array = this.canvas.seen;
  private colours: number = 0;

  constructor(
    private readonly model: Model,
    private readonly z80: Z80,
    private readonly memory: Memory,
  ) {}

  /** With no `firstPixel`, it draws the screen as it stands instead. */
  draw(firstPixel: number | undefined, isFlashSwapped: boolean): Picture {
    const { seen } = this;
    const { bytes } = this.z80.memory;
    const { current, previous: writes } = this.z80.journal;
    for (const file of this.memory.displayFiles) seen.set(bytes.subarray(file, file + DISPLAY_FILE_SIZE), file);
    seen.set(bytes.subarray(LATCH.fe, LATCH.ay), LATCH.fe);
    const modes = firstPixel === undefined ? 0 : this.undo(current, writes);
    const entries = firstPixel === undefined ? 0 : writes.length;
    this.colours = colourTable(isFlashSwapped);
    this.canvas.begin(((modes | seen[LATCH.ff]!) & TIMEX.hiRes) !== 0);

    let entry = 0;
    let rowStart = (firstPixel ?? 0) - TOP * this.model.lineTStates - LEFT * CELL_TSTATES;
    for (let row = 0; row < ROWS; row++, rowStart += this.model.lineTStates) {
      let column = 0;
      for (; entry < entries; entry++) {
        const location = writes.location(entry);
        const byte = writes.after(entry);
        // A write shows from the cell that the beam is in when the write ends.
        const along = writes.tstate(entry) + (location === LATCH.p7ffd ? PAGING_LAG : 0) - rowStart;
        const from = (along / CELL_TSTATES) | 0;
        if (from >= COLUMNS) break;
        if (from > column && this.alters(row - TOP, location, byte)) column = this.sweep(row, column, from);
        seen[location] = byte;
      }
      this.sweep(row, column, COLUMNS);
    }
    return this.canvas.end();
  }

  /** Takes back both pages of writes, and gives every bit that the earlier one set in the Timex port. */
  private undo(later: JournalPage, earlier: JournalPage): number {
    const { seen } = this;
    let modes = 0;
    for (let entry = later.length - 1; entry >= 0; entry--) seen[later.location(entry)] = later.before(entry);
    for (let entry = earlier.length - 1; entry >= 0; entry--) {
      const location = earlier.location(entry);
      seen[location] = earlier.before(entry);
      if (location === LATCH.ff) modes |= earlier.after(entry);
    }
    return modes;
  }

  /** Whether a write could change how a line looks, so that the part which the beam has passed must be drawn first. */
  private alters(line: number, location: number, byte: number): boolean {
    const changes = this.seen[location]! ^ byte;
    if (location === LATCH.fe) return (changes & BORDER_BITS) !== 0;
    if (location === LATCH.p7ffd) return (changes & SHADOW_SCREEN) !== 0;
    const offset = location & LINE_BITS;
    return location === LATCH.ff || offset === bitmapOffset(line) || offset === attributeOffset(line);
  }

  /** Draws part of a row, and gives the column that it reached. */
  private sweep(row: number, from: number, to: number): number {
    const { seen } = this;
    const { kernels } = this.canvas;
    const mode = seen[LATCH.ff]!;
    const hiResInk = BRIGHT | ((mode >> 3) & 7);
    const border = colourPair(0, mode & TIMEX.hiRes ? hiResInk ^ 7 : seen[LATCH.fe]! & BORDER_BITS);
    const line = row - TOP;
    const start = row * COLUMNS;
    const first = Math.max(from, LEFT);
    const end = Math.min(to, RIGHT);
    if (line < 0 || line >= PAPER_LINES || first >= end) {
      kernels.border(start + from, start + to, border);
      return to;
    }
    if (from < first) kernels.border(start + from, start + first, border);
    if (end < to) kernels.border(start + end, start + to, border);
    const file = this.memory.shownFile(seen);
    const bitmap = file + bitmapOffset(line) + first - LEFT;
    const secondFile = this.memory.map.banks[5]! + SECOND_FILE;
    const other =
      (mode & TIMEX.hiColour ? secondFile + bitmapOffset(line) : file + attributeOffset(line)) + first - LEFT;
    if (mode & TIMEX.hiRes)
      kernels.hiRes(start + first, start + end, colourPair(hiResInk, hiResInk ^ 7), bitmap, other);
    else kernels.paper(start + first, start + end, this.colours, bitmap, other);
    return to;
  }
}
