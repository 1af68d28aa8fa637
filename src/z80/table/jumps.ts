import type { Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import { op, type Row } from "./row.ts";

function jumpRelative(cpu: Cpu, offset: Value): void {
  cpu.idleOnOperand(5);
  cpu.jump(cpu.pc.plus(offset.signed()));
}

function jumpRelativeIf(cpu: Cpu, condition: Value): void {
  const offset = cpu.fetchByte();
  cpu.when(condition, () => jumpRelative(cpu, offset));
}

function call(cpu: Cpu, target: Value): void {
  cpu.idleOnOperand(1);
  cpu.call(target);
}

/** JP and CALL leave their target in MEMPTR, taken or not. */
function fetchTarget(cpu: Cpu): Value {
  const target = cpu.fetchWord();
  cpu.memptr.set(target);
  return target;
}

/** RETI too copies IFF2. The Z80 samples /INT before it does so. */
function returnFromInterrupt(cpu: Cpu): void {
  const [iff1, iff2] = [cpu.register("iff1"), cpu.register("iff2")];
  cpu.return();
  cpu.blockInterrupt(iff1.differsFrom(iff2));
  iff1.set(iff2);
}

export const JUMPS: readonly Row[] = [
  op("11000011", "JP {nn}", (cpu) => cpu.jump(cpu.fetchWord())),
  op("11ccc010", "JP {c},{nn}", (cpu, { c }) => {
    const target = fetchTarget(cpu);
    cpu.when(c, () => cpu.jump(target));
  }),
  op("11101001", "JP ({hl})", (cpu, { hl }) => cpu.pc.set(hl)),
  op("00011000", "JR {e}", (cpu) => jumpRelative(cpu, cpu.fetchByte())),
  op("001cc000", "JR {c},{e}", (cpu, { c }) => jumpRelativeIf(cpu, c)),
  op("00010000", "DJNZ {e}", (cpu) => {
    cpu.idle(cpu.ir, 1);
    cpu.b.set(cpu.b.minus(1));
    jumpRelativeIf(cpu, cpu.b.isNotZero());
  }),

  op("11001101", "CALL {nn}", (cpu) => call(cpu, cpu.fetchWord())),
  op("11ccc100", "CALL {c},{nn}", (cpu, { c }) => {
    const target = fetchTarget(cpu);
    cpu.when(c, () => call(cpu, target));
  }),
  op("11ttt111", "RST {t}", (cpu, { t }) => {
    cpu.idle(cpu.ir, 1);
    cpu.call(t);
  }),
  op("11001001", "RET", (cpu) => cpu.return()),
  op("11ccc000", "RET {c}", (cpu, { c }) => {
    cpu.idle(cpu.ir, 1);
    cpu.when(c, () => cpu.return());
  }),
];

export const ED_JUMPS: readonly Row[] = [
  op("01..0101", "RETN", returnFromInterrupt),
  op("01..1101", "RETI", returnFromInterrupt),
];
