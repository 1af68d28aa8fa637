import { JszxError } from "../../errors.ts";

export const REGISTERS = [
  ...["a", "f", "b", "c", "d", "e", "h", "l", "af_", "bc_", "de_", "hl_", "ix", "iy", "sp", "pc"],
  ...["i", "r", "im", "iff1", "iff2", "wz", "q", "ei", "p"],
] as const;

export type Registers = Record<(typeof REGISTERS)[number], number>;

export interface SingleStepCase {
  name: string;
  initial: Registers & { ram: [address: number, byte: number][] };
  final: Registers & { ram: [address: number, byte: number][] };
  /** The bus in each T-state. Pins are "rwmi": read, write, memory request, I/O request. */
  cycles: [address: number | null, data: number | null, pins: string][];
  ports?: [port: number, value: number, direction: "r" | "w"][];
}

function isWord(value: unknown): boolean {
  return typeof value === "number" && value === (value & 0xffff);
}

function isListOf(list: unknown, isRow: (row: unknown[]) => boolean): boolean {
  return Array.isArray(list) && list.every((row) => Array.isArray(row) && isRow(row));
}

function startsWithTwoWords(row: unknown[]): boolean {
  return isWord(row[0]) && isWord(row[1]);
}

function isState(state: SingleStepCase["initial"] | undefined): boolean {
  return REGISTERS.every((name) => isWord(state?.[name])) && isListOf(state?.ram, startsWithTwoWords);
}

function isCase(test: Partial<SingleStepCase> | null): boolean {
  return (
    typeof test?.name === "string" &&
    isState(test.initial) &&
    isState(test.final) &&
    isListOf(test.cycles, (row) => typeof row[2] === "string") &&
    isListOf(test.ports ?? [], startsWithTwoWords)
  );
}

/** Whether the start of a file looks like these cases, and not like some other JSON. */
export function looksLikeSingleStep(start: string): boolean {
  return /^\s*[[{]/.test(start) && /"(initial|final|cycles)"\s*:/.test(start);
}

export function parseSingleStepFile(text: string): SingleStepCase[] {
  let cases: SingleStepCase[];
  try {
    cases = [JSON.parse(text)].flat();
  } catch {
    throw new JszxError("Its JSON is cut off or damaged. Download it again.");
  }
  const bad = cases.findIndex((test) => !isCase(test));
  if (bad >= 0) throw new JszxError(`Case ${bad + 1} is not a Z80 case in the SingleStepTests format.`);
  return cases;
}
