// Outside a text field, a browser reports a dead key only as "Dead". On Linux the next key is then a plain letter, and
// on Windows it is if the two do not combine. So the accent has to be worked out from the key's place and the layout.

interface Layout {
  readonly language?: RegExp;
  /** What the keys in TELLTALES give on it. */
  readonly telltales: string;
  /** For each dead key's place: the Spectrum's nearest character with no shift, with Shift, and with AltGr. */
  readonly dead: Readonly<Record<string, string>>;
}

/** Keys that tell these layouts apart. A "+" is Shift. */
const TELLTALES = ["KeyQ", "KeyY", "Semicolon", "Slash", "+Digit2", "+Digit8", "+Digit9", "+Digit0"];

/** Where the evidence leaves a choice, the earlier one wins. */
const LAYOUTS: Readonly<Record<string, Layout>> = {
  german: { language: /^de/, telltales: 'qzö-"()=', dead: { Backquote: "^", Equal: "'`", BracketRight: "  ~" } },
  usInternational: { language: /^nl/, telltales: "qy;/@*()", dead: { Quote: "'\"", Backquote: "`~", Digit6: " ^" } },
  french: { language: /^fr/, telltales: "aym!2890", dead: { BracketLeft: '^"', Digit2: "  ~", Digit7: "  `" } },
  brazilian: { language: /^pt-BR/, telltales: "qyç;@*()", dead: { BracketLeft: "'`", Quote: "~^", Digit6: ' "' } },
  portuguese: {
    language: /^pt/,
    telltales: 'qyç-"()=',
    dead: { BracketRight: "'`", Backslash: "~^", BracketLeft: '  "' },
  },
  spanish: { language: /^(es|ca)/, telltales: 'qyñ-"()=', dead: { BracketLeft: "`^", Quote: "'\"", Digit4: "  ~" } },
  swedish: { language: /^(sv|fi)/, telltales: 'qyö-"()=', dead: { Equal: "'`", BracketRight: '"^~' } },
  danish: { language: /^da/, telltales: 'qyæ-"()=', dead: { Equal: "'`", BracketRight: '"^~' } },
  norwegian: { language: /^n[bno]/, telltales: 'qyø-"()=', dead: { Equal: " `'", BracketRight: '"^~' } },
  swiss: { language: /-CH/, telltales: 'qzö-"()=', dead: { Equal: "^`~", BracketRight: '"', Minus: "  '" } },
  macOption: { telltales: "qy;/@*()", dead: { KeyE: "  '", KeyI: "  ^", KeyN: "  ~", KeyU: '  "', Backquote: "  `" } },
};

/** A key's place, and its level: 0 with no shift, 1 with Shift, 2 with AltGr or Option. */
export interface Place {
  readonly code: string;
  readonly level: 0 | 1 | 2;
}

/** Learns the keyboard's layout from the keys that are pressed, and says what its dead keys stand for. */
export class DeadKeys {
  private readonly seen: Map<string, string> = new Map();

  constructor(private readonly language: string = "") {}

  notice({ code, level }: Place, character: string): void {
    if (level < 2) this.seen.set(level ? `+${code}` : code, character.toLowerCase());
  }

  /** Undefined if no layout that we know has a dead key there. */
  accentAt({ code, level }: Place): string | undefined {
    const accentOn = ({ dead }: Layout): string | undefined => dead[code]?.[level]?.trim() || undefined;
    const score = ({ telltales, language }: Layout): number =>
      TELLTALES.filter((name, index) => this.seen.get(name) === telltales[index]).length +
      (language?.exec(this.language)?.[0].length ?? 0) / 10;
    const [best] = Object.values(LAYOUTS)
      .filter(accentOn)
      .sort((one, other) => score(other) - score(one));
    return best && accentOn(best);
  }
}
