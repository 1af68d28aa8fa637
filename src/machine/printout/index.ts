/** What was printed, as text and as a picture. It is loaded only when one of those is asked for. */
import { CHARACTER_SET, FONT_SIZE, Font, loadRoms, toUnicode } from "../../basic-rom/index.ts";
import { joinBytes } from "../../bytes.ts";
import { type ModelId, PAPER_LINES_KEPT, PAPER_ROW_BYTES, type Picture, type Printout } from "../../ula/index.ts";
import { type PaperPart, readEpson } from "./epson.ts";
import { PICTURE, readDots } from "./read-dots.ts";

/** RGBA, one pixel for each dot, black on white. */
export interface PaperPicture extends Omit<Picture, "changed"> {
  /** The paper is longer than a picture may be, and this is its beginning. */
  readonly isCut: boolean;
}

const FIRST_CHARACTER = 0x20;
const LAST_CHARACTER = 0x7f;
const UNKNOWN = 0x3f;
const LINE_BYTES = 8 * PAPER_ROW_BYTES;
const MOST_BYTES = PAPER_LINES_KEPT * LINE_BYTES;

async function romCharacters(model: ModelId = "48"): Promise<Uint8Array> {
  return (await loadRoms(model))[0]!.subarray(CHARACTER_SET, CHARACTER_SET + FONT_SIZE);
}

function partsOf({ dots, sent }: Printout): PaperPart[] {
  return [{ dots }, ...readEpson(sent)];
}

/** A printer's own characters above 127 are not known to us. */
const printable = (code: number): number => (code > LAST_CHARACTER ? UNKNOWN : code);

/** One line for each printed line. Dots are read back as the ROM's characters, with "▒" where they are none. */
export async function printoutText(printout: Printout): Promise<string> {
  const sinclair = await romCharacters();
  const text = textIn(printout, new Font([sinclair]));
  // A Timex 2068 has its own m and w. Its ROM is fetched only when something could not be read without it.
  return text.includes(PICTURE) ? textIn(printout, new Font([sinclair, await romCharacters("ts2068")])) : text;
}

function textIn(printout: Printout, font: Font): string {
  const lines: string[][] = [];
  let bands: Uint8Array[] = [];
  const readBands = (): void => {
    if (bands.length > 0) lines.push(readDots(joinBytes(bands), font));
    bands = [];
  };
  for (const part of partsOf(printout)) {
    if ("dots" in part) bands.push(part.dots);
    else {
      readBands();
      lines.push([part.line.map((code) => toUnicode(printable(code))).join("")]);
    }
  }
  readBands();
  return lines.flatMap((some) => some.map((line) => `${line}\n`)).join("");
}

/** A line of characters as dots, wrapped at the paper's edge. */
function drawLine(line: readonly number[], characters: Uint8Array): Uint8Array {
  const dots = new Uint8Array(Math.max(1, Math.ceil(line.length / PAPER_ROW_BYTES)) * LINE_BYTES);
  for (const [index, code] of line.entries()) {
    const at = Math.floor(index / PAPER_ROW_BYTES) * LINE_BYTES + (index % PAPER_ROW_BYTES);
    const shape = (printable(code) - FIRST_CHARACTER) * 8;
    for (let row = 0; row < 8; row++) dots[at + row * PAPER_ROW_BYTES] = characters[shape + row]!;
  }
  return dots;
}

/** The paper, 256 dots wide. Text that a 128K sent is drawn in the ROM's characters. */
export async function printoutPicture(printout: Printout): Promise<PaperPicture> {
  const characters = await romCharacters();
  const drawn: Uint8Array[] = [];
  let size = 0;
  for (const part of partsOf(printout)) {
    if (size > MOST_BYTES) break;
    drawn.push("dots" in part ? part.dots : drawLine(part.line, characters));
    size += drawn.at(-1)!.length;
  }
  const dots = joinBytes(drawn).subarray(0, MOST_BYTES);
  const pixels = new Uint8ClampedArray(dots.length * 8 * 4).fill(0xff);
  for (let dot = 0; dot < dots.length * 8; dot++) {
    if (dots[dot >> 3]! & (0x80 >> (dot & 7))) pixels.fill(0, dot * 4, dot * 4 + 3);
  }
  return { width: 8 * PAPER_ROW_BYTES, height: dots.length / PAPER_ROW_BYTES, pixels, isCut: size > MOST_BYTES };
}
