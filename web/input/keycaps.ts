import type { Key, Legend } from "../../src/index.ts";
import { el } from "../ui/index.ts";

export const ROWS: readonly (readonly Key[])[] = [
  ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0"],
  ["q", "w", "e", "r", "t", "y", "u", "i", "o", "p"],
  ["a", "s", "d", "f", "g", "h", "j", "k", "l", "ENTER"],
  ["CAPS", "z", "x", "c", "v", "b", "n", "m", "SYMBOL", "SPACE"],
];

/** How the rubber keys shorten what they give. */
const SHORT: Readonly<Record<string, string>> = {
  RANDOMIZE: "RAND",
  CONTINUE: "CONT",
  "GO TO": "GOTO",
  "GO SUB": "GOSUB",
  LEFT: "←",
  DOWN: "↓",
  UP: "↑",
  RIGHT: "→",
};

/** At the E cursor, the digits choose these colours. */
const COLOURS: Readonly<Partial<Record<Key, string>>> = {
  1: "BLUE",
  2: "RED",
  3: "MAGENTA",
  4: "GREEN",
  5: "CYAN",
  6: "YELLOW",
  7: "WHITE",
  0: "BLACK",
};

export function keyName(key: Key): string {
  return key === "CAPS" || key === "SYMBOL" ? `${key} SHIFT` : key.toUpperCase();
}

/** The block graphic on a digit: bit 0 is the top right quarter, then top left, bottom right and bottom left. */
function block(digit: number): HTMLElement {
  const quarters = [2, 1, 8, 4].map((bit) => el("i", { class: (digit % 8) & bit ? "ink" : undefined }));
  return el("span", { class: "zx-block" }, ...quarters);
}

/** One key, with what is printed on it and on the case around it. */
export function keycap(key: Key, legends: readonly Legend[]): HTMLButtonElement {
  const own = legends.filter((legend) => legend.key === key);
  const printed = (mode: Legend["mode"]): HTMLElement | undefined => {
    const legend = own.find((candidate) => candidate.mode === mode);
    if (!legend) return undefined;
    const text = SHORT[legend.text] ?? legend.text;
    const size = text.length <= 2 && !/\w\w/.test(text) ? "sign" : text.length > 5 ? "long" : "word";
    return el("span", { class: `zx-legend zx-${mode} zx-${size}` }, text);
  };
  const colour = COLOURS[key];
  const isWide = key.length > 1;
  return el(
    "button",
    { type: "button", class: "zx-key", "data-key": key, "aria-label": keyName(key), tabindex: -1 },
    colour && el("span", { class: "zx-legend zx-colour", "data-colour": colour }, colour),
    !isWide && (printed("caps") ?? printed("extended")),
    el(
      "span",
      { class: "zx-cap" },
      isWide && printed("caps"),
      el("span", { class: isWide ? "zx-name" : "zx-letter" }, keyName(key).replace(" ", "\n")),
      /[1-8]/.test(key) && block(Number(key)),
      printed("symbol"),
      printed("keyword"),
    ),
    printed("extended-symbol"),
  );
}
