import { CODE, decodeNumber, type Piece, scanLine, TOKEN } from "../basic-rom/index.ts";
import { toBinaryString } from "../bytes.ts";

/** One statement of a line, without the spaces and control codes that the ROM passes over, or the colon after it. */
export interface Statement {
  readonly body: Uint8Array;
  readonly pieces: readonly Piece[];
}

export const COMMA: number = 0x2c;
const LONGEST_NUMBER: number = 20;

/** Counted as the ROM counts them, less one. */
export function statementsOf(body: Uint8Array): Statement[] {
  const statements: { body: Uint8Array; pieces: Piece[] }[] = [];
  for (const piece of scanLine(body)) {
    statements[piece.statement - 1] ??= { body, pieces: [] };
    const isLayout: boolean = piece.code === CODE.space || piece.code === CODE.colon || piece.code === CODE.enter;
    if (piece.kind === "comment" || !(isLayout || piece.kind === "control"))
      statements[piece.statement - 1]!.pieces.push(piece);
  }
  return statements;
}

/** The text between the quotes, if the piece at this place is a string. */
export function stringAt({ body, pieces }: Statement, at: number): string | undefined {
  const piece: Piece | undefined = pieces[at];
  return piece?.kind === "string" ? toBinaryString(body.subarray(piece.from + 1, piece.to - 1)) : undefined;
}

/** The number that stands alone at a place in a statement, as digits or as VAL "digits", and the place after it. */
export function literalAt(statement: Statement, at: number): [value: number | undefined, next: number] {
  const { body, pieces } = statement;
  let value: number = Number.NaN;
  let next: number = at;
  if (pieces[at]?.code === TOKEN.VAL && pieces[at + 1]?.kind === "string") {
    value = Number(stringAt(statement, at + 1)!.slice(0, LONGEST_NUMBER));
    next = at + 2;
  } else {
    while (pieces[next]?.kind === "character" && /[\d.e]/i.test(String.fromCharCode(pieces[next]!.code))) next++;
    if (pieces[next]?.kind === "hidden-number") value = decodeNumber(body, pieces[next++]!.from + 1);
  }
  const standsAlone: boolean = [undefined, COMMA, TOKEN.THEN].includes(pieces[next]?.code);
  return [standsAlone && !Number.isNaN(value) ? value : undefined, next];
}

/** The literal argument of each use of a function such as USR; undefined where it is worked out. */
export function argumentsOf(statement: Statement, token: number): (number | undefined)[] {
  const { pieces } = statement;
  const found: (number | undefined)[] = [];
  pieces.forEach(({ kind, code }, at) => {
    if (code === token && kind === "keyword" && pieces[at + 1]?.kind !== "string")
      found.push(literalAt(statement, at + 1)[0]);
  });
  return found;
}

export function hasKeyword({ pieces }: Statement, ...codes: number[]): boolean {
  return pieces.some(({ kind, code }) => kind === "keyword" && codes.includes(code));
}
