import { note } from "../terminal.ts";

const TERMINAL_INTERVAL_MS: number = 200;
/** A log gets a whole line each time, so it gets them seldom. */
const LOG_INTERVAL_MS: number = 5000;
const ERASE_LINE: string = "\r\x1b[K";

/** One line on standard error about work that is taking a while. Quick work shows nothing. */
export class Progress {
  #shownAt: number = Date.now();
  #onScreen: boolean = false;

  show(text: string): void {
    const { isTTY } = process.stderr;
    if (Date.now() - this.#shownAt < (isTTY ? TERMINAL_INTERVAL_MS : LOG_INTERVAL_MS)) return;
    this.#shownAt = Date.now();
    this.#onScreen = isTTY;
    if (isTTY) process.stderr.write(ERASE_LINE + text);
    else note(text);
  }

  clear(): void {
    if (this.#onScreen) process.stderr.write(ERASE_LINE);
    this.#onScreen = false;
  }
}
