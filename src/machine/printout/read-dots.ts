import { asLine, type Font } from "../../basic-rom/index.ts";
import { PAPER_ROW_BYTES } from "../../ula/index.ts";

const LINE_ROWS = 8;
export const PICTURE = "▒";
/** Where else a line may begin, in rows from the end of the one before. A character's top row is often blank. */
const SHIFTS = [1, 2, 3, 4, 5, 6, 7, -1];

function lineAt(dots: Uint8Array, font: Font, row: number): string {
  const fourRows = (at: number): number =>
    [0, 1, 2, 3].reduce((bits, down) => (bits << 8) | (dots[at + down * PAPER_ROW_BYTES] ?? 0), 0);
  const found = Array.from({ length: PAPER_ROW_BYTES }, (_, column) => {
    const at = row * PAPER_ROW_BYTES + column;
    return font.find(fourRows(at), fourRows(at + 4 * PAPER_ROW_BYTES));
  });
  return asLine(found)
    .map(({ char }) => char)
    .join("")
    .trimEnd();
}

const hasWords = (text: string): boolean => /[a-z\d]/i.test(text);

/** The characters among rows of dots, as lines of text. It finds its place again after a picture of any height. */
export function readDots(dots: Uint8Array, font: Font): string[] {
  const lines: string[] = [];
  for (let row = 0; row * PAPER_ROW_BYTES < dots.length; row += LINE_ROWS) {
    const text = lineAt(dots, font, row);
    const isLost = text.includes(PICTURE) && !hasWords(text);
    const shift = isLost ? SHIFTS.find((rows) => hasWords(lineAt(dots, font, row + rows))) : undefined;
    row += shift ?? 0;
    lines.push(shift ? lineAt(dots, font, row) : text);
  }
  return lines;
}
