import {
  blend,
  byLane,
  type Callee,
  type Code,
  load8,
  load16,
  load32,
  load128,
  ModuleBuilder,
  splat,
  type Value,
} from "../../wasm/index.ts";
import { LOCATIONS } from "../../z80/index.ts";
import { PAPER_COLUMNS, PAPER_LINES } from "./display-file.ts";

/** The picture is this many cells across, each one byte of paper wide and one line high. */
export const COLUMNS = 40;
export const ROWS = 240;
export const CELLS = COLUMNS * ROWS;
/** Where the paper lies among them. */
export const LEFT = (COLUMNS - PAPER_COLUMNS) / 2;
export const RIGHT = LEFT + PAPER_COLUMNS;
export const TOP = (ROWS - PAPER_LINES) / 2;

/** The canvas's memory. It starts with the bytes that the ULA sees, by location. */
export const PALETTE = LOCATIONS;
/** For each attribute a byte of ink, with paper in its high half; then the same with FLASH swapped. */
export const COLOURS = PALETTE + 16 * 4;
/** For each byte, 16 bits: each of its bits twice. */
export const DOUBLED = COLOURS + 0x200;
/** For each byte, eight 32-bit masks, leftmost pixel first. */
export const MASKS = DOUBLED + 0x200;
/** For each cell, 32 bits: the dots and colours that it was last drawn with. */
export const DRAWN = MASKS + 0x100 * 32;
/** For each row, 32 bits: the border and table of colours that `rows` last drew it with, or -1. */
export const ROW_COLOURS = DRAWN + CELLS * 4;
/** For each line of paper, the bitmap and then the attributes that `rows` last drew it from. */
const LINE_BYTES = ROW_COLOURS + ROWS * 4;
/** For each line of paper, 16 bits each: the offset of its bitmap, and of its attributes. */
export const LINE_OFFSETS = LINE_BYTES + PAPER_LINES * 2 * PAPER_COLUMNS;
export const CHANGED = LINE_OFFSETS + PAPER_LINES * 4;
export const PIXELS = CHANGED + 64;
export const CANVAS_MEMORY_SIZE = PIXELS + CELLS * 16 * 4;

/** Each draws the cells from `first` up to `end`, but for those that already look right. */
export interface Kernels {
  border(first: number, end: number, colours: number): void;
  /** `bitmap` and `attributes` are the locations for the first cell; `colours` is a table's address. */
  paper(first: number, end: number, colours: number, bitmap: number, attributes: number): void;
  /** Only on the wide canvas. Each cell is a byte from each of two locations. */
  hiRes(first: number, end: number, colours: number, left: number, right: number): void;
  /**
   * Whole rows, of which it passes over those that are drawn from the same bytes as last time. `bitmap` and
   * `attributes` are the locations of two files. With `isHiColour`, the second is laid out as a bitmap is.
   */
  rows(
    first: number,
    end: number,
    border: number,
    colours: number,
    bitmap: number,
    attributes: number,
    isHiColour: number,
  ): void;
}

/** `dots` has a byte for each eight pixels of the cell. */
function drawCell(code: Code, cell: Value, dots: Value, colours: Value, bytesWide: number): void {
  const look = code.hold(dots.or(colours.shiftLeft(16)));
  code.if(look.differsFrom(load32(DRAWN, cell.shiftLeft(2))), () => {
    code.store32(DRAWN, cell.shiftLeft(2), look);
    code.store32(CHANGED, 0, 1);
    const ink = splat(code.hold(load32(PALETTE, look.shiftRight(14).and(0x3c))));
    const paper = splat(code.hold(load32(PALETTE, look.shiftRight(18).and(0x3c))));
    const pixels = code.hold(cell.times(bytesWide * 32));
    for (let byte = 0; byte < bytesWide; byte++) {
      const eightDots = look.shiftRight((bytesWide - 1 - byte) * 8).and(0xff);
      const masks = code.hold(eightDots.shiftLeft(5));
      for (const half of [0, 16]) {
        code.store128(PIXELS + byte * 32 + half, pixels, blend(load128(MASKS + half, masks), ink, paper));
      }
    }
  });
}

function drawRows(code: Code, drawBorder: Callee, drawPaper: Callee): void {
  const [row, end, border, colours, bitmaps, attributeFile, isHiColour] = [0, 1, 2, 3, 4, 5, 6].map((index) =>
    code.parameter(index),
  ) as [Value, Value, Value, Value, Value, Value, Value];
  const look = code.hold(colours.shiftLeft(8).or(border));
  code.loop((again) => {
    const cell = row.times(COLUMNS);
    const line = code.hold(row.minus(TOP));
    const isRecoloured = code.hold(load32(ROW_COLOURS, row.shiftLeft(2)).differsFrom(look));
    const isPaper = line.isBelow(PAPER_LINES);
    code.if(isRecoloured, () => {
      code.store32(ROW_COLOURS, row.shiftLeft(2), look);
      code.call(drawBorder, cell, cell.plus(isPaper.choose(LEFT, RIGHT)), border);
      code.call(drawBorder, cell.plus(RIGHT), cell.plus(COLUMNS), border);
    });
    code.if(isPaper, () => {
      const bitmap = code.hold(bitmaps.plus(load16(LINE_OFFSETS, line.shiftLeft(2))));
      const attributes = code.hold(
        attributeFile.plus(load16(LINE_OFFSETS, line.shiftLeft(2).plus(isHiColour.choose(0, 2)))),
      );
      const kept = code.hold(line.times(2 * PAPER_COLUMNS));
      const bytes = [bitmap, attributes].flatMap((location) => [load128(0, location), load128(16, location)]);
      const differences = bytes.map((vector, index) => byLane("xor", vector, load128(LINE_BYTES + index * 16, kept)));
      code.if(code.anySet(differences.reduce((a, b) => byLane("or", a, b))).or(isRecoloured), () => {
        for (const [index, vector] of bytes.entries()) code.store128(LINE_BYTES + index * 16, kept, vector);
        code.call(drawPaper, cell.plus(LEFT), cell.plus(RIGHT), colours, bitmap, attributes);
      });
    });
    code.set(row, row.plus(1));
    code.branchIf(row.isBelow(end), again);
  });
}

function generate(isWide: boolean): WebAssembly.Module {
  const module = new ModuleBuilder();
  const kernel = (name: keyof Kernels, sources: number, look: (given: Value, ...bytes: Value[]) => Value[]): Callee => {
    return module.define(name, { parameters: 3 + sources, returns: false }, (code) => {
      const cell = code.parameter(0);
      const locations = Array.from({ length: sources }, (_, index) => code.parameter(3 + index));
      code.loop((again) => {
        const [dots, colours] = look(code.parameter(2), ...locations.map((location) => load8(0, location)));
        drawCell(code, cell, dots!, colours!, isWide ? 2 : 1);
        for (const counter of [cell, ...locations]) code.set(counter, counter.plus(1));
        code.branchIf(cell.isBelow(code.parameter(1)), again);
      });
    });
  };
  const border = kernel("border", 0, (colours) => [colours.and(0), colours]);
  const paper = kernel("paper", 2, (table, bitmap, attribute) => [
    isWide ? load16(DOUBLED, bitmap!.shiftLeft(1)) : bitmap!,
    load8(0, table.plus(attribute!)),
  ]);
  if (isWide) kernel("hiRes", 2, (colours, left, right) => [left!.shiftLeft(8).or(right!), colours]);
  module.define("rows", { parameters: 7, returns: false }, (code) => drawRows(code, border, paper));
  return new WebAssembly.Module(module.encode());
}

const modules = new Map<boolean, WebAssembly.Module>();

export function kernelsOn(memory: WebAssembly.Memory, isWide: boolean): Kernels {
  if (!modules.has(isWide)) modules.set(isWide, generate(isWide));
  return new WebAssembly.Instance(modules.get(isWide)!, { env: { memory } }).exports as unknown as Kernels;
}
