import { type Cursor, type Key, keyLegends, type Legend, type ModelId } from "../../src/index.ts";
import type { ScreenHost } from "../host.ts";
import { el } from "../ui/index.ts";
import { editingKeys } from "./editing-keys.ts";
import { keywordFinder } from "./finder.ts";
import { keycap, ROWS } from "./keycaps.ts";
import { watchPresses } from "./presses.ts";
import { Touches } from "./touches.ts";

const CURSORS: Readonly<Record<Cursor, string>> = {
  K: "keywords",
  L: "letters",
  C: "capitals",
  E: "extended: the words above and below the keys",
  G: "graphics",
};
/** The editor is not waiting while it deals with a key, and the lamp should not blink for that. */
const CURSOR_LINGER_MS = 300;
const MOVES: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -10, ArrowDown: 10 };

/** The rubber keyboard, with its cursor lamps, keyword finder and editing keys. */
export class OnScreenKeyboard {
  readonly element: HTMLElement;
  private readonly board: HTMLElement = el("div", { class: "zx-board", role: "group", "aria-label": "Spectrum keys" });
  private readonly lamps: HTMLElement;
  private readonly touches: Touches;
  private buttons: Map<Key, HTMLButtonElement> = new Map();
  private model: ModelId | undefined;
  private cursor: Cursor | undefined;
  private cursorSeen: number = 0;
  private shown: string = "";

  constructor(private readonly host: ScreenHost) {
    this.touches = new Touches(host, () => this.update());
    this.lamps = el(
      "div",
      { class: "zx-lamps", role: "img" },
      ...Object.entries(CURSORS).map(([cursor, meaning]) => el("span", { title: `${cursor}: ${meaning}` }, cursor)),
    );
    const finder = keywordFinder(host, (legend) => this.point(legend));
    this.element = el(
      "div",
      { class: "zx-keyboard" },
      this.board,
      el("div", { class: "zx-bar" }, this.lamps, finder, editingKeys(host)),
    );
    this.listen();
    this.update();
  }

  /** Shows the machine's cursor and the keys that are down. Touches the DOM only when they have changed. */
  update(): void {
    const { typist, model } = this.host.spectrum.machine;
    if (model.id !== this.model) this.draw(model.id);
    const { cursor: current } = typist;
    if (current) this.cursorSeen = performance.now();
    if (current || performance.now() - this.cursorSeen > CURSOR_LINGER_MS) this.cursor = current;
    const { cursor } = this;
    const { shifts, touched } = this.touches;
    // A spelt keyword is a flurry of keys that would only flicker.
    const down = [...touched, ...(typist.hurried ? [] : typist.keys)];
    const summary = [cursor, shifts, down].join(";");
    if (summary === this.shown) return;
    this.shown = summary;

    this.element.dataset.mode = modeOf(cursor, shifts);
    this.lamps.ariaLabel = cursor ? `Cursor ${cursor}: ${CURSORS[cursor]}` : "No cursor: nothing is being edited";
    for (const lamp of this.lamps.children) lamp.classList.toggle("lit", lamp.textContent === cursor);
    for (const [key, button] of this.buttons) {
      button.classList.toggle("down", down.includes(key));
      if (key === "CAPS" || key === "SYMBOL") button.ariaPressed = String(shifts.includes(key));
    }
  }

  release(): void {
    this.touches.releaseAll();
  }

  private draw(model: ModelId): void {
    const legends = keyLegends(model);
    this.model = model;
    this.shown = "";
    this.buttons = new Map(ROWS.flat().map((key) => [key, keycap(key, legends)]));
    this.buttons.get("1")!.tabIndex = 0;
    this.board.replaceChildren(
      ...ROWS.map((row) => el("div", { class: "zx-row" }, ...row.map((key) => this.buttons.get(key)!))),
    );
  }

  /** Marks the keys that give a legend, numbered if they take two presses. */
  private point(legend: Legend | undefined): void {
    const chords = legend?.chords ?? [];
    for (const [key, button] of this.buttons) {
      const steps = chords.flatMap((chord, index) => (chord.includes(key) ? [index + 1] : []));
      button.classList.toggle("wanted", steps.length > 0);
      button.querySelector<HTMLElement>(".zx-cap")!.dataset.steps = chords.length > 1 ? steps.join(", ") : "";
      button.querySelector(".found")?.classList.remove("found");
    }
    if (legend) this.buttons.get(legend.key)!.querySelector(`.zx-${legend.mode}`)?.classList.add("found");
  }

  private listen(): void {
    const { board, touches } = this;
    watchPresses(board, this.host, {
      down: (id, button) => touches.down(id, button.dataset.key as Key),
      up: (id) => touches.up(id),
    });
    // The keys are one tab stop, and the arrows move among them.
    board.addEventListener("keydown", (event) => {
      const buttons = [...this.buttons.values()];
      const from = buttons.indexOf(event.target as HTMLButtonElement);
      const next = MOVES[event.key] && buttons[from + MOVES[event.key]!];
      if (!next) return;
      event.preventDefault();
      for (const button of buttons) button.tabIndex = button === next ? 0 : -1;
      next.focus();
    });
  }
}

/** Which of its legends a key would give now. */
function modeOf(cursor: Cursor | undefined, shifts: readonly Key[]): Legend["mode"] | "plain" {
  if (cursor === "E") return shifts.length > 0 ? "extended-symbol" : "extended";
  if (shifts.length > 0) return shifts.includes("SYMBOL") ? "symbol" : "caps";
  return cursor === "K" ? "keyword" : "plain";
}
