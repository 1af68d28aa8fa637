import {
  CODE,
  type Dialect,
  dialectOf,
  dialectUsed,
  firstLineRun,
  LINE_HEADER_SIZE,
  lineText,
  type ProgramLine,
  printedLength,
  readLines,
  readVariables,
  scanLine,
  TOKEN,
} from "../../basic-rom/index.ts";
import { joinBytes } from "../../bytes.ts";
import type { ModelId } from "../../ula/index.ts";
import type { BasicFile } from "../file.ts";
import { disagreesWithDigits, separate } from "../hidden-numbers.ts";
import { SyntaxChecker } from "../rom/syntax-check.ts";
import { LAST_LINE } from "../text/directives.ts";
import { endOf, findLines, isCommand, lineAt } from "./find-lines.ts";

export interface SurveyedLine {
  readonly line: ProgramLine;
  /** Why it may not be as it was saved: a clause that follows "line 20". */
  readonly doubt?: string;
}

/** Bytes among the lines that make no line. */
export interface Gap {
  readonly bytes: Uint8Array;
  /** The numbers of the lines on either side. */
  readonly after?: number;
  readonly before?: number;
  /** The lines that can be made out in it, as far as their numbers can be trusted. */
  readonly numbers: readonly number[];
  /** What can be read of it. */
  readonly text: string;
}

/** What is left of a damaged program. */
export interface Survey {
  /** Together they cover every byte before the variables. */
  readonly parts: readonly (SurveyedLine | Gap)[];
  readonly variables: Uint8Array;
  readonly machine: ModelId;
}

const LONGEST_EXCERPT = 160;

function touches({ unheard = [] }: BasicFile, from: number, to: number): (readonly [number, number])[] {
  return unheard.filter(([start, end]) => start < to && end > from);
}

/** Bytes that were not heard at all hold zeros, which are nobody's. */
export function hasHole(file: BasicFile, from: number, to: number): boolean {
  return touches(file, from, to).some(([start, end]) =>
    file.data.subarray(Math.max(start, from), Math.min(end, to)).includes(0),
  );
}

export function isWholeVariables(bytes: Uint8Array): boolean {
  return readVariables(bytes).end === bytes.length;
}

const isLetter = (code = 0): boolean => /[a-z]/i.test(String.fromCharCode(code));

/** Hardly anybody types a control code into a string or a REM, or a graphic or a keyword into the middle of a word. */
function hasOddText(body: Uint8Array, dialect: Dialect): boolean {
  return scanLine(body, dialect).some(({ kind, from, to }) => {
    for (let at = from; (kind === "string" || kind === "comment") && at < to; at += printedLength(body[at]!)) {
      const code = body[at]!;
      if (code < CODE.space && code !== CODE.comma && printedLength(code) === 1) return true;
      if (code >= CODE.firstBlock && isLetter(body[at - 1]) && isLetter(body[at + 1])) return true;
    }
    return false;
  });
}

function doubtOf(file: BasicFile, line: ProgramLine, checker: SyntaxChecker): string | undefined {
  if (touches(file, line.offset, endOf(line)).length > 0) return "was not heard clearly";
  if (line.number > LAST_LINE) return "has a number that cannot be typed";
  const { typed, numbers } = separate(line.body, checker.dialect);
  const result = checker.check(typed);
  if (result.error) return "is refused by the ROM";
  if (disagreesWithDigits(typed, numbers, result.numbers))
    return "has a number whose hidden value is not what its digits say";
  return hasOddText(line.body, checker.dialect) ? "has a stray code in its text" : undefined;
}

function gapBetween(file: BasicFile, from: number, to: number, after?: number, before?: number): Gap {
  const bytes = file.data.subarray(from, to);
  const numbers: number[] = [];
  for (
    let at = 0;
    at + LINE_HEADER_SIZE < bytes.length;
    at = bytes.indexOf(CODE.enter, at + LINE_HEADER_SIZE) + 1 || to
  ) {
    const number = (bytes[at]! << 8) | bytes[at + 1]!;
    const isInOrder = number > (numbers.at(-1) ?? after ?? 0) && number < (before ?? LAST_LINE + 1);
    const isHeard = touches(file, from + at, from + at + 2).length === 0;
    if (isInOrder && isHeard && isCommand(bytes[at + LINE_HEADER_SIZE])) numbers.push(number);
  }
  const start = isCommand(bytes[LINE_HEADER_SIZE]) ? LINE_HEADER_SIZE : 0;
  const readable = lineText(bytes.subarray(start, start + LONGEST_EXCERPT))
    .replace(/[\p{C}\s]+/gu, " ")
    .trim();
  return { bytes, after, before, numbers, text: readable + (bytes.length - start > LONGEST_EXCERPT ? "…" : "") };
}

/** A gap that is a whole line was left out for its number. If it would do in a neighbour's place, either may be wrong. */
function rivals(data: Uint8Array, lines: readonly ProgramLine[]): Set<ProgramLine | undefined> {
  const found = new Set<ProgramLine | undefined>();
  for (let i = 0; i <= lines.length; i++) {
    const stray = lineAt(data, i > 0 ? endOf(lines[i - 1]!) : 0);
    if (!stray || stray.offset === lines[i]?.offset) continue;
    const fits = (place: number): boolean =>
      stray.number > (lines[place - 1]?.number ?? -1) &&
      stray.number < (lines[place + 1]?.number ?? Number.POSITIVE_INFINITY);
    for (const place of [i - 1, i]) if (fits(place) && !(fits(i - 1) && fits(i))) found.add(lines[place]);
  }
  return found;
}

/** Picks out the lines of a program that is damaged, says which are in doubt, and describes what lies between. */
export async function surveyProgram(file: BasicFile, forced?: ModelId): Promise<Survey> {
  const { data, header } = file;
  const program = data.subarray(0, header.parameter2);
  const lines = findLines(program).filter((line) => !hasHole(file, line.offset, endOf(line)));
  const machine = forced ?? dialectUsed(joinBytes(lines.map((line) => data.subarray(line.offset, endOf(line)))));
  const checker = await SyntaxChecker.for(dialectOf(machine));
  const contested = rivals(program, lines);
  const parts: (SurveyedLine | Gap)[] = [];
  let at = 0;
  for (const [index, line] of lines.entries()) {
    if (line.offset > at) parts.push(gapBetween(file, at, line.offset, lines[index - 1]?.number, line.number));
    const doubt = contested.has(line) ? "may have the wrong number" : doubtOf(file, line, checker);
    parts.push({ line, doubt });
    at = endOf(line);
  }
  // Where bytes have gone missing, the variables begin sooner than the header says.
  const isShifted =
    data.length < header.length && header.parameter2 < header.length && isWholeVariables(data.subarray(at));
  const variablesAt = isShifted ? at : program.length;
  if (variablesAt > at) parts.push(gapBetween(file, at, variablesAt, lines.at(-1)?.number));
  return { parts, variables: data.subarray(variablesAt), machine };
}

/** Whether sound lines lie beyond a break in the chain of lengths, where LIST would never come to them. */
export function hasLinesPastBreak({ data, header }: BasicFile, { parts }: Survey): boolean {
  const listed = new Set(readLines(data.subarray(0, header.parameter2)).lines.map(({ offset }) => offset));
  return parts.some((part) => "line" in part && !part.doubt && !listed.has(part.line.offset));
}

/**
 * Whether a break may have been put there to stop LIST and MERGE. Such a program is whole by its checksum, starts
 * itself, and at once mends the break with a POKE or leaves BASIC.
 */
export function mayBeProtected({ data, header, health }: BasicFile): boolean {
  const { lines } = readLines(data.subarray(0, header.parameter2));
  const first = firstLineRun(lines, header.parameter1);
  const pieces = health === "good" && first ? scanLine(first.body) : [];
  return pieces.some(({ kind, code }) => kind === "keyword" && (code === TOKEN.POKE || code === TOKEN.USR));
}

/** "10, 20 and 30", with no more than a few named. */
export function listOf(items: readonly (string | number)[], most: number): string {
  const named = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return named.length > 1 ? `${named.slice(0, -1).join(", ")} and ${named.at(-1)}` : `${named[0]}`;
}

/** "what lay between lines 60 and 80 (32 bytes, with line 70)". */
export function describeGap({ bytes, after, before, numbers }: Gap): string {
  const size = `${bytes.length} byte${bytes.length === 1 ? "" : "s"}`;
  const known = numbers.length > 0 ? `, with line${numbers.length > 1 ? "s" : ""} ${listOf(numbers, 8)}` : "";
  const [from, to] = [after === undefined, before === undefined];
  const where = from
    ? to
      ? "the whole program"
      : `what came before line ${before}`
    : to
      ? `what came after line ${after}`
      : `what lay between lines ${after} and ${before}`;
  return `${where} (${size}${known})`;
}
