import type { FingerKey, Key } from "../../src/index.ts";
import { DeadKeys, type Place } from "./dead-keys.ts";

/** The parts of a keyboard event that say what was pressed. */
export interface KeyPress extends Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "altKey" | "metaKey"> {
  readonly altGraph?: boolean;
}

/** The cursor keys, and EDIT. */
const EDITING: Readonly<Record<string, Key[]>> = {
  F2: ["CAPS", "1"],
  ArrowLeft: ["CAPS", "5"],
  ArrowDown: ["CAPS", "6"],
  ArrowUp: ["CAPS", "7"],
  ArrowRight: ["CAPS", "8"],
};

const BY_POSITION: Readonly<Record<string, Key[]>> = {
  ...EDITING,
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

/** The Spectrum's nearest character to each mark that a dead key adds to a letter, or gives by itself. */
const ACCENTS: Readonly<Record<string, string>> = {
  "\u0300": "`",
  "\u0301": "'",
  "\u0302": "^",
  "\u0303": "~",
  "\u0308": '"',
  "\u0327": "'",
  "´": "'",
  "¨": '"',
  ˆ: "^",
  "˜": "~",
};

function placeOf({ code, shiftKey, altKey, altGraph }: KeyPress): Place {
  return { code, level: altKey || altGraph ? 2 : shiftKey ? 1 : 0 };
}

/** Natural mode: what the key says, on whatever layout. */
export class CharacterReader {
  private dead: Place | undefined;

  /** @param optionTypes on a Mac, Option with a key is a character and not a shortcut */
  constructor(
    private readonly optionTypes: boolean,
    private readonly deadKeys: DeadKeys = new DeadKeys(),
  ) {}

  read(press: KeyPress): FingerKey | undefined {
    const { key, ctrlKey, altKey, metaKey } = press;
    if (key === "Dead") return this.readDeadKey(placeOf(press));
    // After a dead key, Firefox on Windows gives both characters at once.
    const isCharacter = [...key].length === 1 || (this.dead !== undefined && /^\W.$/u.test(key));
    // Windows reports AltGr as Ctrl with Alt.
    const isThirdLevel = isCharacter && !/[a-z\d ]/i.test(key) && altKey && (ctrlKey || this.optionTypes);
    if (metaKey || ((ctrlKey || altKey) && !isThirdLevel)) return undefined;
    if (!isCharacter && !CONTROLS[key] && !EDITING[key]) return undefined;
    const { dead } = this;
    this.dead = undefined;
    if (dead && (isCharacter || key === "Enter")) return { text: this.afterDeadKey(dead, CONTROLS[key] ?? key) };
    if (dead && key === "Backspace") return undefined;
    if (!isCharacter) return EDITING[key] ? { keys: EDITING[key] } : { text: CONTROLS[key]! };
    this.deadKeys.notice(placeOf(press), key);
    return { text: this.latin(press) };
  }

  forget(): void {
    this.dead = undefined;
  }

  /** A dead key that is pressed twice gives its accent. Two quotes stay two, for LOAD "". */
  private readDeadKey(place: Place): FingerKey | undefined {
    const earlier = this.dead && this.deadKeys.accentAt(this.dead);
    const isTwice = earlier !== undefined && earlier === this.deadKeys.accentAt(place);
    this.dead = isTwice ? undefined : place;
    return earlier ? { text: isTwice && earlier === '"' ? '""' : earlier } : undefined;
  }

  /** The Spectrum has no accents, so `"` then `a` on a US-International keyboard is two characters, not ä. */
  private afterDeadKey(dead: Place, key: string): string {
    const [letter = "", mark = ""] = key.normalize("NFD");
    if (/\p{M}/u.test(mark)) return ACCENTS[mark] ? ACCENTS[mark] + letter : key;
    const plain = Array.from(key, (character) => ACCENTS[character] ?? character).join("");
    if (mark || Object.values(ACCENTS).includes(plain)) return plain;
    return (this.deadKeys.accentAt(dead) ?? "") + key.replace(" ", "");
  }

  /** A Cyrillic or Greek keyboard also bears the Latin letters, in their US places. */
  private latin({ key, code, shiftKey }: KeyPress): string {
    const letter = code.startsWith("Key") && /(?!\p{Script=Latin})\p{L}/u.test(key) ? characterAt(code) : undefined;
    if (!letter) return key;
    return shiftKey ? letter.toUpperCase() : letter;
  }
}
