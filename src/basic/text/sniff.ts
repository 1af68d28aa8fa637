import { keywordsSpeltAt, toPlainText } from "../../basic-rom/index.ts";

const SAMPLE_LENGTH = 16_384;
const SAMPLE_COLUMNS = 80;

/** A line's number, with LIST's cursor or zmakebas's step after it. */
export const LINE_NUMBER: RegExp = /^\s*(\d+)(?:\+(\d+)(?=\s)|\s*>)?/;

/** What follows the command that comes first, after any line number; undefined if no command does. */
function afterCommand(line: string): string | undefined {
  const text = toPlainText(line.trimStart().slice(0, SAMPLE_COLUMNS))
    .replace(LINE_NUMBER, "")
    .replace(/^\s*(@\S+?:\s*)?/, "");
  const capitals = text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
  const spelt = (["128", "ts2068"] as const).flatMap((dialect) => keywordsSpeltAt(capitals, 0, dialect));
  // INKEY$ begins with INK, so it is the longest that counts.
  const [longest] = spelt.sort((a, b) => b.to - a.to);
  return longest?.keyword.role === "command" ? text.slice(longest.to) : undefined;
}

export function beginsWithCommand(line: string): boolean {
  return afterCommand(line) !== undefined;
}

/** The same, but not for a word such as "Remarks" or "Listing" that only begins like one. */
export function beginsWithCommandWord(line: string): boolean {
  return !/^[a-z]/i.test(afterCommand(line) ?? "a") || /^\s*(LET|FOR|IF)\w.*=/i.test(line);
}

/** Is this text that is meant as BASIC, even if it has mistakes? */
export function isListing(text: string): boolean {
  const lines = text.slice(0, SAMPLE_LENGTH).split("\n");
  if (lines.some((line) => /[^\P{Cc}\t\f]/u.test(line))) return false;
  if (lines.some((line) => /^(#(program|array) +"|Var [a-z][\w$]*: )/.test(line))) return true;
  const content = lines.filter((line) => !/^\s*(#|@\w+:\s*$|$)/.test(line));
  const commands = content.filter(beginsWithCommand);
  return commands.some((line) => /^\s*\d/.test(line)) || commands.length * 3 > content.length * 2;
}
