import type { TapeRoutines } from "../../basic-rom/index.ts";
import { sameBytes } from "../../bytes.ts";
import {
  type Block,
  createTape,
  dataBlock,
  type FileType,
  type Header,
  parseHeader,
  printableName,
  type Tape,
} from "../../tape/index.ts";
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
  /** The header of a file whose data is still to come. A host may exchange the tape meanwhile, so it is kept here too. */
  header?: Block;
  mic: MicState;
}

export interface RecorderHost {
  isInstant(): boolean;
  fileSaved(type: FileType | undefined): void;
}

const BLANK: Tape = createTape([]);

function headerIn(block: Block | undefined): Header | undefined {
  return block?.kind === "data" ? parseHeader(block.data) : undefined;
}

function isSameBlock(a: Block | undefined, b: Block): boolean {
  return a?.kind === "data" && b.kind === "data" && sameBytes(a.data, b.data);
}

/** Puts whatever the machine saves on the user's own tape. */
export class Recorder {
  fresh: number = 0;
  unplayed: number = 0;
  #tape: Tape = BLANK;
  /** Saved since `tape` was last read. Finding a tape's files takes time, so it is not done for every block. */
  #added: Block[] = [];
  #saving: Block | undefined;
  #header: Block | undefined;
  readonly #mic: Mic;
  readonly #wiring: Wiring;
  readonly #host: RecorderHost;

  constructor(wiring: Wiring, host: RecorderHost) {
    this.#wiring = wiring;
    this.#host = host;
    this.#mic = new Mic(wiring.board);
    const { board, tapeRoutines: routines } = wiring;
    if (!routines) return;
    wiring.trap(board.romLocation(routines.rom, routines.saveBegun), () => this.#begin(board, routines));
    wiring.trap(board.romLocation(routines.rom, routines.saveReturn), () => {
      const block = this.#saving;
      this.#saving = undefined;
      if (block) this.#record([block]);
    });
    // BREAK leaves by this way without passing the final RET.
    wiring.trap(board.romLocation(routines.rom, routines.exit), () => {
      if (this.#saving) this.breakOff();
    });
  }

  get tape(): Tape {
    if (this.#added.length > 0) this.#tape = createTape(this.#tape.blocks.concat(this.#added.splice(0)));
    return this.#tape;
  }

  get isBlank(): boolean {
    return this.#tape.blocks.length + this.#added.length === 0;
  }

  /** A SAVE has begun, and its file is not yet whole. */
  get isSaving(): boolean {
    return this.#saving !== undefined || this.#header !== undefined;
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
    this.fresh = this.unplayed = 0;
    this.#tape = tape;
    this.#added = [];
  }

  /** Gives up a SAVE that can no longer be finished, and says so. */
  breakOff(): void {
    if (!this.isSaving) return;
    const header = headerIn(this.#header ?? this.#saving);
    this.#saving = this.#header = undefined;
    const what = header ? `The SAVE of "${printableName(header.name)}"` : "A SAVE";
    this.#wiring.emit("note", `${what} did not finish, so there is no file to load.`);
  }

  reset(): void {
    this.breakOff();
    this.#mic.forget();
  }

  capture(): RecorderState {
    const { fresh, unplayed } = this;
    return { fresh, unplayed, saving: this.#saving, header: this.#header, mic: this.#mic.capture() };
  }

  restore(tape: Tape | undefined, state: RecorderState): void {
    this.replace(tape ?? BLANK);
    this.fresh = state.fresh;
    this.unplayed = state.unplayed;
    this.#saving = state.saving;
    this.#header = state.header;
    this.#mic.restore(state.mic);
  }

  #begin(board: Board, routines: TapeRoutines): void {
    const { flag, payload } = bytesToSave(board);
    this.#saving = dataBlock(flag, payload);
    if (!this.#host.isInstant()) return;
    skipSave(board, routines);
    this.#wiring.emit("bypass");
  }

  #record(blocks: readonly Block[], unplayed: number = 0): void {
    const last = this.#added.at(-1) ?? this.#tape.blocks.at(-1);
    const header = headerIn(blocks[0]) ? undefined : this.#header;
    const file = header ? [header, ...blocks] : blocks;
    const added = header && isSameBlock(last, header) ? blocks : file;
    this.#added.push(...added);
    this.fresh += added.length;
    this.unplayed = unplayed;
    // A header is only half of a file.
    this.#header = headerIn(file.at(-1)) && file.at(-1);
    const whole = this.#header ? file.slice(0, -1) : file;
    if (whole.length === 0) return;
    this.#host.fileSaved(headerIn(whole[0])?.type);
    this.#wiring.emit("saved", whole);
  }
}
