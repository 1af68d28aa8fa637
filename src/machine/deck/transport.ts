import { TAPE_CLOCK_HZ, TAPE_END, type Tape, TapePlayer, type TapePosition } from "../../tape/index.ts";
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
/** A closing edge and a pause or two. */
const TRAILING_STRETCHES = 4;

/** Moves one tape past the head, in step with the machine's clock. */
export class Transport {
  readonly tape: Tape;
  readonly #player: TapePlayer;
  readonly #frame: number;
  /** A tape takes the same seconds on every model, and so more T-states on a faster one. */
  readonly #scale: number;
  #stretch: number = 0;
  #left: number = 0;
  /** What looking ahead has found, until the tape next moves. It is asked for in every frame of a wait. */
  #ahead: { record?: [number | "end" | undefined]; isSpent?: boolean } = {};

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
    this.#ahead = {};
  }

  get block(): number {
    return this.#player.block;
  }

  /** T-states of the tape's clock since the block began. */
  get elapsed(): number {
    return Math.max(0, this.#player.position.elapsed - this.#left / this.#scale);
  }

  /** Nothing is left but the silence after the last block. */
  get isSpent(): boolean {
    if (this.#ahead.isSpent === undefined) {
      const here = this.#player.position;
      this.#ahead.isSpent = Array.from({ length: TRAILING_STRETCHES }, () => this.#player.next()).includes(TAPE_END);
      this.#player.position = here;
    }
    return this.#ahead.isSpent;
  }

  /** Frames of silence still to come, or undefined if there is sound under the head. */
  get silenceLeft(): number | undefined {
    return this.#stretch > 2 * this.#frame ? this.#left / this.#frame : undefined;
  }

  peekRecord(): number | "end" | undefined {
    this.#ahead.record ??= [this.#player.peekRecord()];
    return this.#ahead.record[0];
  }

  skipRecord(): void {
    this.#player.skipRecord();
    this.#settle();
  }

  seek(block: number): void {
    this.#player.seek(block);
    this.#settle();
  }

  seekRecord(record: number): void {
    this.#player.seekRecord(record);
    this.#settle();
  }

  /** Lets time pass. If the tape halts on the way, gives TAPE_STOP, TAPE_END or TAPE_SELECT. */
  advance(tstates: number): number | undefined {
    let left = this.#left - tstates;
    if (left < 0) this.#ahead = {};
    for (let count = 0; left < 0 && count < MOST_STRETCHES; count++) {
      const length = this.#player.next();
      if (length < 0) {
        this.#settle();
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
    const edges: number[] = [];
    let time = since + this.#left;
    for (let stretches = 0; time < this.#frame + OVERHANG && stretches < MOST_STRETCHES; stretches++) {
      const length = player.next();
      if (length < 0) break;
      if (player.level !== level) {
        level = player.level;
        if (time <= now) levelNow = level;
        else edges.push(Math.ceil(time));
      }
      time += length * this.#scale;
    }
    player.position = here;
    board.setTapeSignal(levelNow, edges);
  }

  /** The tape has been moved, and is between two stretches. */
  #settle(): void {
    this.#stretch = this.#left = 0;
    this.#ahead = {};
  }
}
