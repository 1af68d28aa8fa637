import { TAPE_CLOCK_HZ, type Tape, TapePlayer, type TapePosition } from "../../tape/index.ts";
import { type Board, frameTStates, type Model } from "../../ula/index.ts";

/** An exact place on a tape. Times are in the machine's own T-states, with their fractions. */
export interface Spot {
  position: TapePosition;
  /** The length of the stretch of signal that is under the head, and how much of it is still to come. */
  stretch: number;
  left: number;
}

/** An instruction can run this far past the end of the frame, and read the signal there. */
const OVERHANG = 64;
/** In a frame. No recorder makes so many, and a tape that claims more is slowed down so that it costs no more. */
const MOST_STRETCHES = 2048;
const edges = new Int32Array(MOST_STRETCHES);

/** Moves one tape past the head, in step with the machine's clock. */
export class Transport {
  readonly tape: Tape;
  readonly #player: TapePlayer;
  readonly #frame: number;
  /** A tape takes the same seconds on every model, and so more T-states on a faster one. */
  readonly #scale: number;
  #stretch: number = 0;
  #left: number = 0;

  constructor(tape: Tape, model: Model) {
    this.tape = tape;
    this.#player = new TapePlayer(tape, {
      is48K: model.paging !== "128" && model.paging !== "plus2a",
      stopAtSelect: true,
    });
    this.#frame = frameTStates(model);
    this.#scale = model.clockHz / TAPE_CLOCK_HZ;
  }

  get spot(): Spot {
    return { position: this.#player.position, stretch: this.#stretch, left: this.#left };
  }

  set spot(spot: Spot) {
    this.#player.position = spot.position;
    this.#stretch = spot.stretch;
    this.#left = spot.left;
  }

  get block(): number {
    return this.#player.block;
  }

  /** T-states of the tape's clock since the block began. */
  get elapsed(): number {
    return Math.max(0, this.#player.position.elapsed - this.#left / this.#scale);
  }

  /** Even the closing edge has been played. */
  get finished(): boolean {
    return this.block >= this.tape.blocks.length && this.#left === 0 && !this.#player.position.open;
  }

  /** Frames of silence still to come, or undefined if there is sound under the head. */
  get silenceLeft(): number | undefined {
    return this.#stretch > 2 * this.#frame ? this.#left / this.#frame : undefined;
  }

  peekRecord(): number | "end" | undefined {
    return this.#player.peekRecord();
  }

  skipRecord(): void {
    this.#player.skipRecord();
    this.#stretch = this.#left = 0;
  }

  seek(block: number): void {
    this.#player.seek(block);
    this.#stretch = this.#left = 0;
  }

  seekRecord(record: number): void {
    this.#player.seekRecord(record);
    this.#stretch = this.#left = 0;
  }

  /** Lets time pass. If the tape halts on the way, gives TAPE_STOP, TAPE_END or TAPE_SELECT. */
  advance(tstates: number): number | undefined {
    let left = this.#left - tstates;
    for (let count = 0; left < 0 && count < MOST_STRETCHES; count++) {
      const length = this.#player.next();
      if (length < 0) {
        this.#stretch = this.#left = 0;
        return length;
      }
      this.#stretch = length * this.#scale;
      left += this.#stretch;
    }
    this.#left = Math.max(0, left);
    return undefined;
  }

  /** Gives the board the signal for the rest of its frame, without moving. The tape was here at T-state `since`. */
  feed(board: Board, since: number): void {
    const player = this.#player;
    const here = player.position;
    const now = board.tstate;
    let levelNow = here.level;
    let level = levelNow;
    let count = 0;
    let time = since + this.#left;
    for (let stretches = 0; time < this.#frame + OVERHANG && stretches < MOST_STRETCHES; stretches++) {
      const length = player.next();
      if (length < 0) break;
      if (player.level !== level) {
        level = player.level;
        if (time <= now) levelNow = level;
        else edges[count++] = Math.ceil(time);
      }
      time += length * this.#scale;
    }
    player.position = here;
    board.setTapeSignal(levelNow, edges.subarray(0, count));
  }
}
