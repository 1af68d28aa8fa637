import {
  type Dialect,
  decodeNumber,
  decodeText,
  dialectUsed,
  LINE_HEADER_SIZE,
  type ProgramLine,
  readLines,
  TOKEN,
} from "../basic-rom/index.ts";
import { toBinaryString } from "../bytes.ts";
import type { FileType, TapeFile } from "../tape/index.ts";
import type { ModelChoice } from "./choice.ts";
import { type Extension, extensionOf } from "./extensions.ts";
import { type Hardware, hardwareAt, PAGING, PAGING_PORT, type Use } from "./ports.ts";
import { argumentsOf, hasKeyword, literalAt, type Statement, statementsOf, stringAt } from "./statements.ts";

/** A LOAD or MERGE in a program. */
export interface Request {
  readonly type: FileType;
  /** Undefined if it is worked out, as when the user is asked for it. */
  readonly name: string | undefined;
}

/** What a program's text gives away. */
export interface BasicClues {
  /** A model whose BASIC alone can run it. */
  dialect?: ModelChoice;
  /** It has keywords that the 48K lacks. */
  hasOwnKeywords?: boolean;
  /** It calls code, or sets RAMTOP, between where a Spectrum's program begins and where a TS2068's does. */
  usesLowMemory?: boolean;
  readonly hardware: Hardware[];
  /** It runs machine code, or writes to a port that it works out, so only running it shows what it needs. */
  opaque: boolean;
  /** Its lines make sense. Data that was saved under a program's header has none that do. */
  readonly isBasic: boolean;
  /** A line has bytes that are not BASIC, outside any REM or string. */
  hasCodeInLine: boolean;
  readonly requests: Request[];
  /** The commands that begin its statements. */
  readonly commands: Set<number>;
  /** It keeps BANK_M up to date, without which 128 BASIC undoes its paging; or it pages in 128 BASIC's own ROM. */
  suits128Basic: boolean;
  readonly uses: Set<Use>;
  extension?: Extension;
  /** What may be machine code: REM lines, lines that are not text, and the numbers in DATA statements. */
  readonly code: ArrayLike<number>[];
  /** The addresses that USR is given. */
  readonly calls: number[];
}

const PROG_48K: number = 23_755;
const PROG_TS2068: number = 26_710;
/** The 128K's copy of its paging port. */
export const BANK_M: number = 23_388;
const BASIC_ROM_BIT: number = 0x10;
const KEMPSTON_PORT: number = 31;
const NAMES_TS2068: RegExp = /^(?!.*spectrum).*\b(T\/?S|Timex)[ -]?2068\b/i;
/** LOAD and a name, then CODE, SCREEN$ or the end of the statement. */
const PLAIN_LOAD: RegExp = /\xef *"([^"\r]{0,10})" *([\xaf\xaa:\r])/g;
const LONGEST_REMARK: number = 256;
const [BANG, DOLLAR, STICK, SOUND, PLAY] = [0x21, 0x24, 0x7c, 0x7d, 0xa4];
const FILE_COMMANDS: readonly number[] = [TOKEN.LOAD, TOKEN.SAVE, TOKEN.MERGE, TOKEN.VERIFY];
const PRINTER_COMMANDS: readonly number[] = [TOKEN.LPRINT, TOKEN.LLIST, TOKEN.COPY];

function isInComment(lines: readonly ProgramLine[], offset: number): boolean {
  return lines.some(
    (line) =>
      line.body[0] === TOKEN.REM &&
      offset > line.offset &&
      offset < line.offset + line.declaredLength + LINE_HEADER_SIZE,
  );
}

function needs(model: "128" | "ts2068", what: string): ModelChoice {
  return { model, reason: `its BASIC ${what}` };
}

/** A sign of a model's own BASIC in a statement that has none of that model's keywords. */
function dialectClue(statement: Statement, lines: readonly ProgramLine[]): ModelChoice | undefined {
  const { body, pieces } = statement;
  if (FILE_COMMANDS.includes(pieces[0]?.code ?? 0) && pieces[1]?.code === BANG)
    return needs("128", "uses the 128K's RAM disk");
  for (const { kind, from, to } of pieces) {
    if (kind === "hidden-number" && decodeNumber(body, from + 1) === PROG_TS2068) {
      return needs("ts2068", "knows the address at which a TS2068 keeps its program");
    }
    if (kind === "comment" && NAMES_TS2068.test(decodeText(body.subarray(from, Math.min(to, from + LONGEST_REMARK))))) {
      return needs("ts2068", "says in a REM line that it is for the TS2068");
    }
  }
  const isTimexOnly = (address: number = -1): boolean =>
    isInComment(lines, address - PROG_TS2068) && !isInComment(lines, address - PROG_48K);
  return argumentsOf(statement, TOKEN.USR).some(isTimexOnly)
    ? needs("ts2068", "calls code in a REM line at the address that it has on a TS2068")
    : undefined;
}

function requestIn(statement: Statement): Request {
  const { pieces } = statement;
  const isArray: boolean = hasKeyword(statement, TOKEN.DATA);
  const isText: boolean = pieces.at(-3)?.code === DOLLAR;
  const isCode: boolean = hasKeyword(statement, TOKEN.CODE, TOKEN.SCREEN$);
  const isLiteral: boolean = pieces.length === 2 || pieces[2]?.kind === "keyword";
  return {
    type: isArray ? (isText ? "characters" : "numbers") : isCode ? "code" : "program",
    name: isLiteral ? stringAt(statement, 1)?.slice(0, 10).trimEnd() : undefined,
  };
}

/** The LOADs in bytes that are not lines by their numbers and lengths, and that the ROM may run all the same. */
function requestsInBytes(bytes: Uint8Array): Request[] {
  return [...toBinaryString(bytes).matchAll(PLAIN_LOAD)].map(([, name, next]) => ({
    type: ":\r".includes(next!) ? "program" : "code",
    name: name!.trimEnd(),
  }));
}

/** What each LOAD and MERGE of a program's lines asks for. */
export function requestsIn(program: Uint8Array): Request[] {
  const statements: Statement[] = readLines(program).lines.flatMap(({ body }) => statementsOf(body));
  return statements
    .filter(({ pieces }) => [TOKEN.LOAD, TOKEN.MERGE].some((code) => code === pieces[0]?.code))
    .map(requestIn);
}

function readPortWrite(statement: Statement, clues: BasicClues): void {
  const [place, comma] = literalAt(statement, 1);
  const [value] = literalAt(statement, comma + 1);
  const isOut: boolean = statement.pieces[0]!.code === TOKEN.OUT;
  clues.suits128Basic ||= !isOut && place === BANK_M;
  const port: number | undefined = isOut ? place : place === BANK_M ? PAGING_PORT : undefined;
  // A Timex program gives its ports as they are in the manual. 65535 is a slip for the 128K's 65533.
  const isPlain: boolean = port !== undefined && (port <= 0xff || (port & 0xff) === (PAGING_PORT & 0xff));
  const hardware: Hardware | undefined = isPlain ? hardwareAt(port!, value) : undefined;
  clues.suits128Basic ||= hardware === PAGING && value !== undefined && !(value & BASIC_ROM_BIT);
  if (hardware) clues.hardware.push(hardware);
  clues.opaque ||= isOut && port === undefined;
}

function readStatement(statement: Statement, data: number[], clues: BasicClues): void {
  const { body, pieces } = statement;
  const command: number = pieces[0]?.code ?? 0;
  clues.commands.add(command);
  if (command === TOKEN.OUT || command === TOKEN.POKE) readPortWrite(statement, clues);
  if (command === TOKEN.REM && pieces[1]) clues.code.push(body.subarray(pieces[1].from));
  if (command === TOKEN.DATA) {
    for (const { kind, from } of pieces) if (kind === "hidden-number") data.push(decodeNumber(body, from + 1));
  }
  const addresses = command === TOKEN.CLEAR ? [literalAt(statement, 1)[0]] : argumentsOf(statement, TOKEN.USR);
  clues.usesLowMemory ||= addresses.some((address = 0) => address >= PROG_48K && address < PROG_TS2068);
  if (PRINTER_COMMANDS.includes(command)) clues.uses.add("printer");
  if (command === SOUND || command === PLAY) clues.uses.add("AY sound");
  const readsPort = (at: number): boolean =>
    pieces[at]!.code === TOKEN.IN && [1, 2, 3].some((step) => isNumberAt(statement, at + step, KEMPSTON_PORT));
  if (pieces.some(({ kind, code }, at) => (kind === "character" && code === STICK) || readsPort(at)))
    clues.uses.add("joystick");
}

function isNumberAt({ body, pieces }: Statement, at: number, value: number): boolean {
  return pieces[at]?.kind === "hidden-number" && decodeNumber(body, pieces[at].from + 1) === value;
}

/** A loader may be machine code from its first byte, line number and all, with a command and USR set into it. */
function beginsWithCommand({ body, number }: ProgramLine): boolean {
  const [first, second] = statementsOf(body)[0]?.pieces ?? [];
  return first?.kind === "keyword" && (number < 10_000 || second?.code === TOKEN.USR);
}

function readClues(file: TapeFile): BasicClues {
  const program: Uint8Array = file.data.subarray(0, file.header?.parameter2);
  const { lines, end } = readLines(program);
  const hidden: Request[] = requestsInBytes(program.subarray(end));
  // Protected loaders hide their USR in lines that only the ROM can follow.
  const isProtected: boolean = end < program.length || lines.some(({ terminated }) => !terminated);
  const data: number[] = [];
  const clues: BasicClues = {
    hardware: [],
    opaque: isProtected,
    isBasic: hidden.length > 0 || lines.some(beginsWithCommand),
    hasCodeInLine: false,
    requests: [],
    commands: new Set(),
    suits128Basic: false,
    uses: new Set(),
    code: [data],
    calls: [],
  };
  // Line 0 cannot be edited, so authors put a notice there, and a © at its start is the TS2068's RESET.
  const firstEditable: number = lines.find(({ number }) => number > 0)?.offset ?? program.length;
  const dialect: Dialect = dialectUsed(program.subarray(firstEditable));
  clues.hasOwnKeywords = dialect !== "48";
  if (dialect !== "48")
    clues.dialect = needs(dialect, `uses the ${dialect === "128" ? "128K" : "TS2068"}'s own keywords`);

  for (const { body, terminated } of lines) {
    const statements: Statement[] = statementsOf(body);
    // Machine code in a line is full of bytes that only look like clues.
    const isText: boolean =
      terminated &&
      statements.every(({ pieces }) =>
        pieces.every(({ kind, code }, at) => kind !== "character" || code < 0x80 || (at === 0 && code === PLAY)),
      );
    if (!isText) clues.code.push(body);
    clues.hasCodeInLine ||= !isText;
    statements.forEach((statement, index) => {
      const calls: (number | undefined)[] = argumentsOf(statement, TOKEN.USR);
      clues.opaque ||= calls.length > 0;
      if (calls.length > 0) clues.uses.add("machine code");
      const command: number | undefined = statement.pieces[0]?.code;
      // The line that made the tape saves a loader, and then loads the next program that is to go on it.
      const isMastering: boolean =
        statements[index - 1]?.pieces[0]?.code === TOKEN.SAVE && statement.pieces.length === 2;
      if ((command === TOKEN.LOAD || command === TOKEN.MERGE) && !(isMastering && stringAt(statement, 1) === ""))
        clues.requests.push(requestIn(statement));
      if (!isText) return;
      readStatement(statement, data, clues);
      clues.dialect ??= dialectClue(statement, lines);
      const extension: Extension | undefined = extensionOf(statement, statements[index + 1]);
      clues.extension ??= extension;
      if (extension?.isForTs2068) clues.dialect ??= needs("ts2068", `has commands of ${extension.name} for the TS2068`);
      if (!extension) clues.calls.push(...calls.filter((address) => address !== undefined));
    });
  }
  clues.requests.push(...hidden);
  return clues;
}

const known: WeakMap<TapeFile, BasicClues> = new WeakMap();

export function basicClues(file: TapeFile): BasicClues {
  if (!known.has(file)) known.set(file, readClues(file));
  return known.get(file)!;
}
