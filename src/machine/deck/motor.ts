import { type Block, createTape, TAPE_SELECT, type Tape } from "../../tape/index.ts";
import { type Board, frameTStates } from "../../ula/index.ts";
import { type Spot, Transport } from "./transport.ts";

/** "auto": running because a loader listens. "manual" and "held": started and stopped by hand. */
export type MotorMode = "stopped" | "auto" | "manual" | "held";

export interface MotorState {
  mode: MotorMode;
  /** The T-state of this frame at which the running tape was where its spot says. */
  since: number;
  /** Frames since a loader was last heard, and where the tape was then. */
  quiet: number;
  mark: Spot | undefined;
  spot: Spot | undefined;
  cue: { blocks: readonly Block[]; spot: Spot } | undefined;
}

/** Longer than the second for which a loader in the ROM's style stops listening once it has found a tone. */
const PATIENCE = 75;

/**
 * Runs a tape while a loader listens. The tape is the inserted one unless there is a cue: a few blocks that are
 * played first, such as a file from the user's own tape or a header with another name.
 */
export class Motor {
  inserted: Transport | undefined;
  cue: Transport | undefined;
  mode: MotorMode = "stopped";
  quiet: number = PATIENCE;
  #since: number = 0;
  #mark: Spot | undefined;
  readonly #board: Board;

  constructor(board: Board) {
    this.#board = board;
  }

  get active(): Transport | undefined {
    return this.cue ?? this.inserted;
  }

  get running(): boolean {
    return this.mode === "auto" || this.mode === "manual";
  }

  /** It is running by itself, and not through a gap. */
  get isSounding(): boolean {
    return this.mode === "auto" && this.active!.silenceLeft === undefined;
  }

  start(mode: "auto" | "manual"): void {
    if (!this.active || (mode === "auto" && !this.running && this.active.isSpent)) return;
    if (!this.running) {
      this.#since = this.#board.tstate;
      this.#mark = this.active.spot;
      this.active.feed(this.#board, this.#since);
    }
    this.mode = mode;
    this.quiet = 0;
  }

  stop(mode: "stopped" | "held" = "stopped"): void {
    if (this.running) {
      this.active!.advance(this.#board.tstate - this.#since);
      this.#board.setTapeSignal();
    }
    this.mode = mode;
    this.#mark = undefined;
  }

  /** Takes back whatever has played to nobody, as if a careful person had stopped the tape with the loader. */
  windBack(): void {
    const mark = this.#mark;
    if (this.mode !== "auto" || this.quiet < 2 || !mark) return;
    this.stop();
    this.active!.spot = mark;
  }

  insert(tape: Tape | undefined): void {
    this.setCue(undefined);
    this.inserted = tape && new Transport(tape, this.#board.model);
  }

  setCue(blocks: readonly Block[] | undefined): void {
    this.stop();
    this.cue = blocks && new Transport(createTape(blocks), this.#board.model);
  }

  /** Moves the tape on by the frame that has ended. True if it has come to a block that offers a choice. */
  advance(): boolean {
    if (!this.running) return false;
    const halt = this.active!.advance(frameTStates(this.#board.model) - this.#since);
    this.#since = 0;
    if (halt === undefined) return false;
    this.mode = "stopped";
    this.#mark = undefined;
    if (!this.cue) return halt === TAPE_SELECT;
    this.cue = undefined;
    return false;
  }

  /** Decides whether the tape runs in the frame that is beginning, and gives the board its signal if so. */
  steer(isHeard: boolean, readsKeyboard: boolean): void {
    this.quiet = isHeard ? 0 : Math.min(this.quiet + 1, PATIENCE);
    if (!this.running) {
      if (this.mode === "held" && this.quiet === PATIENCE) this.mode = "stopped";
      else if (this.mode === "stopped" && isHeard) this.start("auto");
      return;
    }
    const transport = this.active!;
    if (isHeard) {
      this.mode = "auto";
      this.#mark = transport.spot;
    } else if (this.mode === "auto" && this.quiet >= 2) {
      // A gap is left to pass while the program is busy, since some loaders time it. What follows it must wait.
      const silence = transport.silenceLeft;
      if (silence === undefined) {
        if (this.quiet === PATIENCE) this.windBack();
      } else if (readsKeyboard || silence < 2) this.stop();
      else this.#mark = transport.spot;
    }
    if (this.running) transport.feed(this.#board, 0);
  }

  capture(): MotorState {
    const { mode, quiet, inserted, cue } = this;
    return {
      mode,
      since: this.#since,
      quiet,
      mark: this.#mark,
      spot: inserted?.spot,
      cue: cue && { blocks: cue.tape.blocks, spot: cue.spot },
    };
  }

  restore(tape: Tape | undefined, state: MotorState): void {
    const { model } = this.#board;
    if (tape !== this.inserted?.tape) this.inserted = tape && new Transport(tape, model);
    if (this.inserted && state.spot) this.inserted.spot = state.spot;
    if (state.cue?.blocks !== this.cue?.tape.blocks) {
      this.cue = state.cue && new Transport(createTape(state.cue.blocks), model);
    }
    if (this.cue) this.cue.spot = state.cue!.spot;
    this.mode = this.active ? state.mode : "stopped";
    this.#since = state.since;
    this.quiet = state.quiet;
    this.#mark = state.mark;
    if (this.running) this.active!.feed(this.#board, this.#since);
    else this.#board.setTapeSignal();
  }
}
