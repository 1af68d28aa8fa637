import { JszxError } from "../../errors.ts";
import { BareZ80, type CpuState, resetCpuState } from "../../z80/index.ts";
import { type SuiteOptions, type SuiteResult, Tally } from "../result.ts";
import { memoryName, type Values } from "./compare.ts";
import { fuseCorrection } from "./corrections.ts";
import { fuseEvents } from "./fuse-events.ts";
import { type FuseRecord, parseFuseFile } from "./fuse-files.ts";
import { type CaseRun, tallyCase } from "./verdict.ts";

/** What Fuse's harness fills memory with. */
const FILLER: readonly number[] = [0xde, 0xad, 0xbe, 0xef];

function initialByte(test: FuseRecord, address: number): number {
  return test.memory.get(address) ?? FILLER[address % FILLER.length]!;
}

function start(z80: BareZ80, { registers, memory }: FuseRecord): void {
  const { iff1, iff2, halted } = registers;
  Object.assign(z80.cpu, resetCpuState(), registers, { iff1: iff1 === 1, iff2: iff2 === 1, halted: halted === 1 });
  if (halted) z80.cpu.pc = (z80.cpu.pc + 1) & 0xffff;
  for (const [address, byte] of memory) z80.memory[address] = byte;
  z80.tstate = 0;
  z80.cycles.length = 0;
}

function runCase(z80: BareZ80, test: FuseRecord, answer: FuseRecord, filled: Uint8Array): CaseRun {
  start(z80, test);
  z80.run(test.tstates);
  const hasMemptr = "memptr" in answer.registers;
  const expected: Values = { ...answer.registers };
  const actual: Values = {};
  for (const name in expected) actual[name] = Number(z80.cpu[name as keyof CpuState]);
  // Since it gained MEMPTR, Fuse keeps a halted CPU's PC on the HALT.
  if (z80.cpu.halted && hasMemptr) actual.pc = (z80.cpu.pc - 1) & 0xffff;
  const written = z80.cycles.filter(({ kind }) => kind === "write").map(({ address }) => address);
  for (const address of new Set([...test.memory.keys(), ...answer.memory.keys(), ...written])) {
    expected[memoryName(address)] = answer.memory.get(address) ?? initialByte(test, address);
    actual[memoryName(address)] = z80.memory[address]!;
  }
  z80.memory.set(filled);
  return {
    name: test.name,
    expected: { values: expected, tstates: answer.tstates, events: answer.events },
    actual: { values: actual, tstates: z80.tstate, events: fuseEvents(z80.cycles, hasMemptr, z80.cpu.pc) },
    correction: fuseCorrection(test.name, expected),
    pc: test.registers.pc!,
    peek: (address) => initialByte(test, address),
  };
}

/** Fuse's `tests.in` and `tests.expected`: registers, memory and every bus event. */
export function runFuseCases(input: string, expected: string, { translate }: SuiteOptions): SuiteResult {
  const answers = new Map(parseFuseFile(expected, "tests.expected").map((answer) => [answer.name, answer]));
  const z80 = new BareZ80({ record: true, translate });
  const filled = z80.memory.map((_, address) => FILLER[address % FILLER.length]!);
  z80.memory.set(filled);
  z80.onIn = (port: number): number => port >> 8;
  const tally = new Tally("Fuse");
  for (const test of parseFuseFile(input, "tests.in")) {
    const answer = answers.get(test.name);
    if (!answer) throw new JszxError(`tests.expected has no case ${test.name}. Use two whole files of one edition.`);
    tallyCase(runCase(z80, test, answer, filled), tally);
  }
  return tally.finish(z80);
}
