/** A loop is closed when memory has held nothing new for so many seconds, and no new statement has come for so many rounds. */
const [SECONDS, ROUNDS] = [4, 20];

/** Tells when BASIC only comes back to statements that it has run, with variables and memory as they have been. */
export class Circle {
  #seconds: number = 0;
  #rounds: number = 0;
  #last: number = 0;
  readonly #statements: Set<number> = new Set();
  readonly #states: Set<number> = new Set();

  get isClosed(): boolean {
    return this.#seconds >= SECONDS && this.#rounds >= ROUNDS;
  }

  /** Something new has happened. */
  open(): void {
    this.#seconds = this.#rounds = 0;
  }

  /** Notes the statement that BASIC is in. Later statements have higher numbers. */
  passed(statement: number): void {
    if (statement < this.#last) this.#rounds++;
    this.#last = statement;
    if (!this.#statements.has(statement)) this.#rounds = 0;
    this.#statements.add(statement);
  }

  /** `state` is a hash of memory after so many more seconds, or undefined while machine code is in charge. */
  sample(seconds: number, state: number | undefined): void {
    if (state !== undefined && this.#states.has(state)) this.#seconds += seconds;
    else this.open();
    if (state !== undefined) this.#states.add(state);
  }
}
