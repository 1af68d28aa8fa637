import { toPlainText } from "../../basic-rom/index.ts";
import type { Problems } from "../problems.ts";
import { isDirective, rawSwitch } from "./directives.ts";
import { beginsWithCommand, beginsWithCommandWord } from "./sniff.ts";
import type { SourceLine } from "./source.ts";

const SCREEN_WIDTH = 32;
/** Several screens of text. Each row that is joined on has the whole line looked at again. */
const LONGEST_WRAPPED = 4000;
/** A number as LIST prints it: right-aligned in four columns, and then a space or the cursor. */
const LISTED_NUMBER = /^(?: {3}\d| {2}\d\d| \d{3}|\d{4})[ >]/;
/** A statement cannot end with one of these. */
const UNFINISHED = /(?:[-+*/^↑=<>(]|\b(?:THEN|AND|OR|TO|STEP)|\bDATA\b[^:]*,)\s*$/i;
/** Nor can one begin like this. A colour that is followed by a semicolon is an item of a PRINT. */
const CARRIES_ON =
  /^\s*(?:[";,:+(*/)=<>]|'[ ']*"|-[\w(]|(?:THEN|AND|OR|TO|STEP|AT|TAB|CHR\$)(?![a-z])|(?:INK|PAPER|FLASH|BRIGHT|INVERSE|OVER)\b[^:]*;)/i;
/** A rule under a heading, or a comment of some other language. */
const DECORATION = /^\s*(?:([-=*+/;<>])\1|; )/;
const NUMBER_IN_A_LIST = /^\s*[\d.]+\s*(?:[-+*/,;)]|(?:TO|THEN|STEP|AND|OR)\b)/i;

/** A line's text with its strings emptied, up to any REM, and whether it stops inside a string or a REM. */
function shapeOf(text: string): { code: string; inString: boolean; inRem: boolean } {
  const emptied = toPlainText(text).replace(/"[^"]*"/g, "§");
  const rem = /(?:^[\s\d>]*|(?::|THEN)\s*)REM/i.exec(emptied.replace(/".*/s, ""));
  const code = emptied.slice(0, rem?.index);
  return { code, inString: code.includes('"'), inRem: rem !== null };
}

function startsNumberedLine(text: string): boolean {
  return /^\s*\d/.test(text) && beginsWithCommand(text);
}

function carriesOn(above: string, row: string): boolean {
  const { code, inString, inRem } = shapeOf(above);
  const isUnfinished = !inRem && (UNFINISHED.test(code) || code.split("(").length > code.split(")").length);
  if (/^\s*\d/.test(row))
    return !inRem && (NUMBER_IN_A_LIST.test(row) || (isUnfinished && !/^\s*\d+\s*[a-z]/i.test(row)));
  if (DECORATION.test(row)) return false;
  if (inString || isUnfinished) return true;
  // What is joined to a REM never runs, so that takes better evidence: an indent, and no sign of a statement.
  if (inRem) return /^\s/.test(row) && !beginsWithCommandWord(row) && !/^\s*[\w$(), ]+=/.test(row);
  if (CARRIES_ON.test(row)) return true;
  return beginsWithCommandWord(row) ? /:\s*$/.test(code) : /[;,]\s*$/.test(code) && /^\s|[";$(]/.test(row);
}

/** Whether these are rows of the Spectrum's own screen, where a line breaks at the edge, even in mid-word. */
function isFromScreen(lines: readonly SourceLine[]): boolean {
  const rows = lines.map(({ text }) => text).filter((text) => !/^\s*[#`]/.test(text));
  const numbered = rows.filter(startsNumberedLine);
  return (
    rows.every((row) => row.trimEnd().length <= SCREEN_WIDTH) &&
    numbered.every((row) => LISTED_NUMBER.test(row)) &&
    rows.some((row, i) => rows[i - 1]?.length === SCREEN_WIDTH && !LISTED_NUMBER.test(row))
  );
}

/** Puts together the lines of a numbered listing that a screen, a printer or an editor has wrapped. */
export function joinWraps(lines: readonly SourceLine[], problems: Problems): SourceLine[] {
  const fromScreen = isFromScreen(lines);
  const joined: SourceLine[] = [];
  const wraps: SourceLine[] = [];
  let isRaw = false;
  /** Whether the last line is one of the program's, and so may have more to come. */
  let isOpen = false;
  for (const [index, line] of lines.entries()) {
    const { text } = line;
    const above = joined.at(-1)!;
    isRaw = rawSwitch(text) ?? isRaw;
    const canJoin = isOpen && !isRaw && line.follows(above) && above.text.length < LONGEST_WRAPPED;
    const isAtEdge = canJoin && fromScreen && lines[index - 1]!.text.length >= SCREEN_WIDTH - 1;
    const isOwnLine = /^\s*(#|```|@\S+:)/.test(text) || isDirective(text) || startsNumberedLine(text);
    if (
      isAtEdge
        ? !(LISTED_NUMBER.test(text) && isOwnLine) && !text.startsWith("```")
        : canJoin && !isOwnLine && carriesOn(above.text, text)
    ) {
      const isExact = isAtEdge || (fromScreen && shapeOf(above.text).inString);
      joined[joined.length - 1] = isExact ? above.withRow(text, SCREEN_WIDTH) : above.withWords(text);
      wraps.push(line);
    } else {
      isOpen = startsNumberedLine(text) || (isOpen && beginsWithCommandWord(text));
      joined.push(line);
    }
  }
  if (wraps[0]) {
    const others = wraps.length > 1 ? `, and so are ${wraps.length - 1} more` : "";
    problems.warn(wraps[0].place(), `This row is taken as the rest of the line above${others}.`);
  }
  return joined;
}
