import type { Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import { sum } from "./alu.ts";
import { C, H, N, PV, S, signAndZero, signZeroParity, YX, Z } from "./flags.ts";
import { op, type Row } from "./row.ts";

type Direction = 1 | -1;

/** What the repeating form needs to know about one step. */
interface Step {
  readonly goesOn: Value;
  /** The address that stays on the bus while PC is wound back. */
  readonly lingers: Value;
  /** H and P/V when the step repeats, if they differ. */
  readonly repeatFlags?: () => Value;
}

/** Counts BC down, and gives P/V with bits 5 and 3, which are bits 1 and 3 of `source`. */
function countDown(cpu: Cpu, source: Value): Value {
  cpu.bc.set(cpu.bc.minus(1));
  return cpu.bc.isNotZero().shiftLeft(2).or(source.and(0x08)).or(source.shiftLeft(4).and(0x20));
}

function load(cpu: Cpu, direction: Direction): Step {
  const [from, to] = [cpu.hold(cpu.hl), cpu.hold(cpu.de)];
  const byte = cpu.read(from);
  cpu.write(to, byte);
  cpu.idle(to, 2);
  cpu.hl.set(from.plus(direction));
  cpu.de.set(to.plus(direction));
  cpu.setFlags(cpu.f.and(S | Z | C).or(countDown(cpu, cpu.a.plus(byte))));
  return { goesOn: cpu.bc.isNotZero(), lingers: to };
}

function compare(cpu: Cpu, direction: Direction): Step {
  const from = cpu.hold(cpu.hl);
  const byte = cpu.read(from);
  cpu.idle(from, 5);
  const [difference, flags] = sum(cpu, -1, cpu.a.value, byte);
  const counted = countDown(cpu, difference.minus(flags.and(H).shiftRight(4)));
  const compared = flags.and(S | Z | H | N);
  cpu.hl.set(from.plus(direction));
  cpu.memptr.set(cpu.hold(cpu.memptr.plus(direction)));
  cpu.setFlags(cpu.f.and(C).or(compared).or(counted));
  return { goesOn: cpu.bc.isNotZero().and(difference.isNotZero()), lingers: from };
}

/** The flags of block I/O come from adding the byte moved to `addend`. */
function transferred(cpu: Cpu, byte: Value, addend: Value, lingers: Value): Step {
  const b = cpu.hold(cpu.b);
  const total = cpu.hold(byte.plus(addend.and(0xff)));
  const [carry, negative] = [total.shiftRight(8), byte.shiftRight(7)];
  const parityOf = (value: Value | number): Value => signZeroParity(total.xor(value).and(7).xor(b)).and(PV);
  const carries = carry.shiftLeft(4).or(carry);
  cpu.setFlags(signAndZero(b).or(negative.shiftLeft(1)).or(carries).or(parityOf(0)));
  const repeatFlags = (): Value => {
    const next = cpu.hold(carry.choose(negative.choose(b.minus(1), b.plus(1)), b));
    return parityOf(next).or(next.xor(b).and(H));
  };
  return { goesOn: b.isNotZero(), lingers, repeatFlags };
}

function input(cpu: Cpu, direction: Direction): Step {
  cpu.idle(cpu.ir, 1);
  const to = cpu.hold(cpu.hl);
  const byte = cpu.input(cpu.bc);
  cpu.write(to, byte);
  cpu.memptr.set(cpu.bc.plus(direction));
  cpu.b.set(cpu.b.minus(1));
  cpu.hl.set(to.plus(direction));
  return transferred(cpu, byte, cpu.c.plus(direction), to);
}

function output(cpu: Cpu, direction: Direction): Step {
  cpu.idle(cpu.ir, 1);
  const byte = cpu.read(cpu.hl);
  cpu.b.set(cpu.b.minus(1));
  cpu.output(cpu.bc, byte);
  cpu.memptr.set(cpu.bc.plus(direction));
  cpu.hl.set(cpu.hl.plus(direction));
  return transferred(cpu, byte, cpu.l.value, cpu.bc.value);
}

/** Winding PC back passes its high byte through the ALU, which shows in bits 5 and 3 if an interrupt comes. */
function repeat(cpu: Cpu, { goesOn, lingers, repeatFlags }: Step): void {
  cpu.when(goesOn, () => {
    cpu.idle(lingers, 5);
    cpu.pc.set(cpu.pc.minus(2));
    cpu.memptr.set(cpu.pc.plus(1));
    const flags = repeatFlags ? cpu.f.and(~(YX | H | PV)).or(repeatFlags()) : cpu.f.and(~YX);
    cpu.setFlags(flags.or(cpu.pc.shiftRight(8).and(YX)));
  });
}

export const ED_BLOCKS: readonly Row[] = [
  op("10100000", "LDI", (cpu) => load(cpu, 1)),
  op("10101000", "LDD", (cpu) => load(cpu, -1)),
  op("10110000", "LDIR", (cpu) => repeat(cpu, load(cpu, 1))),
  op("10111000", "LDDR", (cpu) => repeat(cpu, load(cpu, -1))),
  op("10100001", "CPI", (cpu) => compare(cpu, 1)),
  op("10101001", "CPD", (cpu) => compare(cpu, -1)),
  op("10110001", "CPIR", (cpu) => repeat(cpu, compare(cpu, 1))),
  op("10111001", "CPDR", (cpu) => repeat(cpu, compare(cpu, -1))),
  op("10100010", "INI", (cpu) => input(cpu, 1)),
  op("10101010", "IND", (cpu) => input(cpu, -1)),
  op("10110010", "INIR", (cpu) => repeat(cpu, input(cpu, 1))),
  op("10111010", "INDR", (cpu) => repeat(cpu, input(cpu, -1))),
  op("10100011", "OUTI", (cpu) => output(cpu, 1)),
  op("10101011", "OUTD", (cpu) => output(cpu, -1)),
  op("10110011", "OTIR", (cpu) => repeat(cpu, output(cpu, 1))),
  op("10111011", "OTDR", (cpu) => repeat(cpu, output(cpu, -1))),
];
