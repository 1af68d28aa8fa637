import { constant, type Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import type { Register } from "../generator/registers.ts";
import { addWords, carry, count, sum, sumWords } from "./alu.ts";
import { modify } from "./bits.ts";
import { C, H, N, PV, S, signZeroParity, YX, Z } from "./flags.ts";
import { op, type Row } from "./row.ts";

function countPair(cpu: Cpu, pair: Register, step: 1 | -1): void {
  cpu.idle(cpu.ir, 2);
  pair.set(pair.plus(step));
}

function accumulatePair(cpu: Cpu, pair: Register, result: (old: Value) => Value): void {
  const old = cpu.hold(pair);
  cpu.idle(cpu.ir, 7);
  cpu.memptr.set(old.plus(1));
  pair.set(result(old));
}

/** SCF and CCF. Bits 5 and 3 are A's, ORed with F's own unless the last instruction computed them. */
function setCarry(cpu: Cpu, halfCarryAndCarry: Value): void {
  const undocumented = cpu.hold(cpu.register("q").xor(cpu.f).or(cpu.a).and(YX));
  const kept = cpu.f.and(S | Z | PV);
  cpu.setFlags(kept.or(undocumented).or(halfCarryAndCarry));
}

function decimalAdjust(cpu: Cpu): void {
  const [before, flags] = [cpu.a.value, cpu.hold(cpu.f)];
  const carryOut = cpu.hold(flags.and(C).or(before.isAtLeast(0x9a)));
  const lowDigit = flags.and(H).or(before.and(0xf).isAtLeast(10)).choose(0x06, 0);
  const correction = cpu.hold(carryOut.choose(0x60, 0).or(lowDigit));
  cpu.a.set(flags.and(N).choose(before.minus(correction), before.plus(correction)));
  cpu.setFlags(signZeroParity(cpu.a.value).or(before.xor(cpu.a).and(H)).or(flags.and(N)).or(carryOut));
}

export const ARITHMETIC: readonly Row[] = [
  op("10aaarrr", "{a}{r}", (cpu, { a, r }) => a.apply(cpu, cpu.hold(r))),
  op("10aaa110", "{a}{m}", (cpu, { a, m }) => a.apply(cpu, cpu.read(m()))),
  op("11aaa110", "{a}{n}", (cpu, { a }) => a.apply(cpu, cpu.fetchByte())),
  op("00rrr100", "INC {r}", (cpu, { r }) => r.set(count(cpu, r, 1))),
  op("00rrr101", "DEC {r}", (cpu, { r }) => r.set(count(cpu, r, -1))),
  op("00110100", "INC {m}", (cpu, { m }) => modify(cpu, m(), (byte) => count(cpu, byte, 1))),
  op("00110101", "DEC {m}", (cpu, { m }) => modify(cpu, m(), (byte) => count(cpu, byte, -1))),

  op("00pp0011", "INC {p}", (cpu, { p }) => countPair(cpu, p, 1)),
  op("00pp1011", "DEC {p}", (cpu, { p }) => countPair(cpu, p, -1)),
  op("00pp1001", "ADD {hl},{p}", (cpu, { hl, p }) => accumulatePair(cpu, hl, (old) => addWords(cpu, old, p.value))),

  op("00100111", "DAA", decimalAdjust),
  op("00101111", "CPL", (cpu) => {
    cpu.a.set(cpu.a.xor(0xff));
    const kept = cpu.f.and(S | Z | PV | C);
    cpu.setFlags(kept.or(cpu.a.and(YX)).or(H | N));
  }),
  op("00110111", "SCF", (cpu) => setCarry(cpu, constant(C))),
  op("00111111", "CCF", (cpu) => {
    const was = carry(cpu);
    setCarry(cpu, was.shiftLeft(4).or(was.xor(C)));
  }),
];

export const ED_ARITHMETIC: readonly Row[] = [
  op("01pp1010", "ADC HL,{p}", (cpu, { p }) => accumulatePair(cpu, cpu.hl, (old) => sumWords(cpu, 1, old, p.value))),
  op("01pp0010", "SBC HL,{p}", (cpu, { p }) => accumulatePair(cpu, cpu.hl, (old) => sumWords(cpu, -1, old, p.value))),
  op("01...100", "NEG", (cpu) => {
    const [result, flags] = sum(cpu, -1, constant(0), cpu.a.value);
    cpu.a.set(result);
    cpu.setFlags(flags);
  }),
];
