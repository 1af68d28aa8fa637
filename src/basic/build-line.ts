import { CODE, keywordAt, type Token } from "../basic-rom/index.ts";
import { joinBytes, wordBytes } from "../bytes.ts";
import { withHiddenNumbers } from "./hidden-numbers.ts";
import type { Place, Problems } from "./problems.ts";
import { explain, type Reason } from "./rom/reasons.ts";
import type { SyntaxChecker } from "./rom/syntax-check.ts";
import type { ListedLine } from "./text/outline.ts";
import { isTabInString, type TypedLine, typeLine, type Vocabulary } from "./typed-line.ts";

export interface BuiltLine {
  readonly line: ListedLine;
  /** With its header and its ENTER. */
  readonly bytes: Uint8Array;
  /** Where a keyword was found inside what looks like one word, as in `printer`, and how that was read. */
  readonly guess?: { readonly place: Place; readonly message: string } | undefined;
}

/** A line of more characters cannot fit its 16-bit length, even if they are all long keywords. */
const LONGEST_TEXT = 12 * 0xffff;

function describeCharacter(text: string, index: number): string {
  const point = text.codePointAt(index)!;
  const code = `U+${point.toString(16).toUpperCase().padStart(4, "0")}`;
  return /\p{C}|\p{Z}/u.test(String.fromCodePoint(point)) ? code : `"${String.fromCodePoint(point)}" (${code})`;
}

/** Returns false if the line has characters that the Spectrum lacks. */
function checkCharacters({ plain, place }: ListedLine, { tokens }: TypedLine, problems: Problems): boolean {
  const tab = tokens.find((token) => isTabInString(plain, token));
  if (tab) problems.warn(place(tab.from), "A tab in a string moves on as PRINT's comma does. Write \\{6}, or spaces.");
  // The second half of a surrogate pair is no character of its own.
  const lacking = tokens.filter(({ code, from }) => code < 0 && (plain.text.codePointAt(from - 1) ?? 0) <= 0xffff);
  for (const { from } of lacking) {
    problems.error(place(from), `The Spectrum has no character ${describeCharacter(plain.text, from)}.`);
  }
  return lacking.length === 0;
}

function guessIn(
  { plain: { text }, place }: ListedLine,
  { tokens }: TypedLine,
  checker: SyntaxChecker,
): BuiltLine["guess"] {
  const isInWord = (at: number): boolean => at > 0 && /^([a-z]{2}|[A-Z]{2})$/.test(text.slice(at - 1, at + 1));
  const touchesName = ({ kind, from, to }: Token, index: number): boolean =>
    kind === "keyword" &&
    ((isInWord(from) && tokens[index - 1]?.kind === "name") || (isInWord(to) && tokens[index + 1]?.kind !== "keyword"));
  const found = tokens.find(touchesName);
  if (!found) return undefined;
  const word = /[a-z]*$/i.exec(text.slice(Math.max(0, found.from - 20), found.from))![0];
  const whole = word + /^[a-z]*/i.exec(text.slice(found.from, found.from + 30))![0];
  const { name } = keywordAt(found.code, checker.dialect)!;
  const advice = "Put spaces round the keyword or, if this is a variable, give it a value with LET.";
  return { place: place(found.from), message: `"${whole}" is read as having the keyword ${name} in it. ${advice}` };
}

function reportRejection(line: ListedLine, { tokens }: TypedLine, { at, message }: Reason, problems: Problems): void {
  const place = line.place(tokens[at]?.from ?? tokens.at(-1)?.to ?? 0);
  const mayBeTitle = line.isFirst && !line.raw && !tokens.some(({ kind }) => kind === "string") && at === 0;
  const hint = mayBeTitle ? " If this is a title, put # before it." : "";
  problems.add(line.raw ? "warning" : "error", place, `In line ${line.number}: ${message}${hint}`);
}

/** Turns a line into the bytes that the ROM would store, and reports whatever is wrong with it. */
export function buildLine(
  line: ListedLine,
  vocabulary: Vocabulary,
  checker: SyntaxChecker,
  problems: Problems,
): BuiltLine {
  const { plain, number } = line;
  if (plain.text.length > LONGEST_TEXT) {
    problems.error(line.place(), `Line ${number} is too long to fit in memory.`);
    return { line, bytes: new Uint8Array() };
  }
  const typed = typeLine(plain, vocabulary);
  const { error, numbers } = checker.check(typed.bytes);
  if (checkCharacters(line, typed, problems) && error) {
    reportRejection(line, typed, explain(checker, typed.bytes, error), problems);
  }
  const stored = withHiddenNumbers(typed.bytes, numbers, typed.numbers);
  const body = joinBytes([stored, plain.unterminated ? [] : [CODE.enter]]);
  const length = plain.declaredLength ?? body.length;
  if (length !== body.length || plain.unterminated) {
    const fault = `Line ${number} ${length === body.length ? "has no ENTER at its end" : "does not give its true length"}.`;
    if (line.raw) problems.warn(line.place(), fault);
    else problems.error(line.place(), `${fault} To keep it so, put it under #raw.`);
  }
  const bytes = joinBytes([wordBytes(number).reverse(), wordBytes(length), body]);
  return { line, bytes, guess: guessIn(line, typed, checker) };
}
