import { badArgument } from "../../arguments.ts";
import { JszxError } from "../../errors.ts";
import { readTapeImage, type Tape, type TapeFile, tapeSeconds } from "../../tape/index.ts";
import type { DeckController } from "./controller.ts";
import type { DeckInput, LoadSpeed, Question } from "./inputs.ts";
import type { Side } from "./sides.ts";

/** The bytes of a TAP, TZX or PZX are read. */
function checkTape(name: string, tape: Tape | Uint8Array | ArrayBuffer): Tape {
  if (tape instanceof Uint8Array || tape instanceof ArrayBuffer) return readTapeImage(new Uint8Array(tape));
  if (Array.isArray(tape?.blocks)) return tape;
  throw badArgument(name, "a Tape, or the bytes of one", tape);
}

/** The cassette deck's buttons and dials. It needs none of them: it runs by itself while a loader listens. */
export class Deck {
  readonly #controller: DeckController;
  readonly #apply: (input: DeckInput) => void;

  /** @internal */
  constructor(controller: DeckController, apply: (input: DeckInput) => void) {
    this.#controller = controller;
    this.#apply = apply;
  }

  get tape(): Tape | undefined {
    return this.#controller.motor.inserted?.tape;
  }

  get playing(): boolean {
    return this.#controller.motor.running;
  }

  /** The index of the inserted tape's block that is at the head. */
  get block(): number {
    return this.#controller.motor.inserted?.block ?? 0;
  }

  /** The inserted tape's file that is at the head, or that passed it last. */
  get file(): TapeFile | undefined {
    const { inserted } = this.#controller.motor;
    if (!inserted) return undefined;
    const { tape, block, elapsed } = inserted;
    return tape.files.findLast(({ headerRecord, dataRecord }) => {
      const { start } = tape.records[headerRecord ?? dataRecord!]!;
      return start.block < block || (start.block === block && start.elapsed < elapsed);
    });
  }

  /** How much of that block has passed, from 0 to 1. */
  get progress(): number {
    const { tape, block } = this;
    if (!tape) return 0;
    const start = tapeSeconds(tape, { block, elapsed: 0 });
    const length = tapeSeconds(tape, { block: block + 1, elapsed: 0 }) - start;
    return length > 0 ? Math.min(1, (this.seconds - start) / length) : 0;
  }

  /** The tape counter: seconds from the start of the inserted tape. */
  get seconds(): number {
    const { inserted } = this.#controller.motor;
    return inserted ? tapeSeconds(inserted.tape, inserted) : 0;
  }

  /** There is nothing more for a loader to hear. */
  get ended(): boolean {
    return this.#controller.ended;
  }

  /** A loader is waiting for a signal, or reading one. */
  get listening(): boolean {
    return this.#controller.listening;
  }

  /** What the deck needs to be told before it can go on. */
  get question(): Question | undefined {
    return this.#controller.question;
  }

  /** "instant" skips the ROM's routines, and asks the host to hurry any other loader. */
  get speed(): LoadSpeed {
    return this.#controller.speed;
  }

  set speed(speed: LoadSpeed) {
    if (speed !== "instant" && speed !== "real") throw new JszxError(`The speed is "instant" or "real", not ${speed}.`);
    this.#apply({ kind: "deck-speed", speed });
  }

  /** Never play a file under another name. */
  get exactNames(): boolean {
    return this.#controller.exactNames;
  }

  set exactNames(exact: boolean) {
    this.#apply({ kind: "deck-exact-names", exact });
  }

  /** A SAVE has begun, and its file is not yet whole. */
  get saving(): boolean {
    return this.#controller.recorder.isSaving;
  }

  /** What the machine has saved. Each save makes a new value. */
  get ownTape(): Tape {
    return this.#controller.recorder.tape;
  }

  set ownTape(tape: Tape) {
    this.#apply({ kind: "deck-own-tape", tape: checkTape("ownTape", tape) });
  }

  insert(tape: Tape | Uint8Array): void {
    this.#apply({ kind: "deck-insert", tape: checkTape("The tape of insert", tape) });
  }

  /** Puts the first of a title's tapes in. Each of the others goes in when a loader asks for what it holds. */
  insertSides(sides: readonly Side[]): void {
    this.#apply({ kind: "deck-insert-sides", sides });
  }

  /**
   * The next LOAD of this file's type gets this very file of either tape, whatever name it asks for. So does each
   * later LOAD of that name, until a file of the type is saved or another tape is put in.
   */
  choose(file: TapeFile | undefined): void {
    if (file && !file.header) throw new JszxError("A file with no header cannot be chosen: LOAD would pass over it.");
    this.#apply({ kind: "deck-choose", file });
  }

  eject(): void {
    this.#apply({ kind: "deck-insert", tape: undefined });
  }

  play(): void {
    this.#apply({ kind: "deck-play" });
  }

  /** The tape stays stopped until it is played or wound, or the loader gives up. */
  stop(): void {
    this.#apply({ kind: "deck-stop" });
  }

  rewind(): void {
    this.seek(0);
  }

  seek(block: number): void {
    const blocks = this.tape?.blocks.length ?? 0;
    if (!Number.isInteger(block) || block < 0 || block > blocks) {
      throw new JszxError(`The tape cannot be wound to block ${block}: give a number from 0 to ${blocks}.`);
    }
    this.#apply({ kind: "deck-seek", block });
  }

  /** Answers `question` with the index of one of its choices. */
  answer(choice: number): void {
    if (this.question?.choices[choice] === undefined) throw new JszxError(`The deck has offered no choice ${choice}.`);
    this.#apply({ kind: "deck-answer", choice });
  }
}
