import type { FingerKey, Key } from "../../src/index.ts";

/** The parts of a keyboard event that say what was pressed. */
export type KeyPress = Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "altKey" | "metaKey">;

const ARROWS: Readonly<Record<string, Key[]>> = {
  ArrowLeft: ["CAPS", "5"],
  ArrowDown: ["CAPS", "6"],
  ArrowUp: ["CAPS", "7"],
  ArrowRight: ["CAPS", "8"],
};

const BY_POSITION: Readonly<Record<string, Key[]>> = {
  ...ARROWS,
  Enter: ["ENTER"],
  NumpadEnter: ["ENTER"],
  Space: ["SPACE"],
  ShiftLeft: ["CAPS"],
  ShiftRight: ["SYMBOL"],
  AltRight: ["SYMBOL"],
  // The Spectrum has no such keys, so they give the chords that it has for them.
  Backspace: ["CAPS", "0"],
  Escape: ["CAPS", "SPACE"],
  Comma: ["SYMBOL", "n"],
  Period: ["SYMBOL", "m"],
  Slash: ["SYMBOL", "v"],
  Semicolon: ["SYMBOL", "o"],
  Quote: ["SYMBOL", "p"],
  Minus: ["SYMBOL", "j"],
  Equal: ["SYMBOL", "l"],
};

const CONTROLS: Readonly<Record<string, string>> = { Enter: "\n", Backspace: "\b", Delete: "\b", Escape: "\x1b" };

/** The letter or digit that a US keyboard has in this place. */
function characterAt(code: string): string | undefined {
  return /^(?:Key|Digit|Numpad)([A-Z\d])$/.exec(code)?.[1]?.toLowerCase();
}

/** Authentic mode: the Spectrum's key in the same place. `altIsShift` while the right Alt is SYMBOL SHIFT. */
export function keyByPosition(press: KeyPress, altIsShift: boolean): FingerKey | undefined {
  const isShortcut = press.metaKey || ((press.ctrlKey || press.altKey) && !altIsShift && press.code !== "AltRight");
  const character = characterAt(press.code);
  const keys = character ? [character as Key] : BY_POSITION[press.code];
  return keys && !isShortcut ? { keys, exact: true } : undefined;
}

/** The mark that a dead key adds to a letter, and the character that it is by itself. */
const ACCENTS: Readonly<Record<string, string>> = {
  "\u0301": "'",
  "\u0302": "^",
  "\u0303": "~",
  "\u0308": '"',
  "\u0327": "'",
};

/** Outside a text field, some systems never say which accent a dead key was. These are the common layouts' places. */
function guessAccent({ code, shiftKey, altKey }: KeyPress): string {
  if (code === "Quote") return shiftKey ? '"' : "'";
  if (code === "KeyN" || (code === "Backquote" && shiftKey) || (code === "BracketRight" && altKey)) return "~";
  return "^";
}

/** Natural mode: what the key says, on whatever layout. */
export class CharacterReader {
  private dead: KeyPress | undefined;

  /** @param optionTypes on a Mac, Option with a key is a character and not a shortcut */
  constructor(private readonly optionTypes: boolean) {}

  read(press: KeyPress): FingerKey | undefined {
    const { key, ctrlKey, altKey, metaKey } = press;
    if (key === "Dead") this.dead = press;
    const isCharacter = [...key].length === 1;
    // Windows reports AltGr as Ctrl with Alt.
    const isThirdLevel = isCharacter && !/[a-z\d ]/i.test(key) && altKey && (ctrlKey || this.optionTypes);
    if (metaKey || ((ctrlKey || altKey) && !isThirdLevel)) return undefined;
    if (!isCharacter && !CONTROLS[key] && !ARROWS[key]) return undefined;
    const { dead } = this;
    this.dead = undefined;
    if (!isCharacter) return ARROWS[key] ? { keys: ARROWS[key] } : { text: CONTROLS[key]! };
    return { text: dead ? this.afterDeadKey(dead, key) : this.latin(press) };
  }

  forget(): void {
    this.dead = undefined;
  }

  /** The Spectrum has no accents, so `"` then `a` on a US-International keyboard is two characters, not ä. */
  private afterDeadKey(dead: KeyPress, key: string): string {
    const [letter = "", mark = ""] = key.normalize("NFD");
    if (ACCENTS[mark]) return ACCENTS[mark] + letter;
    if (mark || Object.values(ACCENTS).includes(key)) return key;
    return guessAccent(dead) + key.trim();
  }

  /** A Cyrillic or Greek keyboard also bears the Latin letters, in their US places. */
  private latin({ key, code, shiftKey }: KeyPress): string {
    const letter = code.startsWith("Key") && /(?!\p{Script=Latin})\p{L}/u.test(key) ? characterAt(code) : undefined;
    if (!letter) return key;
    return shiftKey ? letter.toUpperCase() : letter;
  }
}
