import { BareZ80, type CpuState, type RecordedCycle } from "../../z80/index.ts";
import { type SuiteOptions, type SuiteResult, Tally } from "../result.ts";
import { type BusEvent, memoryName, type Values } from "./compare.ts";
import { singleStepCorrection } from "./corrections.ts";
import { parseSingleStepFile, REGISTERS, type Registers, type SingleStepCase } from "./single-step-file.ts";
import { type CaseRun, tallyCase } from "./verdict.ts";

/** For each state of the pins: how many T-states into its cycle it shows, and how many later the data does. */
const ACCESSES: Readonly<Record<string, { kind: string; offset: number; dataDelay: number }>> = {
  "r-m-": { kind: "read", offset: 1, dataDelay: 1 },
  "-wm-": { kind: "write", offset: 1, dataDelay: 0 },
  "r--i": { kind: "in", offset: 2, dataDelay: 1 },
  "-w-i": { kind: "out", offset: 2, dataDelay: 0 },
};

function toCpu(from: Registers): CpuState {
  return {
    af: (from.a << 8) | from.f,
    bc: (from.b << 8) | from.c,
    de: (from.d << 8) | from.e,
    hl: (from.h << 8) | from.l,
    altAf: from.af_,
    altBc: from.bc_,
    altDe: from.de_,
    altHl: from.hl_,
    ix: from.ix,
    iy: from.iy,
    sp: from.sp,
    pc: from.pc,
    i: from.i,
    r: from.r,
    im: from.im,
    iff1: from.iff1 !== 0,
    iff2: from.iff2 !== 0,
    memptr: from.wz,
    q: from.q,
    halted: false,
    interruptBlocked: from.ei !== 0,
    afterLoadAir: from.p !== 0,
  };
}

function fromCpu(cpu: CpuState, cycles: readonly RecordedCycle[]): Registers {
  const { af, bc, de, hl, ix, iy, sp, pc, i, r, im, q } = cpu;
  // The suite's `ei` marks EI alone. A RETN that changes IFF1 also holds off an interrupt.
  const isEdPage = cycles[0]?.value === 0xed;
  return {
    a: af >> 8,
    f: af & 0xff,
    b: bc >> 8,
    c: bc & 0xff,
    d: de >> 8,
    e: de & 0xff,
    h: hl >> 8,
    l: hl & 0xff,
    af_: cpu.altAf,
    bc_: cpu.altBc,
    de_: cpu.altDe,
    hl_: cpu.altHl,
    ix,
    iy,
    sp,
    pc,
    i,
    r,
    im,
    q,
    iff1: Number(cpu.iff1),
    iff2: Number(cpu.iff2),
    wz: cpu.memptr,
    ei: Number(cpu.interruptBlocked && !isEdPage),
    p: Number(cpu.afterLoadAir),
  };
}

/** Idle T-states are compared by number only: the suite does not say what the address bus really holds in them. */
function expectedEvents({ cycles, ports = [] }: SingleStepCase): BusEvent[] {
  const events: BusEvent[] = [];
  for (const [tstate, [address, , pins]] of cycles.entries()) {
    const access = ACCESSES[pins];
    if (!access) continue;
    const value = cycles[tstate + access.dataDelay]?.[1] ?? undefined;
    events.push({ tstate: tstate - access.offset, kind: access.kind, address: address ?? 0, value });
  }
  for (const [address, value, direction] of ports)
    events.push({ tstate: 0, kind: `port ${direction}`, address, value });
  return events;
}

function actualEvents(cycles: readonly RecordedCycle[]): BusEvent[] {
  const events: BusEvent[] = [];
  const ports: BusEvent[] = [];
  for (const { kind, address, value, tstate } of cycles) {
    if (kind !== "idle") events.push({ tstate, kind: kind === "fetch" ? "read" : kind, address, value });
    if (kind === "in" || kind === "out")
      ports.push({ tstate: 0, kind: kind === "in" ? "port r" : "port w", address, value });
  }
  return events.concat(ports);
}

function runCase(z80: BareZ80, test: SingleStepCase): CaseRun {
  const { initial, final } = test;
  z80.tstate = 0;
  z80.cycles.length = 0;
  Object.assign(z80.cpu, toCpu(initial));
  for (const [address, byte] of initial.ram) z80.memory[address] = byte;
  z80.onIn = (): number => test.ports?.[0]?.[1] ?? 0xff;
  z80.step();
  const expected: Values = {};
  const actual: Values = fromCpu(z80.cpu, z80.cycles);
  for (const name of REGISTERS) expected[name] = final[name];
  for (const [address, byte] of final.ram) {
    expected[memoryName(address)] = byte;
    actual[memoryName(address)] = z80.memory[address]!;
  }
  for (const [address] of [...initial.ram, ...final.ram]) z80.memory[address] = 0;
  const peek = (address: number): number => initial.ram.find(([at]) => at === (address & 0xffff))?.[1] ?? 0;
  return {
    name: test.name,
    expected: { values: expected, tstates: test.cycles.length, events: expectedEvents(test) },
    actual: { values: actual, tstates: z80.tstate, events: actualEvents(z80.cycles) },
    correction: singleStepCorrection(test, peek),
    pc: initial.pc,
    peek,
  };
}

/** A SingleStepTests file: the state after one instruction, its T-states, and the order and time of its accesses. */
export function runSingleStepCases(text: string, { translate }: SuiteOptions): SuiteResult {
  const z80 = new BareZ80({ record: true, translate });
  const tally = new Tally("SingleStepTests");
  for (const test of parseSingleStepFile(text)) tallyCase(runCase(z80, test), tally);
  return tally.finish(z80);
}
