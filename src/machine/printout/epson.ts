import { PAPER_ROW_BYTES } from "../../ula/index.ts";

/** A stretch of paper: one line of character codes, or rows of dots. */
export type PaperPart = { readonly line: readonly number[] } | { readonly dots: Uint8Array };

const [TAB, LINE_FEED, FORM_FEED, RETURN, ESC] = [0x09, 0x0a, 0x0c, 0x0d, 0x1b];
const SPACE = 0x20;
const TAB_STOP = 8;
/** The commands that are followed by one byte. */
const ONE_ARGUMENT = "!%-/3AIJNQRSUWahijklmpqrstwx";
/** For each bit-image command, its columns to a dot of the paper. The ROMs' COPY sends each pixel three times by L. */
const COLUMNS_PER_DOT: Readonly<Record<string, number>> = { K: 1.5, L: 3, Y: 3, Z: 6 };
/** The same by the first argument of ESC *. */
const COLUMNS_BY_MODE = [1.5, 3, 3, 6, 2, 1.8, 2.25];
/** A bit image is eight pins high, and COPY gives each pixel two. */
const PINS_PER_ROW = 2;
const BAND_ROWS = 8 / PINS_PER_ROW;

/** Reads what was sent to a serial or parallel printer as an Epson would, for that is what the 128K's ROMs expect. */
class EpsonReader {
  readonly parts: PaperPart[] = [];
  private at: number = 0;
  private line: number[] = [];
  /** The bit image that is under the print head, and how far along it the head is. */
  private band: Uint8Array | undefined;
  private bandDots: number = 0;
  private bandRows: number = BAND_ROWS;

  constructor(private readonly sent: Uint8Array) {
    while (this.at < sent.length) this.take(this.next());
    if (this.line.length > 0 || this.band) this.feed();
  }

  private next(): number {
    return this.sent[this.at++] ?? 0;
  }

  private take(byte: number): void {
    const { line } = this;
    if (byte === ESC) this.command(String.fromCharCode(this.next()));
    else if (byte === TAB) line.push(...Array(TAB_STOP - (line.length % TAB_STOP)).fill(SPACE));
    else if (byte >= SPACE) line.push(byte);
    else if (byte === LINE_FEED || byte === FORM_FEED) this.feed();
    else if (byte === RETURN && this.sent[this.at] !== LINE_FEED && this.sent[this.at - 2] !== LINE_FEED) this.feed();
  }

  private command(name: string): void {
    const columnsPerDot = name === "*" ? (COLUMNS_BY_MODE[this.next()] ?? 3) : COLUMNS_PER_DOT[name];
    const argument = ONE_ARGUMENT.includes(name) ? this.next() : 0;
    if (columnsPerDot) this.bitImage(this.next() | (this.next() << 8), columnsPerDot);
    // ESC 3 gives the line spacing in thirds of a pin. The other spacings are a whole band or more.
    else if (name === "3") this.bandRows = Math.min(Math.ceil(argument / 3 / PINS_PER_ROW), BAND_ROWS);
    else if ("012@A".includes(name)) this.bandRows = BAND_ROWS;
  }

  private bitImage(count: number, columnsPerDot: number): void {
    const columns = this.sent.subarray(this.at, this.at + count);
    this.at += count;
    this.band ??= new Uint8Array(BAND_ROWS * PAPER_ROW_BYTES);
    for (let column = 0; column < columns.length && this.bandDots < 8 * PAPER_ROW_BYTES; column += columnsPerDot) {
      const dot = this.bandDots++;
      for (let row = 0; row < BAND_ROWS; row++) {
        const isStruck = columns[Math.floor(column)]! & (0x80 >> (row * PINS_PER_ROW));
        if (isStruck) this.band[row * PAPER_ROW_BYTES + (dot >> 3)]! |= 0x80 >> (dot & 7);
      }
    }
  }

  private feed(): void {
    if (this.line.length > 0 || !this.band) this.parts.push({ line: this.line });
    if (this.band) this.parts.push({ dots: this.band.subarray(0, this.bandRows * PAPER_ROW_BYTES) });
    this.line = [];
    this.band = undefined;
    this.bandDots = 0;
  }
}

export function readEpson(sent: Uint8Array): PaperPart[] {
  return new EpsonReader(sent).parts;
}
