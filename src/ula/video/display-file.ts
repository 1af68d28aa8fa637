export const PAPER_LINES = 192;
export const PAPER_COLUMNS = 32;
/** The beam crosses one byte's eight pixels in this many T-states. */
export const CELL_TSTATES = 4;
export const PAPER_TSTATES = PAPER_COLUMNS * CELL_TSTATES;
export const DISPLAY_FILE_SIZE = 6912;
/** How far Timex's second display file lies above the first. */
export const SECOND_FILE = 0x2000;

export function bitmapOffset(line: number): number {
  return ((line & 0xc0) << 5) | ((line & 7) << 8) | ((line & 0x38) << 2);
}

export function attributeOffset(line: number): number {
  return 0x1800 + (line >> 3) * PAPER_COLUMNS;
}
