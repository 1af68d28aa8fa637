import {
  CODE,
  type Dialect,
  decodeNumber,
  decodeText,
  dialectUsed,
  LINE_HEADER_SIZE,
  type Piece,
  type ProgramLine,
  readLines,
  scanLine,
  TOKEN,
} from "../basic-rom/index.ts";
import type { TapeFile } from "../tape/index.ts";
import type { ModelChoice } from "./choice.ts";
import { type Hardware, hardwareAt, PAGING_PORT } from "./ports.ts";

/** What a program's text gives away. */
export interface BasicClues {
  /** A model whose BASIC alone can run it. */
  dialect?: ModelChoice;
  readonly hardware: Hardware[];
  /** It runs machine code, or writes to a port that it works out, so only running it shows what it needs. */
  opaque: boolean;
  loadsFiles: boolean;
  loadsProgram: boolean;
}

const PROG_48K: number = 23_755;
const PROG_TS2068: number = 26_710;
/** BANK_M, the 128K's copy of its paging port. */
const BANK_M: number = 23_388;
/** Larken's disk system for the TS2068 takes over the next statement after a call to this address. */
const LARKEN_ENTRY: number = 100;
const NAMES_TS2068: RegExp = /^(?!.*spectrum).*\b(T\/?S|Timex)[ -]?2068\b/i;
const LONGEST_REMARK: number = 256;
/** In pieces: a keyword, its digits, the hidden number and what ends it. */
const LONGEST_LITERAL: number = 16;
const [SLASH, BANG, COMMA] = [0x2f, 0x21, 0x2c];
const FILE_COMMANDS: readonly number[] = [TOKEN.LOAD, TOKEN.SAVE, TOKEN.MERGE, TOKEN.VERIFY];
const CLUE_BYTES: readonly number[] = [...FILE_COMMANDS, TOKEN.USR, TOKEN.OUT, TOKEN.POKE, TOKEN.REM, SLASH];
const NOT_PROGRAMS: readonly number[] = [TOKEN.CODE, TOKEN.DATA, TOKEN.SCREEN$];

/** The number that stands alone at a place in a statement, as digits or as VAL "digits", and the place after it. */
function literalAt(body: Uint8Array, pieces: readonly Piece[], at: number): [value: number | undefined, next: number] {
  let value: number = Number.NaN;
  let next: number = at;
  if (pieces[at]?.code === TOKEN.VAL && pieces[at + 1]?.kind === "string") {
    const { from, to } = pieces[at + 1]!;
    value = Number(String.fromCharCode(...body.subarray(from + 1, Math.min(to - 1, from + 20))));
    next = at + 2;
  } else {
    while (pieces[next]?.kind === "character" && /[\d.e]/i.test(String.fromCharCode(pieces[next]!.code))) next++;
    if (pieces[next]?.kind === "hidden-number") value = decodeNumber(body, pieces[next++]!.from + 1);
  }
  const standsAlone: boolean = [undefined, COMMA, CODE.colon].includes(pieces[next]?.code);
  return [standsAlone && !Number.isNaN(value) ? value : undefined, next];
}

function isInComment(lines: readonly ProgramLine[], offset: number): boolean {
  return lines.some(
    (line) =>
      line.body[0] === TOKEN.REM &&
      offset > line.offset &&
      offset < line.offset + line.declaredLength + LINE_HEADER_SIZE,
  );
}

/** Most lines have no byte that a clue needs, and splitting them all would slow the start of every tape. */
function mayHoldClue(body: Uint8Array): boolean {
  const hasAddress: boolean = body.includes(PROG_TS2068 & 0xff) && body.includes(PROG_TS2068 >> 8);
  return hasAddress || CLUE_BYTES.some((code) => body.includes(code));
}

function needs(model: "128" | "ts2068", what: string): ModelChoice {
  return { model, reason: `its BASIC ${what}` };
}

/** A sign of a model's own BASIC in one piece of a line. `pieces` begins with that piece. */
function dialectClue(
  body: Uint8Array,
  pieces: readonly Piece[],
  lines: readonly ProgramLine[],
): ModelChoice | undefined {
  const { kind, code, from, to } = pieces[0]!;
  if (kind === "hidden-number" && decodeNumber(body, from + 1) === PROG_TS2068) {
    return needs("ts2068", "knows the address at which a TS2068 keeps its program");
  }
  if (kind === "comment" && NAMES_TS2068.test(decodeText(body.subarray(from, Math.min(to, from + LONGEST_REMARK))))) {
    return needs("ts2068", "says in a REM line that it is for the TS2068");
  }
  if (kind !== "keyword" || code !== TOKEN.USR) return undefined;
  const [address = -1] = literalAt(body, pieces, 1);
  if (address === LARKEN_ENTRY) return needs("ts2068", "calls Larken's disk system for the TS2068");
  const isTimexOnly: boolean = isInComment(lines, address - PROG_TS2068) && !isInComment(lines, address - PROG_48K);
  return isTimexOnly ? needs("ts2068", "calls code in a REM line at the address that it has on a TS2068") : undefined;
}

/** Notes what a statement's command asks for. */
function readCommand(body: Uint8Array, pieces: readonly Piece[], clues: BasicClues): void {
  const [code = 0, mark] = [pieces[0]?.code, pieces[1]?.code];
  const isFileCommand: boolean = FILE_COMMANDS.includes(code);
  if (isFileCommand && mark === BANG) clues.dialect ??= needs("128", "uses the 128K's RAM disk");
  if ((isFileCommand || code === TOKEN.LET) && mark === SLASH) {
    clues.dialect ??= needs("ts2068", "has commands of Oliger's disk system for the TS2068");
  }
  if (code !== TOKEN.OUT && code !== TOKEN.POKE) return;
  const [place, comma] = literalAt(body, pieces, 1);
  const [value] = literalAt(body, pieces, comma + 1);
  const port: number | undefined = code === TOKEN.OUT ? place : place === BANK_M ? PAGING_PORT : undefined;
  const hardware: Hardware | undefined = port === undefined ? undefined : hardwareAt(port, value);
  if (hardware) clues.hardware.push(hardware);
  clues.opaque ||= code === TOKEN.OUT && port === undefined;
}

function statementsOf(body: Uint8Array): Piece[][] {
  const statements: Piece[][] = [];
  for (const piece of scanLine(body)) {
    statements[piece.statement - 1] ??= [];
    if (piece.kind !== "control" && piece.code !== CODE.space) statements[piece.statement - 1]!.push(piece);
  }
  return statements;
}

export function basicClues(file: TapeFile): BasicClues {
  const clues: BasicClues = { hardware: [], opaque: false, loadsFiles: false, loadsProgram: false };
  const program: Uint8Array = file.data.subarray(0, file.header?.parameter2);
  const { lines } = readLines(program);
  const dialect: Dialect = dialectUsed(program);
  if (dialect !== "48")
    clues.dialect = needs(dialect, `uses the ${dialect === "128" ? "128K" : "TS2068"}'s own keywords`);

  for (const { body, terminated } of lines) {
    // Protected loaders hide their USR in lines that only the ROM can follow.
    clues.opaque ||= !terminated;
    if (!mayHoldClue(body)) continue;
    const statements: Piece[][] = statementsOf(body);
    // Machine code in a line is full of bytes that only look like clues.
    const isText: boolean =
      terminated && !statements.flat().some(({ kind, code }) => kind === "character" && code > 0x7f);
    for (const pieces of statements) {
      const has = (codes: readonly number[]): boolean =>
        pieces.some(({ kind, code }) => kind === "keyword" && codes.includes(code));
      clues.opaque ||= pieces.some(({ code }, i) => code === TOKEN.USR && pieces[i + 1]?.kind !== "string");
      if (has([TOKEN.LOAD, TOKEN.MERGE])) {
        clues.loadsFiles = true;
        clues.loadsProgram ||= !has(NOT_PROGRAMS);
      }
      if (!isText) continue;
      readCommand(body, pieces, clues);
      for (const i of pieces.keys()) clues.dialect ??= dialectClue(body, pieces.slice(i, i + LONGEST_LITERAL), lines);
    }
  }
  return clues;
}
