import { checkText } from "../arguments.ts";
import {
  type Cell,
  CHARACTER_SET,
  type Display,
  FONT_SIZE,
  Font,
  type Reading,
  readCells,
  readRows,
  SYSVAR,
} from "../basic-rom/index.ts";
import type { Board, Picture } from "../ula/index.ts";

const TIMEX_MODE_BITS = 7;

/** Whether two arrays of whole, aligned words hold the same. */
function isSame(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const ours = new Int32Array(a.buffer, a.byteOffset, a.length >> 2);
  const theirs = new Int32Array(b.buffer, b.byteOffset, b.length >> 2);
  for (let i = 0; i < ours.length; i++) if (ours[i] !== theirs[i]) return false;
  return true;
}

/** What the machine is showing. */
export class Screen {
  readonly #board: Board;
  readonly #romCharacters: Uint8Array;
  #font: { characters: Uint8Array; font: Font } | undefined;
  /** Text is asked for after every frame by anything that waits for it, and seldom changes. */
  #read: Reading | undefined;

  /** @internal */
  constructor(board: Board, basicRom: Uint8Array) {
    this.#board = board;
    this.#romCharacters = basicRom.subarray(CHARACTER_SET, CHARACTER_SET + FONT_SIZE);
  }

  /** The 24 lines, one under another. */
  text(): string {
    return this.lines().join("\n");
  }

  /** 24 strings, without their trailing spaces. "▒" stands for pixels that are no character. */
  lines(): string[] {
    return this.#rows().map((row) => row.trimEnd());
  }

  /** Whether some text is on the screen, even if it runs over the end of a line. */
  shows(wanted: string | RegExp): boolean {
    const text =
      typeof (wanted as RegExp)?.exec === "function"
        ? wanted
        : checkText("The text of shows, if not a RegExp,", wanted as string);
    const views = [this.#rows().join(""), this.text()];
    return views.some((view) => (typeof text === "string" ? view.includes(text) : view.search(text) >= 0));
  }

  /** Each character with its colours: 24 rows of 32, or of 64 in Timex hi-res. */
  cells(): Cell[][] {
    return readCells(this.#display(), this.#currentFont());
  }

  /** A copy of the 6,912 bytes of the display file, as in an SCR file. */
  bytes(): Uint8Array {
    return this.#board.displayFile().slice();
  }

  /** The last whole frame as the beam drew it, with its border. The pixels are overwritten by the next call. */
  picture(options?: { flash?: boolean; now?: boolean }): Picture {
    return this.#board.picture(options);
  }

  #display(): Display {
    const board = this.#board;
    const timexMode = board.model.paging === "timex" ? board.latches.ff : 0;
    return timexMode & TIMEX_MODE_BITS
      ? { memory: board.bank(5), timexMode }
      : { memory: board.displayFile(), timexMode: 0 };
  }

  /** The ROM's characters, and any others that a program has pointed CHARS at. */
  #currentFont(): Font {
    const address = this.#board.peekWord(SYSVAR.CHARS) + 0x100;
    const isOwn = address >= 0x4000 && address + FONT_SIZE <= 0x10000;
    const characters = isOwn ? this.#board.read(address, FONT_SIZE) : new Uint8Array(0);
    if (!this.#font || !isSame(this.#font.characters, characters)) {
      this.#font = { characters, font: new Font([this.#romCharacters, characters]) };
      this.#read = undefined;
    }
    return this.#font.font;
  }

  #rows(): readonly string[] {
    const font = this.#currentFont();
    this.#read = readRows(this.#display(), font, this.#read);
    return this.#read.rows;
  }
}
