import { type Dialect, type Keyword, keywords } from "./keywords.ts";

/** One way in which the text at some place can be a keyword. */
export interface Spelt {
  readonly keyword: Keyword;
  readonly to: number;
}

interface Spelling {
  readonly keyword: Keyword;
  /** Sticky, for text in capitals. */
  readonly pattern: RegExp;
}

/** Patterns for the keywords that people write in more than one way. CONT and RAND are what the keys say. */
const OTHER_SPELLINGS: Readonly<Record<string, string>> = {
  RANDOMIZE: "RANDOMI[SZ]E|RAND(?![A-Z])",
  CONTINUE: "CONTINUE|CONT(?![A-Z])",
  "<=": "< *=|≤",
  ">=": "> *=|≥",
  "<>": "< *>|≠",
  PI: "PI|π",
};
/** What else those can begin with. */
const SIGNS: Readonly<Record<string, string>> = { "<=": "≤", ">=": "≥", "<>": "≠", PI: "π" };

const tables = new Map<Dialect, Map<string, Spelling[]>>();

function tableFor(dialect: Dialect): Map<string, Spelling[]> {
  let table = tables.get(dialect);
  if (table) return table;
  table = new Map();
  for (const keyword of keywords(dialect)) {
    const source = OTHER_SPELLINGS[keyword.name] ?? keyword.name.replace(" ", " *").replace("$", " *\\$");
    const spelling = { keyword, pattern: new RegExp(source, "y") };
    for (const initial of keyword.name[0] + (SIGNS[keyword.name] ?? "")) {
      table.set(initial, [...(table.get(initial) ?? []), spelling]);
    }
  }
  tables.set(dialect, table);
  return table;
}

/** Every keyword that starts at this place in a text in capitals: `INKEY$` also holds `INK` and `IN`. */
export function keywordsSpeltAt(capitals: string, at: number, dialect: Dialect): Spelt[] {
  const found: Spelt[] = [];
  const isWord = capitals[at]! >= "A" && capitals[at]! <= "Z";
  for (const { keyword, pattern } of tableFor(dialect).get(capitals[at]!) ?? []) {
    // Nearly every candidate fails at its second letter, and that is much quicker to test.
    if (isWord && keyword.name[1] !== capitals[at + 1]) continue;
    pattern.lastIndex = at;
    if (pattern.test(capitals)) found.push({ keyword, to: pattern.lastIndex });
  }
  return found;
}
