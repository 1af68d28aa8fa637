import type { Cpu } from "../generator/cpu.ts";
import { displace } from "./fields.ts";
import { PV } from "./flags.ts";
import { op, prefix, type Row } from "./row.ts";

function enableInterrupts(cpu: Cpu, enabled: 0 | 1): void {
  cpu.register("iff1").set(enabled);
  cpu.register("iff2").set(enabled);
}

/** A prefix before another DD or FD is an instruction of its own, so that no chain of them is endless. */
function indexPrefix(cpu: Cpu, index: "ix" | "iy"): void {
  cpu.when(cpu.peekOpcode().or(0x20).equals(0xfd), () => cpu.blockInterrupt());
  cpu.index = cpu.register(index);
  cpu.register("q").set(0);
  cpu.dispatch("indexed", cpu.fetchOpcode());
}

export const CONTROL: readonly Row[] = [
  op("00000000", "NOP", () => {}),
  op("01110110", "HALT", (cpu) => {
    cpu.register("halted").set(1);
    cpu.leaveRun();
  }),
  op("11110011", "DI", (cpu) => enableInterrupts(cpu, 0)),
  op("11111011", "EI", (cpu) => {
    enableInterrupts(cpu, 1);
    cpu.blockInterrupt();
  }),
  prefix("11101101", "ED", "ed", (cpu) => cpu.dispatch("ed", cpu.fetchOpcode())),
];

export const ED_CONTROL: readonly Row[] = [
  op("01.0.110", "IM 0", (cpu) => cpu.register("im").set(0)),
  op("01.10110", "IM 1", (cpu) => cpu.register("im").set(1)),
  op("01.11110", "IM 2", (cpu) => cpu.register("im").set(2)),
];

export const MAIN_PREFIXES: readonly Row[] = [
  prefix("11001011", "CB", "cb", (cpu) => cpu.dispatch("cb", cpu.fetchOpcode())),
  prefix("11011101", "DD", "indexed", (cpu) => indexPrefix(cpu, "ix")),
  prefix("11111101", "FD", "indexed", (cpu) => indexPrefix(cpu, "iy")),
];

/** The displacement comes before the last opcode byte, and that is read like an operand, without refresh. */
export const INDEXED_PREFIXES: readonly Row[] = [
  prefix("11001011", "CB", "indexedCb", (cpu) => {
    displace(cpu);
    const opcode = cpu.fetchByte("opcode");
    cpu.idleOnOperand(2);
    cpu.dispatch("indexedCb", opcode);
  }),
];

function acknowledge(cpu: Cpu, tstates: number): void {
  cpu.register("halted").set(0);
  cpu.register("iff1").set(0);
  cpu.r.set(cpu.r.plus(1).and(0x7f).or(cpu.r.and(0x80)));
  cpu.clock.spend(tstates);
}

/** Accepts /INT with FF on the data bus, as on every Spectrum: mode 0 then executes RST 38. */
export function acceptInterrupt(cpu: Cpu): void {
  // On an NMOS chip, LD A,I and LD A,R copy IFF2 after the acknowledge has cleared it.
  cpu.f.set(cpu.hold(cpu.f.and(cpu.register("loadAirAt").equals(cpu.clock.now).choose(~PV, 0xff))));
  cpu.register("iff2").set(0);
  acknowledge(cpu, 7);
  cpu.push(cpu.pc);
  cpu.when(cpu.register("im").equals(2), () => cpu.jump(cpu.readWord(cpu.register("i").shiftLeft(8).or(0xff))));
  cpu.jump(0x0038);
}

export function acceptNonMaskableInterrupt(cpu: Cpu): void {
  acknowledge(cpu, 5);
  cpu.call(0x0066);
}

/** While halted, the Z80 fetches the byte after the HALT again and again, and ignores it. */
export function haltCycle(cpu: Cpu): void {
  const pc = cpu.pc.value;
  cpu.fetchOpcode();
  cpu.pc.set(pc);
}
