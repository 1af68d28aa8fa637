import {
  CODE,
  decodeNumber,
  decodeText,
  dialectUsed,
  type Piece,
  type ProgramLine,
  readLines,
  scanLine,
  TOKEN,
} from "../basic-rom/index.ts";
import type { TapeFile } from "../tape/index.ts";
import type { ModelChoice } from "./choice.ts";
import { type Hardware, hardwareAt } from "./ports.ts";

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
const [SLASH, BANG, COMMA] = ["/", "!", ","].map((letter) => letter.charCodeAt(0));
const FILE_COMMANDS: readonly number[] = [TOKEN.LOAD, TOKEN.SAVE, TOKEN.MERGE, TOKEN.VERIFY];
const NOT_PROGRAMS: readonly number[] = [TOKEN.CODE, TOKEN.DATA, TOKEN.SCREEN$];

export function programOf(file: TapeFile): Uint8Array {
  return file.data.subarray(0, file.header?.parameter2);
}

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
    (line) => line.body[0] === TOKEN.REM && offset > line.offset && offset < line.offset + line.declaredLength + 4,
  );
}

export function basicClues(file: TapeFile): BasicClues {
  const clues: BasicClues = { hardware: [], opaque: false, loadsFiles: false, loadsProgram: false };
  const program: Uint8Array = programOf(file);
  const { lines } = readLines(program);
  const speaks = (model: "128" | "ts2068", what: string): void => {
    clues.dialect ??= { model, reason: `its BASIC ${what}` };
  };
  const dialect = dialectUsed(program);
  if (dialect !== "48") speaks(dialect, `uses the ${dialect === "128" ? "128K" : "TS2068"}'s own keywords`);

  for (const { body, terminated } of lines) {
    // Protected loaders hide their USR in lines that only the ROM can follow.
    clues.opaque ||= !terminated;
    const pieces: Piece[] = scanLine(body).filter(({ kind, code }) => kind !== "control" && code !== CODE.space);
    const isText: boolean = terminated && !pieces.some(({ kind, code }) => kind === "character" && code > 0x7f);
    pieces.forEach(({ kind, code, statement, from, to }, index) => {
      if (isText && kind === "hidden-number" && decodeNumber(body, from + 1) === PROG_TS2068) {
        speaks("ts2068", "knows the address at which a TS2068 keeps its program");
      }
      if (kind === "comment" && NAMES_TS2068.test(decodeText(body.subarray(from, Math.min(to, from + 256))))) {
        speaks("ts2068", "says in a REM line that it is for the TS2068");
      }
      if (kind !== "keyword") return;
      const after: Piece | undefined = pieces[index + 1];
      const isCommand: boolean = isText && pieces[index - 1]?.statement !== statement;
      if (code === TOKEN.USR && after?.kind !== "string") {
        clues.opaque = true;
        const [address = -1] = literalAt(body, pieces, index + 1);
        if (address === LARKEN_ENTRY) speaks("ts2068", "calls Larken's disk system for the TS2068");
        if (isInComment(lines, address - PROG_TS2068) && !isInComment(lines, address - PROG_48K)) {
          speaks("ts2068", "calls code in a REM line at the address that it has on a TS2068");
        }
      }
      if (code === TOKEN.LOAD || code === TOKEN.MERGE) {
        clues.loadsFiles = true;
        clues.loadsProgram ||= !pieces.some(
          (piece) => piece.statement === statement && NOT_PROGRAMS.includes(piece.code),
        );
      }
      if (!isCommand) return;
      if (FILE_COMMANDS.includes(code) && after?.code === BANG) speaks("128", "uses the 128K's RAM disk");
      if ((FILE_COMMANDS.includes(code) || code === TOKEN.LET) && after?.code === SLASH) {
        speaks("ts2068", "has commands of Oliger's disk system for the TS2068");
      }
      if (code !== TOKEN.OUT && code !== TOKEN.POKE) return;
      const [place, comma] = literalAt(body, pieces, index + 1);
      const [value] = literalAt(body, pieces, comma + 1);
      const port: number | undefined = code === TOKEN.OUT ? place : place === BANK_M ? 0x7ffd : 0;
      const hardware: Hardware | undefined = port === undefined ? undefined : hardwareAt(port, value);
      if (hardware) clues.hardware.push(hardware);
      clues.opaque ||= code === TOKEN.OUT && port === undefined;
    });
  }
  return clues;
}
