import { JszxError } from "../../errors.ts";
import { type Tape, tapeSeconds } from "../../tape/index.ts";
import type { DeckInput, LoadSpeed, Question } from "./inputs.ts";
import type { Operator } from "./operator.ts";

/** The cassette deck's buttons and dials. It needs none of them: it runs by itself while a loader listens. */
export class Deck {
  readonly #operator: Operator;
  readonly #apply: (input: DeckInput) => void;

  /** @internal */
  constructor(operator: Operator, apply: (input: DeckInput) => void) {
    this.#operator = operator;
    this.#apply = apply;
  }

  get tape(): Tape | undefined {
    return this.#operator.motor.inserted?.tape;
  }

  get playing(): boolean {
    return this.#operator.motor.running;
  }

  /** The index of the inserted tape's block that is at the head. */
  get block(): number {
    return this.#operator.motor.inserted?.block ?? 0;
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
    const { inserted } = this.#operator.motor;
    return inserted ? tapeSeconds(inserted.tape, inserted) : 0;
  }

  /** There is nothing more for a loader to hear. */
  get ended(): boolean {
    return this.#operator.ended;
  }

  /** A loader is waiting for a signal, or reading one. */
  get listening(): boolean {
    return this.#operator.listening;
  }

  /** What the deck needs to be told before it can go on. */
  get question(): Question | undefined {
    return this.#operator.question;
  }

  /** "instant" skips the ROM's routines, and asks the host to hurry any other loader. */
  get speed(): LoadSpeed {
    return this.#operator.speed;
  }

  set speed(speed: LoadSpeed) {
    if (speed !== "instant" && speed !== "real") throw new JszxError(`The speed is "instant" or "real", not ${speed}.`);
    this.#apply({ kind: "deck-speed", speed });
  }

  /** Never play a file under another name. */
  get exactNames(): boolean {
    return this.#operator.exactNames;
  }

  set exactNames(exact: boolean) {
    this.#apply({ kind: "deck-exact-names", exact });
  }

  /** What the machine has saved. Each save makes a new value. */
  get ownTape(): Tape {
    return this.#operator.recorder.tape;
  }

  set ownTape(tape: Tape) {
    this.#apply({ kind: "deck-own-tape", tape });
  }

  insert(tape: Tape): void {
    this.#apply({ kind: "deck-insert", tape });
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
