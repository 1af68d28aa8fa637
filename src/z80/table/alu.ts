import { constant, type Operand, type Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import { afterCounting, C, carryFlags, H, N, PV, S, signAndZero, signZeroParity, YX, Z, zeroFlag } from "./flags.ts";

export interface Operation {
  readonly name: string;
  readonly apply: (cpu: Cpu, operand: Value) => void;
}

export interface Shift {
  readonly name: string;
  /** The shifted byte, not yet cut to eight bits, and the bit that fell out. */
  readonly apply: (byte: Value, carry: Value) => [result: Value, carry: Value];
}

const NO_CARRY = constant(0);

export function carry(cpu: Cpu): Value {
  return cpu.hold(cpu.f.and(C));
}

/** The byte that `a ± b ± carry` gives, and its flags. */
export function sum(cpu: Cpu, sign: 1 | -1, a: Value, b: Value, carryIn: Value = NO_CARRY): [Value, Value] {
  const wide = cpu.hold((sign > 0 ? a.plus(b).plus(carryIn) : a.minus(b).minus(carryIn)).and(0x1ff));
  const result = cpu.hold(wide.and(0xff));
  const flags = signAndZero(result).or(carryFlags(a, b, wide));
  return [result, sign > 0 ? flags : flags.or(N)];
}

function accumulate(cpu: Cpu, sign: 1 | -1, operand: Value, carryIn?: Value): void {
  const [result, flags] = sum(cpu, sign, cpu.a.value, operand, carryIn);
  cpu.a.set(result);
  cpu.setFlags(flags);
}

function logic(cpu: Cpu, result: Value, halfCarry: number): void {
  cpu.a.set(result);
  cpu.setFlags(signZeroParity(cpu.a.value).or(halfCarry));
}

/** CP takes bits 5 and 3 from its operand. */
function compare(cpu: Cpu, operand: Value): void {
  const [, flags] = sum(cpu, -1, cpu.a.value, operand);
  cpu.setFlags(flags.and(~YX).or(operand.and(YX)));
}

export const OPERATIONS: readonly Operation[] = [
  { name: "ADD A,", apply: (cpu, operand) => accumulate(cpu, 1, operand) },
  { name: "ADC A,", apply: (cpu, operand) => accumulate(cpu, 1, operand, carry(cpu)) },
  { name: "SUB ", apply: (cpu, operand) => accumulate(cpu, -1, operand) },
  { name: "SBC A,", apply: (cpu, operand) => accumulate(cpu, -1, operand, carry(cpu)) },
  { name: "AND ", apply: (cpu, operand) => logic(cpu, cpu.a.and(operand), H) },
  { name: "XOR ", apply: (cpu, operand) => logic(cpu, cpu.a.xor(operand), 0) },
  { name: "OR ", apply: (cpu, operand) => logic(cpu, cpu.a.or(operand), 0) },
  { name: "CP ", apply: compare },
];

const left = (byte: Value, bit0: Value | number): [Value, Value] => [byte.shiftLeft(1).or(bit0), byte.shiftRight(7)];
const right = (byte: Value, bit7: Value | number): [Value, Value] => [byte.shiftRight(1).or(bit7), byte.and(1)];

export const SHIFTS: readonly Shift[] = [
  { name: "RLC", apply: (byte) => left(byte, byte.shiftRight(7)) },
  { name: "RRC", apply: (byte) => right(byte, byte.shiftLeft(7)) },
  { name: "RL", apply: (byte, carryIn) => left(byte, carryIn) },
  { name: "RR", apply: (byte, carryIn) => right(byte, carryIn.shiftLeft(7)) },
  { name: "SLA", apply: (byte) => left(byte, 0) },
  { name: "SRA", apply: (byte) => right(byte, byte.and(0x80)) },
  { name: "SLL", apply: (byte) => left(byte, 1) },
  { name: "SRL", apply: (byte) => right(byte, 0) },
];

/** INC or DEC of a byte. */
export function count(cpu: Cpu, byte: Operand, step: 1 | -1): Value {
  const result = cpu.hold(byte.plus(step).and(0xff));
  cpu.setFlags(cpu.f.and(C).or(afterCounting(result, step)));
  return result;
}

/** ADD of two words, which leaves S, Z and P/V. */
export function addWords(cpu: Cpu, a: Value, b: Value): Value {
  const wide = cpu.hold(a.plus(b));
  const halfCarry = a.xor(b).xor(wide).shiftRight(8).and(H);
  const kept = cpu.f.and(S | Z | PV);
  cpu.setFlags(kept.or(halfCarry).or(wide.shiftRight(8).and(YX)).or(wide.shiftRight(16)));
  return wide;
}

/** ADC or SBC of two words. */
export function sumWords(cpu: Cpu, sign: 1 | -1, a: Value, b: Value): Value {
  const wide = cpu.hold((sign > 0 ? a.plus(b).plus(carry(cpu)) : a.minus(b).minus(carry(cpu))).and(0x1ffff));
  const result = cpu.hold(wide.and(0xffff));
  const carries = carryFlags(a.shiftRight(8), b.shiftRight(8), wide.shiftRight(8));
  const sign53 = result.shiftRight(8).and(S | YX);
  const flags = carries.or(sign53).or(zeroFlag(result));
  cpu.setFlags(sign > 0 ? flags : flags.or(N));
  return result;
}
