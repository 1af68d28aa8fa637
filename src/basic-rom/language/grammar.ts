import { type Keyword, TOKEN } from "./keywords.ts";

// Just enough grammar to tell keywords from names. It ranks the readings of a line; only the ROM rejects one.

/** What may come next. */
export const Expect = {
  command: 0,
  /** A value, or nothing: after PRINT, a comma or an opening bracket. */
  item: 1,
  value: 2,
  operator: 3,
  /** An operator, or more of a name that has spaces in it. */
  operatorOrName: 4,
  /** The name after LET, which can be spelt like anything. */
  target: 5,
  /** The one-letter name after FOR, NEXT, DIM, DEF FN or FN. */
  letter: 6,
} as const;

/** A state is what is expected next, plus the keyword that the statement still owes. */
export type State = number;
const EXPECT_MASK = 7;
const OWES_THEN = 8;
const OWES_TO = 16;

/** The cost of each slip. The reading with the lowest total wins. */
export const COST = {
  /** Breaks ties in favour of a variable that the program is known to have. */
  keyword: 0.1,
  /** `LN` where the program only ever assigns `ln`. */
  nameInOtherCase: 1,
  unknownName: 3,
  /** The `t` of `cost`, taken as `COS t`, when nothing assigns it. */
  unknownNameInWord: 11,
  misplaced: 20,
  /** `PRINT SIN` is an unfinished line, not a variable. */
  keywordAsUnknownName: 45,
} as const;

export type Move = readonly [next: State, cost: number];

export function expected(state: State): number {
  return state & EXPECT_MASK;
}

function move(state: State, next: number, fits: boolean): Move {
  return [(state & ~EXPECT_MASK) | next, fits ? 0 : COST.misplaced];
}

function wantsValue(state: State): boolean {
  return expected(state) === Expect.item || expected(state) === Expect.value;
}

function followsValue(state: State): boolean {
  return expected(state) === Expect.operator || expected(state) === Expect.operatorOrName;
}

export function costOfEnding(state: State): number {
  const isComplete = followsValue(state) || expected(state) <= Expect.item;
  return (isComplete ? 0 : COST.misplaced) + (state & ~EXPECT_MASK ? COST.misplaced : 0);
}

export function afterLiteral(state: State): Move {
  return move(state, Expect.operator, wantsValue(state));
}

export function afterName(state: State): Move {
  return move(state, Expect.operatorOrName, expected(state) !== Expect.command && expected(state) !== Expect.operator);
}

export function afterSymbol(state: State, symbol: string): Move {
  if (symbol === ":") return [Expect.command, costOfEnding(state)];
  if (symbol === "(" || symbol === "#") return move(state, Expect.item, true);
  if (symbol === "$") return move(state, Expect.operator, expected(state) === Expect.operatorOrName);
  if (symbol === "+" || symbol === "-") return move(state, Expect.value, true);
  if ("*/^=<>".includes(symbol)) return move(state, Expect.value, followsValue(state));
  if (!",;')".includes(symbol)) return [state, 0];
  return move(state, symbol === ")" ? Expect.operator : Expect.item, expected(state) !== Expect.value);
}

const AFTER_COMMAND: Readonly<Record<string, State>> = {
  LET: Expect.target,
  FOR: Expect.letter | OWES_TO,
  NEXT: Expect.letter,
  DIM: Expect.letter,
  "DEF FN": Expect.letter,
  IF: Expect.value | OWES_THEN,
  "ON ERR": Expect.command,
};

/** @param inBrackets whether the keyword comes straight after `(` or `,`, where a slice may begin with TO. */
export function afterKeyword(state: State, { code, name, role }: Keyword, inBrackets: boolean): Move {
  const isFileOption = code === TOKEN.CODE || code === TOKEN.SCREEN$ || code === TOKEN.DATA || code === TOKEN.LINE;
  if (isFileOption && followsValue(state)) return move(state, Expect.item, true);
  if (code >= TOKEN.INK && code <= TOKEN.OVER) return move(state, Expect.value, expected(state) <= Expect.item);
  if (code === TOKEN.THEN) return [Expect.command, followsValue(state) && state & OWES_THEN ? 0 : COST.misplaced];
  if (code === TOKEN.TO) return move(state & ~OWES_TO, Expect.item, followsValue(state) || inBrackets);
  if (code === TOKEN.FN) return move(state, Expect.letter, wantsValue(state));
  if (code === TOKEN.BIN) return move(state, Expect.item, wantsValue(state));
  switch (role) {
    case "command":
      return [AFTER_COMMAND[name] ?? Expect.item, expected(state) === Expect.command ? 0 : COST.misplaced];
    case "function":
      return move(state, Expect.value, wantsValue(state));
    case "constant":
      return afterLiteral(state);
    case "operator":
      return move(state, Expect.value, followsValue(state));
    case "modifier":
      return move(state, Expect.value, expected(state) === Expect.item);
  }
}
