import type { Machine } from "../machine/index.ts";

export interface Picture {
  readonly width: number;
  readonly height: number;
  /** RGBA. */
  readonly pixels: Uint8ClampedArray;
}

const [CELLS, ATTRIBUTES] = [768, 6144];
/** A picture with fewer cells than this in use, or a fifth of those of an earlier one, says little. */
const ENOUGH_CELLS: number = 96;
const MUCH_MORE: number = 5;
/** Code that is loaded or unpacked over the screen gives it more colour pairs than any artist would. */
const MOST_ATTRIBUTES: number = 96;
const [FLASH, MOST_FLASHING] = [0x80, 16];
const TAPE_ADVICE: RegExp = /(stop|turn +off) +(the +|your +)?(tape|cassette|recorder)|par[ae] +(la +cinta|el +cas)/i;
const LOAD_MESSAGE: RegExp = /^(Program|Bytes|(Character|Number) array): /m;
const TIMEX_MODES: number = 7;

/** How many cells show something: a shape that can be seen, or a colour other than the background's. */
export function cellsInUse({ board, model }: Machine): number {
  if (model.paging === "timex" && board.latches.ff & TIMEX_MODES) return CELLS;
  const screen: Uint8Array = board.displayFile();
  const plain: number[] = new Array<number>(8).fill(0);
  for (let cell = 0; cell < CELLS; cell++) {
    const attribute: number = screen[ATTRIBUTES + cell]!;
    const [ink, paper] = [attribute & 7, (attribute >> 3) & 7];
    let [any, all] = [0, 0xff];
    for (let at = ((cell & 0x300) << 3) | (cell & 0xff), rows = 8; rows > 0; rows--, at += 256) {
      any |= screen[at]!;
      all &= screen[at]!;
    }
    if (any === 0 || ink === paper) plain[paper]!++;
    else if (all === 0xff) plain[ink]!++;
  }
  return CELLS - Math.max(...plain);
}

/** Whether the screen holds code or data, and not a picture. */
export function showsRubbish({ board }: Machine): boolean {
  return new Set(board.displayFile().subarray(ATTRIBUTES)).size > MOST_ATTRIBUTES;
}

/** The same of each third of it. Programs that are short of room keep code in one third, and still run. */
export function isAllRubbish({ board }: Machine): boolean {
  const colours = (third: number): Uint8Array =>
    board
      .displayFile()
      .subarray(ATTRIBUTES + third * 256)
      .subarray(0, 256);
  return [0, 1, 2].every((third) => new Set(colours(third).filter((each) => each & FLASH)).size > MOST_FLASHING);
}

export function asksToStopTape({ screen }: Machine): boolean {
  return screen.shows(TAPE_ADVICE);
}

export function takePicture({ screen }: Machine, now: boolean = false): Picture {
  const { width, height, pixels } = screen.picture({ now });
  return { width, height, pixels: pixels.slice() };
}

/** Keeps the fullest picture of a run, in case the last one says little. */
export class BestPicture {
  #best: Picture | undefined;
  #worth: number = 0;
  readonly #machine: Machine;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** `now` is for the middle of a frame, when a load may have put a picture there that the next will overwrite. */
  consider(now?: boolean): void {
    // A picture that is being drawn gains a cell at a time, and is not worth taking for each.
    if (cellsInUse(this.#machine) <= this.#worth * 1.1 || showsRubbish(this.#machine)) return;
    const worth: number = this.#worthNow();
    if (worth > this.#worth) [this.#best, this.#worth] = [takePicture(this.#machine, now), worth];
  }

  /** What is on the screen, unless it says little and an earlier picture said much more. */
  choose(now?: boolean): Picture {
    const worth: number = this.#worthNow();
    const isOutdone: boolean = worth < ENOUGH_CELLS && worth * MUCH_MORE < this.#worth;
    return isOutdone ? this.#best! : takePicture(this.#machine, now);
  }

  #worthNow(): number {
    const cells: number = cellsInUse(this.#machine);
    // A loading screen often has such a message over it, and is still a picture.
    const isLoadersText: boolean = cells < 2 * ENOUGH_CELLS && LOAD_MESSAGE.test(this.#machine.screen.text());
    return cells / (isLoadersText || asksToStopTape(this.#machine) ? 2 * MUCH_MORE : 1);
  }
}
