import {
  type Dialect,
  describeVariable,
  formatNumber,
  type ProgramLine,
  readLines,
  readVariables,
  SYSVAR,
  statementTexts,
  type Variable,
} from "../basic-rom/index.ts";
import type { Machine } from "../machine/index.ts";
import type { Board } from "../ula/index.ts";
import { checkMachine } from "./time.ts";

/** A statement of a BASIC program, counted from 1 within its line. Line 0 is a direct command. */
export interface BasicPlace {
  readonly line: number;
  readonly statement: number;
}

/** What BASIC is doing, read from its system variables. */
export interface BasicView {
  readonly lines: readonly { readonly number: number; readonly statements: readonly string[] }[];
  /** Undefined when no program is running. */
  readonly running: BasicPlace | undefined;
  /** An array's `elements` are named as BASIC names them, such as `w$(2)`. */
  readonly variables: readonly {
    readonly name: string;
    readonly value: string;
    elements?(): { name: string; value: string }[];
  }[];
  /** The variables could not all be read. */
  readonly damaged: boolean;
  /** Each loop that has not run out, with the place of its FOR. */
  readonly loops: readonly (BasicPlace & { name: string; value: string; limit: string; step: string })[];
  /** Each GO SUB that has not returned, the latest first. */
  readonly calls: readonly BasicPlace[];
}

/** In FLAGX: the editor is at work for INPUT. */
const INPUT_MODE = 0x20;
/** The high byte of the word at the far end of the GO SUB stack. No line number has it. */
const END_OF_CALLS = 0x3e;
const CALL_SIZE = 3;
const DIRECT_COMMAND = 0x8000;

const placeOf = (line: number, statement: number): BasicPlace => ({
  line: line & DIRECT_COMMAND ? 0 : line,
  statement,
});

/** The GO SUB stack lies under the machine stack, beyond the return address that ERR_SP points to. */
function readCalls(board: Board): BasicPlace[] {
  let handler = board.peekWord(SYSVAR.ERR_SP);
  // INPUT and the editor each put a handler in front of the last, and keep a pointer to it.
  for (let outer = board.peekWord(handler + 2); outer > handler && outer < handler + 0x100 && outer < 0xfffe; ) {
    handler = outer;
    outer = board.peekWord(handler + 2);
  }
  const calls: BasicPlace[] = [];
  for (let at = handler + 2; at < 0xffff; at += CALL_SIZE) {
    const [line, next] = [board.peekWord(at), board.peek(at + 2)];
    if (line >> 8 === END_OF_CALLS) return calls;
    if (next < 2 || (line >> 8 > END_OF_CALLS && line !== 0xfffe)) break;
    calls.push(placeOf(line, next - 1));
  }
  // With no end marker it is not a GO SUB stack, but whatever machine code has left there.
  return [];
}

function elementsOf(variable: Extract<Variable, { sizes: unknown }>): { name: string; value: string }[] {
  const sizes = variable.kind === "number-array" ? variable.sizes : variable.sizes.slice(0, -1);
  const { name, offset, length } = variable;
  return (variable.values as readonly (number | Uint8Array)[]).map((value, index) => {
    const subscripts: number[] = [];
    for (let rest = index, axis = sizes.length - 1; axis >= 0; rest = Math.floor(rest / sizes[axis--]!)) {
      subscripts.unshift((rest % sizes[axis]!) + 1);
    }
    const text =
      typeof value === "number"
        ? formatNumber(value)
        : describeVariable({ kind: "string", name, offset, length, value }).value;
    return { name: sizes.length > 0 ? `${name}(${subscripts.join(",")})` : name, value: text };
  });
}

function loopOf(variable: Variable): BasicView["loops"][number] | [] {
  if (variable.kind !== "for") return [];
  const { name, value, limit, step, line, statement } = variable;
  if (step < 0 ? value < limit : value > limit) return [];
  const numbers = { value: formatNumber(value), limit: formatNumber(limit), step: formatNumber(step) };
  return { name, ...numbers, ...placeOf(line, statement - 1) };
}

/** Its text is worked out only if it is asked for, since a view is taken many times a second. */
function listed({ number, body }: ProgramLine, dialect: Dialect): BasicView["lines"][number] {
  return {
    number,
    get statements(): string[] {
      return statementTexts(body, dialect);
    },
  };
}

/** Looks into BASIC without disturbing it. Undefined if machine code has taken over its memory. */
export function inspectBasic(machine: Machine): BasicView | undefined {
  const { board } = checkMachine("inspectBasic", machine);
  const memory = machine.program();
  if (!memory) return undefined;
  const lines = readLines(memory.program).lines.map((line) => listed(line, machine.rom.dialect));
  const { variables, damaged } = readVariables(memory.variables);
  const place = { line: board.peekWord(SYSVAR.PPC), statement: board.peek(SYSVAR.SUBPPC) };
  const isAtPrompt = machine.typist.cursor !== undefined && !(board.peek(SYSVAR.FLAGX) & INPUT_MODE);
  const isRunning = !machine.report && !isAtPrompt && lines.some(({ number }) => number === place.line);
  return {
    lines,
    running: isRunning ? place : undefined,
    variables: variables.map((variable) => ({
      ...describeVariable(variable),
      ...("sizes" in variable && { elements: () => elementsOf(variable) }),
    })),
    damaged,
    loops: variables.flatMap(loopOf),
    calls: readCalls(board),
  };
}
