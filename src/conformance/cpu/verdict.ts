import { disassemble, hex } from "../../z80/index.ts";
import type { Tally } from "../result.ts";
import { compare, type Outcome, type Values } from "./compare.ts";

/** Where better evidence contradicts a case: the values that it should have had, and why. */
export interface Correction {
  reason: string;
  values: Values;
}

export interface CaseRun {
  name: string;
  expected: Outcome;
  actual: Outcome;
  correction: Correction | undefined;
  /** Where the case began, and its memory as it was then. */
  pc: number;
  peek(address: number): number;
}

function describeInstruction({ pc, peek }: CaseRun): string {
  const { bytes, text } = disassemble(peek, pc);
  return `${bytes.map((byte) => hex(byte, 2)).join(" ")}  ${text}`;
}

/** A contradicted case is excepted only if it is right in all else, and has exactly the corrected values. */
export function tallyCase(run: CaseRun, tally: Tally): void {
  const { name, expected, actual, correction } = run;
  const corrected = correction ? { ...expected, values: { ...expected.values, ...correction.values } } : expected;
  const differences = compare(corrected, actual);
  if (differences.length > 0) tally.fail({ case: name, instruction: describeInstruction(run), differences });
  else if (correction && compare(expected, actual).length > 0) tally.except(name, correction.reason);
  else tally.pass();
}
