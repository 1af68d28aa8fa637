import type { BasicPlace, BasicView } from "../../src/index.ts";
import { el } from "../ui/index.ts";
import type { Inspector } from "./inspector.ts";
import { setText } from "./view.ts";

interface Row {
  readonly element: HTMLElement;
  readonly gutter: HTMLElement;
  readonly statements: readonly HTMLElement[];
  readonly share: HTMLElement;
}

/** Strings, then keywords, which LIST gives in capitals, then numbers. */
const PIECES = /("[^"]*"?)|(\b[A-Z]{2,}\$?)|(\b\d[\d.]*)/g;
const PIECE_CLASSES = ["string", "keyword", "number"];
const NEXT_ROW: Readonly<Record<string, "previousElementSibling" | "nextElementSibling">> = {
  ArrowUp: "previousElementSibling",
  ArrowDown: "nextElementSibling",
};

function coloured(text: string): HTMLElement {
  if (text.startsWith("REM")) return el("span", { class: "comment" }, text);
  const parts = text.split(PIECES).map((part, index) => {
    const kind = PIECE_CLASSES[(index % (PIECE_CLASSES.length + 1)) - 1];
    return part && kind ? el("span", { class: kind }, part) : part;
  });
  return el("span", {}, ...parts);
}

/** The program in memory, with its breakpoints, its heat and the statement that is running. */
export class BasicListing {
  readonly element: HTMLElement = el("div", { class: "listing", role: "group", "aria-label": "Program" });
  readonly #inspector: Inspector;
  #program: Uint8Array | undefined;
  #rows: Map<number, Row> = new Map();
  #marked: readonly HTMLElement[] = [];
  #followed: string = "";

  constructor(inspector: Inspector) {
    this.#inspector = inspector;
    // The listing is one stop for Tab, and the arrows move within it.
    this.element.addEventListener("keydown", (event) => {
      const direction = NEXT_ROW[event.key];
      const next = direction && (event.target as HTMLElement).parentElement?.[direction]?.querySelector("button");
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }

  update({ lines, running }: BasicView): void {
    const { machine, brokenLines, heat, host } = this.#inspector;
    const { program } = machine.program()!;
    const old = this.#program;
    if (old?.length !== program.length || program.some((byte, at) => byte !== old[at])) this.#list(lines);
    this.#program = program;

    const hottest = Math.max(...(heat?.values() ?? []));
    this.element.classList.toggle("heated", heat !== undefined);
    for (const [number, { element, gutter, share }] of this.#rows) {
      const [pressed, part] = [String(brokenLines.has(number)), heat?.get(number)];
      if (gutter.ariaPressed !== pressed) gutter.ariaPressed = pressed;
      setText(share, part === undefined ? "" : `${(100 * part).toFixed(part < 0.1 ? 1 : 0)}%`);
      element.style.setProperty("--heat", part ? (part / hottest).toFixed(2) : "0");
    }

    const place = running ?? machine.report;
    this.#mark(place, !running && machine.report?.isError === true);
    // A running program would shake the listing about, so it is followed only when it stops.
    const resting = place && (host.paused || !running) ? `${place.line}:${place.statement}` : "";
    if (place && resting !== "" && resting !== this.#followed) this.reveal(place.line);
    this.#followed = resting;
  }

  /** Scrolls the listing alone, and only if the line is out of sight. */
  reveal(line: number): void {
    const row = this.#rows.get(line)?.element;
    const { scrollTop, clientHeight } = this.element;
    if (!row || (row.offsetTop >= scrollTop && row.offsetTop + row.offsetHeight <= scrollTop + clientHeight)) return;
    this.element.scrollTop = row.offsetTop - (clientHeight - row.offsetHeight) / 2;
  }

  #list(lines: BasicView["lines"]): void {
    this.#rows = new Map();
    this.#followed = "";
    const rows = lines.map(({ number, statements: texts }, index) => {
      const gutter = el(
        "button",
        {
          type: "button",
          class: "gutter",
          tabindex: index === 0 ? 0 : -1,
          "aria-label": `Break at line ${number}`,
          onclick: () => this.#inspector.toggle({ kind: "line", line: number }),
        },
        String(number),
      );
      const statements = texts.map((text) => coloured(text.trim()));
      const joined = statements.flatMap((statement, at) =>
        at === 0 ? [statement] : [texts[at - 1]!.endsWith("THEN") ? " " : ": ", statement],
      );
      const share = el("span", { class: "share" });
      const element = el("div", { class: "line" }, gutter, el("code", {}, ...joined), share);
      if (!this.#rows.has(number)) this.#rows.set(number, { element, gutter, statements, share });
      return element;
    });
    const none = el(
      "p",
      { class: "muted" },
      "There is no BASIC program in memory. Run one from the tape, or type one.",
    );
    this.element.replaceChildren(...(rows.length > 0 ? rows : [none]));
  }

  #mark(place: BasicPlace | undefined, isFault: boolean): void {
    const row = place && this.#rows.get(place.line);
    for (const element of this.#marked) element.removeAttribute("aria-current");
    this.#marked = row ? [row.element, ...row.statements.slice(place.statement - 1, place.statement)] : [];
    for (const element of this.#marked) element.ariaCurrent = "step";
    this.element.classList.toggle("faulty", isFault);
  }
}
