import { type JournalPage, LOCATIONS, type Z80 } from "../z80/index.ts";
import { Canvas, COLUMNS, cell, DOUBLED, type Picture, ROWS } from "./canvas.ts";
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
import { BORDER_BITS, TIMEX } from "./port-bits.ts";

const LEFT = (COLUMNS - PAPER_COLUMNS) / 2;
const TOP = (ROWS - PAPER_LINES) / 2;
/** The ULA fetches two cells at a time, so a change of screen misses one that the beam has not reached (ptime). */
const PAGING_LAG = 2;

/** The colours of each attribute as a `cell`, and then the same with FLASH swapped. */
const COLOURS = [false, true].map((isSwapped) =>
  Int32Array.from({ length: 256 }, (_, attribute) => {
    const bright = (attribute & 0x40) >> 3;
    const [ink, paper] = [(attribute & 7) | bright, ((attribute >> 3) & 7) | bright];
    return isSwapped && attribute & 0x80 ? cell(0, paper, ink) : cell(0, ink, paper);
  }),
);

/**
 * Draws the last whole frame, after the event. It copies the display files and latches, undoes the journal back to
 * the start of that frame, and then follows the beam, making each write again when its time comes.
 */
export class Beam {
  /** The bytes that the ULA would have seen, by location. */
  private readonly seen: Uint8Array = new Uint8Array(LOCATIONS);
  private readonly cells: Int32Array = new Int32Array(COLUMNS * ROWS);
  private canvas: Canvas = new Canvas(8);
  private colours: Int32Array = COLOURS[0]!;
  private showsHiRes: boolean = false;

  constructor(
    private readonly model: Model,
    private readonly z80: Z80,
    private readonly memory: Memory,
  ) {}

  draw(firstPixel: number, isFlashSwapped: boolean): Picture {
    const { seen } = this;
    const { bytes } = this.z80.memory;
    const { current, previous: writes } = this.z80.journal;
    for (const file of this.memory.displayFiles) seen.set(bytes.subarray(file, file + DISPLAY_FILE_SIZE), file);
    seen.set(bytes.subarray(LATCH.fe, LATCH.ay), LATCH.fe);
    this.undo(current);
    this.undo(writes);
    this.colours = COLOURS[isFlashSwapped ? 1 : 0]!;
    this.showsHiRes = false;

    let entry = 0;
    for (let row = 0; row < ROWS; row++) {
      const rowStart = firstPixel + (row - TOP) * this.model.lineTStates - LEFT * CELL_TSTATES;
      let column = 0;
      for (; entry < writes.length; entry++) {
        // A write shows from the cell that the beam is in when the write ends.
        const location = writes.location(entry);
        const time = writes.tstate(entry) + (location === LATCH.p7ffd ? PAGING_LAG : 0);
        const from = Math.floor((time - rowStart) / CELL_TSTATES);
        if (from >= COLUMNS) break;
        if (from > column) column = this.sweep(row, column, from);
        seen[location] = writes.after(entry);
      }
      this.sweep(row, column, COLUMNS);
    }
    const cellWidth = this.showsHiRes ? 16 : 8;
    if (this.canvas.cellWidth !== cellWidth) this.canvas = new Canvas(cellWidth);
    return this.canvas.picture(this.canvas.draw(this.cells));
  }

  private undo(writes: JournalPage): void {
    for (let entry = writes.length - 1; entry >= 0; entry--) this.seen[writes.location(entry)] = writes.before(entry);
  }

  /** Works out the cells of part of a row, and gives the column that it reached. */
  private sweep(row: number, from: number, to: number): number {
    const { seen, cells } = this;
    const mode = seen[LATCH.ff]!;
    const hiResInk = 8 | ((mode >> 3) & 7);
    const border = cell(0, 0, mode & TIMEX.hiRes ? hiResInk ^ 7 : seen[LATCH.fe]! & BORDER_BITS);
    const line = row - TOP;
    const start = row * COLUMNS;
    let column = from;
    if (line >= 0 && line < PAPER_LINES) {
      for (; column < to && column < LEFT; column++) cells[start + column] = border;
      const end = Math.min(to, LEFT + PAPER_COLUMNS);
      const file = this.memory.shownFile(seen);
      const bitmap = file + bitmapOffset(line) - LEFT;
      const secondFile = this.memory.map.banks[5]! + SECOND_FILE;
      const second = (mode & TIMEX.hiColour ? secondFile + bitmapOffset(line) : file + attributeOffset(line)) - LEFT;
      if (mode & TIMEX.hiRes) {
        this.showsHiRes = true;
        for (; column < end; column++) {
          cells[start + column] = cell((seen[bitmap + column]! << 8) | seen[second + column]!, hiResInk, hiResInk ^ 7);
        }
      }
      const { colours } = this;
      for (; column < end; column++) {
        cells[start + column] = DOUBLED[seen[bitmap + column]!]! | colours[seen[second + column]!]!;
      }
    }
    for (; column < to; column++) cells[start + column] = border;
    return to;
  }
}
