export const LONGEST_REST_MS = 200;
/** A change of picture this soon after an input is taken as the answer to it. */
const ANSWER_MS = 1000;
/** A program that has moved or sounded by itself may do so again, and must be on time. */
const ALERT_MS = 5000;
/** A key may have been pressed for a while before the program looks. */
const LOOK_MS = 60;

/** Judges whether a program is only waiting for its user. Times are in milliseconds. */
export class Idleness {
  #lastInput: number = 0;
  #stillSince: number = 0;
  #alertUntil: number = 0;

  input(now: number): void {
    this.#lastInput = now;
    this.#stillSince = now + LOOK_MS;
  }

  change(now: number): void {
    this.#stillSince = Math.max(this.#stillSince, now);
    if (now - this.#lastInput > ANSWER_MS) this.#alertUntil = now + ALERT_MS;
  }

  sound(now: number): void {
    this.#alertUntil = now + ALERT_MS;
  }

  /** How long the next frame may be put off. It grows with the stillness, so that a delay is never much of a wait. */
  rest(now: number): number {
    return now < this.#alertUntil ? 0 : Math.max(0, Math.min(now - this.#stillSince, LONGEST_REST_MS));
  }
}
