import type { TapeRoutines } from "../../basic-rom/index.ts";
import { type Block, createTape, dataBlock, parseHeader, type Tape } from "../../tape/index.ts";
import type { Board } from "../../ula/index.ts";
import type { Wiring } from "../wiring.ts";
import { Mic, type MicState } from "./mic.ts";
import { bytesToSave, skipSave } from "./rom-routines.ts";

export interface RecorderState {
  /** How many of the last blocks were saved since the inserted tape was started. */
  fresh: number;
  /** How many of the last blocks a program saved for itself, and no loader has been given yet. */
  unplayed: number;
  /** The block that the ROM is saving at real speed. */
  saving: Block | undefined;
  mic: MicState;
}

const BLANK: Tape = createTape([]);

/** Puts whatever the machine saves on the user's own tape. */
export class Recorder {
  tape: Tape = BLANK;
  fresh: number = 0;
  unplayed: number = 0;
  #saving: Block | undefined;
  readonly #mic: Mic;
  readonly #wiring: Wiring;

  constructor(wiring: Wiring, isInstant: () => boolean) {
    this.#wiring = wiring;
    this.#mic = new Mic(wiring.board);
    const { board, tapeRoutines: routines } = wiring;
    if (!routines) return;
    wiring.trap(board.romLocation(routines.rom, routines.saveBegun), () => this.#begin(board, routines, isInstant()));
    wiring.trap(board.romLocation(routines.rom, routines.saveReturn), () => {
      if (this.#saving) this.#record([this.#saving]);
      this.#saving = undefined;
    });
    // BREAK leaves by this way without passing the final RET.
    wiring.trap(board.romLocation(routines.rom, routines.exit), () => {
      this.#saving = undefined;
    });
  }

  endFrame(): void {
    if (this.#saving) {
      this.#mic.forget();
      return;
    }
    const blocks = this.#mic.listen();
    if (blocks) this.#record(blocks, this.unplayed + blocks.length);
  }

  replace(tape: Tape): void {
    if (tape !== this.tape) this.fresh = this.unplayed = 0;
    this.tape = tape;
  }

  reset(): void {
    this.#saving = undefined;
    this.#mic.forget();
  }

  capture(): RecorderState {
    return { fresh: this.fresh, unplayed: this.unplayed, saving: this.#saving, mic: this.#mic.capture() };
  }

  restore(tape: Tape | undefined, state: RecorderState): void {
    this.tape = tape ?? BLANK;
    this.fresh = state.fresh;
    this.unplayed = state.unplayed;
    this.#saving = state.saving;
    this.#mic.restore(state.mic);
  }

  #begin(board: Board, routines: TapeRoutines, isInstant: boolean): void {
    const { flag, payload } = bytesToSave(board);
    this.#saving = dataBlock(flag, payload);
    if (!isInstant) return;
    skipSave(board, routines);
    this.#wiring.emit("bypass");
  }

  #record(blocks: readonly Block[], unplayed: number = 0): void {
    this.tape = createTape([...this.tape.blocks, ...blocks]);
    this.fresh += blocks.length;
    this.unplayed = unplayed;
    const last = this.tape.records.at(-1);
    // A header is only half of a file.
    if (!last || !parseHeader(last.data)) this.#wiring.emit("saved");
  }
}
