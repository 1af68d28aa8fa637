import type { Screen } from "../../src/index.ts";
import { el } from "../ui/index.ts";

/** Laying the text out is costly, so a screen that keeps changing is read less and less often. */
const READ_EVERY_MS = { least: 100, most: 800 };
/** Speech waits for the screen to settle, but not for ever. */
const SETTLED_MS = 400;
const LONGEST_SILENCE_MS = 3000;
const ANNOUNCEMENTS_KEPT = 5;
const COLUMNS = 32;

/** The screen as text: an invisible layer to select and copy, and its changed lines for screen readers. */
export class ScreenText {
  readonly layer: HTMLElement = el("pre", { class: "screen-text", id: "screen-text" });
  readonly announcements: HTMLElement = el("div", { class: "visually-hidden", role: "log", "aria-label": "Screen" });
  #screen: Screen | undefined;
  #nextRead: number = 0;
  #interval: number = READ_EVERY_MS.least;
  #lines: readonly string[] = [];
  #announced: readonly string[] = [];
  #speech: ReturnType<typeof setTimeout> | undefined;
  #silentSince: number | undefined;

  changed(screen: Screen): void {
    if (!this.#screen) setTimeout(() => this.#read(), this.#nextRead - performance.now());
    this.#screen = screen;
  }

  #read(): void {
    this.#lines = this.#screen!.lines();
    this.#screen = undefined;
    const isBusy = performance.now() < this.#nextRead + READ_EVERY_MS.least;
    this.#interval = isBusy ? Math.min(this.#interval * 1.25, READ_EVERY_MS.most) : READ_EVERY_MS.least;
    this.#nextRead = performance.now() + this.#interval;
    const text = this.#lines.join("\n");
    if (text === this.layer.textContent) return;
    this.layer.textContent = text;
    this.layer.classList.toggle(
      "hi-res",
      this.#lines.some((line) => [...line].length > COLUMNS),
    );
    this.#silentSince ??= performance.now();
    clearTimeout(this.#speech);
    if (performance.now() - this.#silentSince > LONGEST_SILENCE_MS) this.#announce();
    else this.#speech = setTimeout(() => this.#announce(), this.#interval + SETTLED_MS);
  }

  #announce(): void {
    // A line that has only scrolled is not news.
    const fresh = this.#lines.filter((line) => line !== "" && !this.#announced.includes(line));
    this.#announced = this.#lines;
    this.#silentSince = undefined;
    if (fresh.length === 0) return;
    this.announcements.append(el("p", {}, fresh.map((line) => line.trim()).join("\n")));
    if (this.announcements.childElementCount > ANNOUNCEMENTS_KEPT) this.announcements.firstElementChild?.remove();
  }
}
