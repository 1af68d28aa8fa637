import { MODELS, type ModelId } from "../../ula/index.ts";

/** Which keywords a BASIC has: the 48K's, and two more on the 128K or six more on the TS2068. */
export type Dialect = "48" | "128" | "ts2068";

export interface Keyword {
  readonly code: number;
  /** As LIST prints it, without the spaces around it. */
  readonly name: string;
  /** A constant is a function with no argument; a modifier (AT, TAB, LINE) is only ever part of a statement. */
  readonly role: "command" | "function" | "constant" | "operator" | "modifier";
}

const FIRST_TOKEN = 0xa5;

// biome-ignore format: one row for each sixteen codes
const COMMON = [
  "RND", "INKEY$", "PI", "FN", "POINT", "SCREEN$", "ATTR", "AT", "TAB", "VAL$", "CODE",
  "VAL", "LEN", "SIN", "COS", "TAN", "ASN", "ACS", "ATN", "LN", "EXP", "INT", "SQR", "SGN", "ABS", "PEEK", "IN",
  "USR", "STR$", "CHR$", "NOT", "BIN", "OR", "AND", "<=", ">=", "<>", "LINE", "THEN", "TO", "STEP", "DEF FN", "CAT",
  "FORMAT", "MOVE", "ERASE", "OPEN #", "CLOSE #", "MERGE", "VERIFY", "BEEP", "CIRCLE", "INK", "PAPER", "FLASH",
    "BRIGHT", "INVERSE", "OVER", "OUT",
  "LPRINT", "LLIST", "STOP", "READ", "DATA", "RESTORE", "NEW", "BORDER", "CONTINUE", "DIM", "REM", "FOR", "GO TO",
    "GO SUB", "INPUT", "LOAD",
  "LIST", "LET", "PAUSE", "NEXT", "POKE", "PRINT", "PLOT", "RUN", "SAVE", "RANDOMIZE", "IF", "CLS", "DRAW", "CLEAR",
    "RETURN", "COPY",
] as const;

/** The code of each keyword that every model has. */
export const TOKEN = Object.fromEntries(COMMON.map((name, index) => [name, FIRST_TOKEN + index])) as Readonly<
  Record<(typeof COMMON)[number], number>
>;

function roleOf(code: number): Keyword["role"] {
  if (code <= TOKEN.PI) return "constant";
  if (code === TOKEN.AT || code === TOKEN.TAB || code === TOKEN.LINE) return "modifier";
  if (code <= TOKEN.BIN) return "function";
  return code <= TOKEN.STEP ? "operator" : "command";
}

const common: readonly Keyword[] = COMMON.map((name) => ({ code: TOKEN[name], name, role: roleOf(TOKEN[name]) }));

const KEYWORDS: Readonly<Record<Dialect, readonly Keyword[]>> = {
  "48": common,
  // These take the place of the last two user-defined graphics.
  "128": [...common, { code: 0xa3, name: "SPECTRUM", role: "command" }, { code: 0xa4, name: "PLAY", role: "command" }],
  // All but DELETE share their codes with { | } ~ ©, which they remain in strings and REMs.
  ts2068: [
    ...common,
    { code: 0x0c, name: "DELETE", role: "command" },
    { code: 0x7b, name: "ON ERR", role: "command" },
    { code: 0x7c, name: "STICK", role: "function" },
    { code: 0x7d, name: "SOUND", role: "command" },
    { code: 0x7e, name: "FREE", role: "constant" },
    { code: 0x7f, name: "RESET", role: "command" },
  ],
};

function byCode(dialect: Dialect): ReadonlyMap<number, Keyword> {
  return new Map(KEYWORDS[dialect].map((keyword) => [keyword.code, keyword]));
}

const BY_CODE = { "48": byCode("48"), "128": byCode("128"), ts2068: byCode("ts2068") } as const;

export function dialectOf(model: ModelId): Dialect {
  const { basic } = MODELS[model];
  return basic === "plus3" ? "128" : basic;
}

export function keywords(dialect: Dialect = "48"): readonly Keyword[] {
  return KEYWORDS[dialect];
}

export function keywordAt(code: number, dialect: Dialect = "48"): Keyword | undefined {
  return BY_CODE[dialect].get(code);
}

/** Adds a keyword to a line of text, with the spaces that LIST puts around it. */
export function appendKeyword(text: string, { name, role }: Keyword): string {
  const isWord = /^[A-Z]/.test(name);
  const leads = isWord && (role === "command" || role === "operator" || name === "LINE");
  const trails = isWord && role !== "constant" && !name.endsWith("#");
  return `${text}${leads && text !== "" && !text.endsWith(" ") ? " " : ""}${name}${trails ? " " : ""}`;
}
