import { CODE, type Dialect, dialectOfLine, type Token, tokenise } from "../basic-rom/index.ts";
import type { PlainLine } from "./text/unescape.ts";

/** What the reading of one line depends on in the rest of its program. */
export interface Vocabulary {
  readonly dialect: Dialect;
  readonly names: ReadonlySet<string>;
}

/** A line as it would be keyed in. */
export interface TypedLine {
  readonly bytes: Uint8Array;
  /** One for each byte. */
  readonly tokens: readonly Token[];
  /** The hidden numbers that the text gives itself, which take the place of the ROM's. */
  readonly numbers: Map<number, Uint8Array[]>;
}

/** bas2tap takes a tab in a string as the code that PRINT uses for a comma. */
export function isTabInString({ text }: PlainLine, { kind, from }: Token): boolean {
  return kind === "string" && text[from] === "\t";
}

export function typeLine(plain: PlainLine, vocabulary: Vocabulary): TypedLine {
  const tokens = tokenise(plain.text, vocabulary);
  const bytes = new Uint8Array(tokens.length);
  for (const [index, token] of tokens.entries()) bytes[index] = isTabInString(plain, token) ? CODE.comma : token.code;
  const numbers = new Map<number, Uint8Array[]>();
  let index = 0;
  for (const { at, bytes: number } of plain.numbers) {
    while (index < tokens.length && tokens[index]!.from < at) index++;
    numbers.set(index, [...(numbers.get(index) ?? []), ...(number ? [number] : [])]);
  }
  return { bytes, tokens, numbers };
}

const SIGNS: Readonly<Record<"128" | "ts2068", RegExp>> = {
  "128": /play|spectrum|!/i,
  ts2068: /sound|on\s*err|delete|reset|stick|free/i,
};

/** The dialect that lines of text need, going by their keywords. */
export function dialectNeeded(texts: readonly string[], names: ReadonlySet<string>): Dialect {
  for (const text of texts) {
    for (const dialect of ["128", "ts2068"] as const) {
      if (!SIGNS[dialect].test(text)) continue;
      const bytes = Uint8Array.from(tokenise(text, { dialect, names }), ({ code }) => code);
      if (dialectOfLine(bytes) === dialect) return dialect;
    }
  }
  return "48";
}
