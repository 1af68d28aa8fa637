import { toPlainText } from "../basic-rom/index.ts";
import type { Problem } from "./problems.ts";
import type { SourceText } from "./text/outline.ts";

interface OtherDialect {
  /** Reads after "This looks like". */
  readonly name: string;
  /** Tried on each statement, in capitals and with its strings emptied. */
  readonly signs: RegExp;
  readonly advice?: string;
}

const KEEP_RAW = "jszx does not emulate it. To store such lines unchecked, put #raw above them.";

/** Where two share a word, the one whose own words are surer comes first. */
const DIALECTS: readonly OtherDialect[] = [
  {
    name: "the Sinclair QL's SuperBASIC",
    signs: /^(?:END ?DEFINE|DEFINE (?:PROC|FUN)\w+|END ?REPEAT|END FOR|WINDOW\b(?= *#?\d+ *,))|\bRESPR\b/,
  },
  {
    name: "Boriel's ZX BASIC",
    signs:
      /\bAS +(?:U?(?:BYTE|INTEGER|LONG)|FIXED|FLOAT|STRING)\b|^END +(?:SUB|FUNCTION|ASM)$|^ASM\b(?! *=)|\bFASTCALL\b|^#INCLUDE *(?:ONCE *)?<[\w/]+\.BAS>|^#PRAGMA (?:ONCE|PUSH)/,
    advice: "Compile it with zxbc, and open the tape that it makes.",
  },
  {
    name: "NextBASIC, for the ZX Spectrum Next",
    signs:
      /^(?:DEFPROC|ENDPROC|REPEAT UNTIL|RUN AT|SPECTRUM (?:SCREEN\$|PAPER|INK|CHR\$)|(?:LAYER|SPRITE|TILE|PALETTE|BANK|REG)\b(?! *[=$(])|(?:(?:LET|FOR|IF) *)?%[A-Z](?![A-Z]))/,
  },
  { name: "Beta Basic", signs: /^(?:DEF PROC|END PROC|EXIT IF|DPOKE|ALTER)\b/ },
  { name: "BASIC for the ZX81", signs: /^(?:(?:FAST|SLOW|SCROLL)$|(?:UNPLOT|RAND)\b(?! *[=$]))/ },
  {
    name: "BASIC for the Interface 1 and its Microdrives",
    signs:
      /^(?:(?:LOAD|SAVE|MERGE|VERIFY) *\*|CAT *(?:#[^,]*, *)?\d$|(?:ERASE|FORMAT) *"" *[;,]|MOVE *(?:#|"" *;)|OPEN *#[^"]*(?:; *""|"" *;)|(?:CLS|CLEAR) *#)/,
    advice: KEEP_RAW,
  },
  {
    name: "BASIC for the Spectranet",
    signs: /^%(?:CONNECT|LISTEN|ACCEPT|MOUNT|F?OPEN|CLOSE|LOAD|CAT)\b/,
    advice: KEEP_RAW,
  },
];

function statementsOf(row: string): string[] {
  const code = toPlainText(row)
    .toUpperCase()
    .replace(/"[^"]*"?/g, '""')
    .replace(/^\s*\d*/, "")
    .replace(/(?:^|:)\s*(?:REM|').*/, "");
  return code.split(/:|\bTHEN\b/).map((statement) => statement.trim());
}

/** Every tokenised line has control codes in it. Any file with a zero byte passes for UTF-16, and is then gibberish. */
function notText({ name, text }: SourceText): Problem | undefined {
  const start = text.slice(0, 1000);
  const count = (pattern: RegExp): number => start.match(pattern)?.length ?? 0;
  if (count(/[^\P{Cc}\t\n\f\u007f-\u009f]/gu) < 4 && count(/[^\p{ASCII}]/gu) < start.length * 0.8) return undefined;
  const advice = 'If it is a program as a Spectrum saved it, "jszx basic list" turns it into text.';
  const message = `This is not text: it has zero bytes or other control codes in it. ${advice}`;
  return { file: name, line: 1, column: 1, severity: "error", message };
}

function otherDialect({ name, text }: SourceText, errors: readonly Problem[]): Problem | undefined {
  const refused = new Set(errors.map(({ line }) => line));
  // A row that the ROM took is no sign of anything. It was not asked about comments.
  const rows = text
    .split("\n")
    .flatMap((row, index) =>
      refused.has(index + 1) || row[0] === "#" ? { index, statements: statementsOf(row) } : [],
    );
  for (const dialect of DIALECTS) {
    for (const { index, statements } of rows) {
      const sign = statements.map((statement) => dialect.signs.exec(statement)?.[0].trim()).find(Boolean);
      if (!sign) continue;
      const count = refused.size === 1 ? "1 line is" : `${refused.size} lines are`;
      const evidence = `It has ${sign.replaceAll('""', '"…"')}, and ${count} not the Spectrum's own BASIC.`;
      const message = `This looks like ${dialect.name}. ${evidence}${dialect.advice ? ` ${dialect.advice}` : ""}`;
      return { file: name, line: index + 1, column: 1, severity: "error", message };
    }
  }
  return undefined;
}

/** A source that fails because it is in some other BASIC gets one error that says so, in place of all its problems. */
export function withDialectsNamed(problems: readonly Problem[], sources: readonly SourceText[]): Problem[] {
  let kept = [...problems];
  for (const source of sources) {
    const errors = kept.filter(({ file, severity }) => file === source.name && severity === "error");
    const summary = errors.length > 0 && (notText(source) ?? otherDialect(source, errors));
    if (summary) kept = [...kept.filter(({ file }) => file !== source.name), summary];
  }
  return kept;
}
