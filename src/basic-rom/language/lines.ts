import { CODE, decodeText, printedLength } from "./characters.ts";
import { appendKeyword, type Dialect, keywordAt, TOKEN } from "./keywords.ts";
import { NUMBER_SIZE } from "./numbers.ts";

/** A line's number, high byte first, and then its length, low byte first. */
export const LINE_HEADER_SIZE = 4;
/** A first byte from here up begins a variable, so the ROM takes it as the end of the program. */
const FIRST_VARIABLE_BYTE = 0x40;
const RAM_DISK_MARK = "!".charCodeAt(0);
const RAM_DISK_COMMANDS: readonly number[] = [
  TOKEN.SAVE,
  TOKEN.LOAD,
  TOKEN.MERGE,
  TOKEN.VERIFY,
  TOKEN.CAT,
  TOKEN.ERASE,
];

export interface ProgramLine {
  readonly number: number;
  /** Of its header, within the program. */
  readonly offset: number;
  /** Its text, without the ENTER at the end. */
  readonly body: Uint8Array;
  readonly declaredLength: number;
  readonly terminated: boolean;
  /** Its length points past the end of the program: it is cut off, or was altered to spoil LIST and MERGE. */
  readonly overruns: boolean;
}

/** A run of bytes in a line that belong together. */
export interface Piece {
  /** A string includes its quotes; a comment is what follows REM; a control code includes its arguments. */
  readonly kind: "keyword" | "hidden-number" | "string" | "comment" | "control" | "character";
  readonly from: number;
  readonly to: number;
  /** Its first byte. */
  readonly code: number;
  /** Counted from 1 as the ROM counts: a colon or THEN ends one. */
  readonly statement: number;
}

function lengthToEnter(program: Uint8Array, start: number): number {
  let at = start;
  while (at < program.length && program[at] !== CODE.enter) at += program[at] === CODE.number ? 1 + NUMBER_SIZE : 1;
  return Math.min(at + 1, program.length) - start;
}

/** Splits a program into lines by their lengths, as the ROM does. A line that overruns ends at its first ENTER. */
export function readLines(program: Uint8Array): { lines: ProgramLine[]; end: number } {
  const lines: ProgramLine[] = [];
  let offset = 0;
  while (offset + LINE_HEADER_SIZE <= program.length && program[offset]! < FIRST_VARIABLE_BYTE) {
    const start = offset + LINE_HEADER_SIZE;
    const declaredLength = program[offset + 2]! | (program[offset + 3]! << 8);
    const overruns = start + declaredLength > program.length;
    const end = start + (overruns ? lengthToEnter(program, start) : declaredLength);
    const terminated = end > start && program[end - 1] === CODE.enter;
    const body = program.subarray(start, terminated ? end - 1 : end);
    const number = (program[offset]! << 8) | program[offset + 1]!;
    lines.push({ number, offset, body, declaredLength, terminated, overruns });
    offset = end;
  }
  return { lines, end: offset };
}

function pieceAt(body: Uint8Array, at: number, dialect: Dialect): [Piece["kind"], number] {
  const code = body[at]!;
  if (code === CODE.quote) return ["string", body.indexOf(CODE.quote, at + 1) + 1 || body.length];
  if (code === CODE.number && at + NUMBER_SIZE < body.length) return ["hidden-number", at + 1 + NUMBER_SIZE];
  if (keywordAt(code, dialect)) return ["keyword", at + 1];
  if (code < CODE.space) return ["control", Math.min(at + printedLength(code), body.length)];
  return ["character", at + 1];
}

/** The pieces of a line's body. Together they cover every byte. */
export function scanLine(body: Uint8Array, dialect: Dialect = "48"): Piece[] {
  const pieces: Piece[] = [];
  let statement = 1;
  for (let from = 0; from < body.length; ) {
    const code = body[from]!;
    const afterRem = pieces.at(-1)?.code === TOKEN.REM;
    const [kind, to] = afterRem ? (["comment", body.length] as const) : pieceAt(body, from, dialect);
    pieces.push({ kind, from, to, code, statement });
    if (code === CODE.colon || code === TOKEN.THEN) statement++;
    from = to;
  }
  return pieces;
}

function textOf(body: Uint8Array, pieces: readonly Piece[], dialect: Dialect): string {
  let text = "";
  for (const { kind, from, to, code } of pieces) {
    if (kind === "keyword") text = appendKeyword(text, keywordAt(code, dialect)!);
    else if (kind !== "hidden-number") text += decodeText(body.subarray(from, to), dialect);
  }
  return text.trimEnd();
}

/** A line's body as LIST shows it, which leaves out colours and hidden numbers. */
export function lineText(body: Uint8Array, dialect: Dialect = "48"): string {
  return textOf(body, scanLine(body, dialect), dialect);
}

/** The text of each statement of a line, without the colons between them. */
export function statementTexts(body: Uint8Array, dialect: Dialect = "48"): string[] {
  const statements: Piece[][] = [];
  for (const piece of scanLine(body, dialect)) {
    statements[piece.statement - 1] ??= [];
    if (piece.kind !== "character" || piece.code !== CODE.colon) statements[piece.statement - 1]!.push(piece);
  }
  return statements.map((pieces) => textOf(body, pieces, dialect));
}

/** Could this keyword stand here? Machine code hidden in a line is full of bytes that only look like keywords. */
function isInPlace(role: string, previous: Piece | undefined): boolean {
  const atStart = !previous || previous.code === CODE.colon || previous.code === TOKEN.THEN;
  return role === "command" ? atStart : !atStart;
}

/** The dialect whose own keywords, or RAM disk, a line uses. */
export function dialectOfLine(body: Uint8Array): Dialect {
  const pieces = scanLine(body, "ts2068").filter(({ kind, code }) => kind !== "comment" && code !== CODE.space);
  if (pieces.some(({ kind, code }) => kind === "control" && code < CODE.ink)) return "48";
  for (const [index, { code }] of pieces.entries()) {
    const previous = pieces[index - 1];
    if (code === RAM_DISK_MARK && previous && RAM_DISK_COMMANDS.includes(previous.code)) return "128";
    for (const dialect of keywordAt(code) ? [] : (["128", "ts2068"] as const)) {
      const keyword = keywordAt(code, dialect);
      if (keyword && isInPlace(keyword.role, previous)) return dialect;
    }
  }
  return "48";
}

/** The first dialect other than the 48K's that a program shows signs of. */
export function dialectUsed(program: Uint8Array): Dialect {
  for (const { body, terminated } of readLines(program).lines) {
    const dialect = terminated ? dialectOfLine(body) : "48";
    if (dialect !== "48") return dialect;
  }
  return "48";
}

/** The first line that does something when a program is run from this line number. */
export function firstLineRun(lines: readonly ProgramLine[], from: number): ProgramLine | undefined {
  return lines.find(({ number, body }) => number >= from && body[0] !== TOKEN.REM);
}
