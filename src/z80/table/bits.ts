import type { Operand, Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import type { Shift } from "./alu.ts";
import type { Fields } from "./fields.ts";
import { C, H, PV, S, signZeroParity, YX, Z } from "./flags.ts";
import { op, type Row } from "./row.ts";

type Change = (cpu: Cpu, fields: Fields, byte: Value) => Value;

/** Reads a byte, changes it and writes it back. */
export function modify(cpu: Cpu, address: Value, change: (byte: Value) => Value): Value {
  const byte = cpu.read(address);
  cpu.idle(address, 1);
  const result = cpu.hold(change(byte));
  cpu.write(address, result);
  return result;
}

function shift(cpu: Cpu, { apply }: Shift, byte: Value): [result: Value, carry: Value] {
  const [result, carry] = apply(byte, cpu.f.and(C));
  return [cpu.hold(result.and(0xff)), carry];
}

const shifted: Change = (cpu, { o }, byte) => {
  const [result, carry] = shift(cpu, o, byte);
  cpu.setFlags(signZeroParity(result).or(carry));
  return result;
};
const withBitReset: Change = (_, { b }, byte) => byte.and(~b);
const withBitSet: Change = (_, { b }, byte) => byte.or(b);

function testBit(cpu: Cpu, mask: number, byte: Value, undocumented: Operand): void {
  const bit = cpu.hold(byte.and(mask));
  cpu.setFlags(cpu.f.and(C).or(signZeroParity(bit).and(~YX)).or(undocumented.and(YX)).or(H));
}

function testBitInMemory(cpu: Cpu, mask: number, address: Value): void {
  const byte = cpu.read(address);
  cpu.idle(address, 1);
  testBit(cpu, mask, byte, cpu.memptr.shiftRight(8));
}

/** RLD and RRD. */
function rotateDigits(cpu: Cpu, rotate: (byte: Value, digit: Value) => [toMemory: Value, toA: Value]): void {
  const byte = cpu.read(cpu.hl);
  cpu.idle(cpu.hl, 4);
  const [toMemory, toA] = rotate(byte, cpu.a.and(0x0f));
  cpu.write(cpu.hl, toMemory);
  cpu.a.set(cpu.a.and(0xf0).or(toA));
  cpu.setFlags(cpu.f.and(C).or(signZeroParity(cpu.a.value)));
  cpu.memptr.set(cpu.hl.plus(1));
}

/** The top five bits of the opcode, the mnemonic up to its operand, and what happens to the byte. */
const CHANGES: readonly [string, string, Change][] = [
  ["00ooo", "{o} ", shifted],
  ["10bbb", "RES {b},", withBitReset],
  ["11bbb", "SET {b},", withBitSet],
];

export const ACCUMULATOR_ROTATIONS: readonly Row[] = [
  op("000oo111", "{o}A", (cpu, { o }) => {
    const [result, carry] = shift(cpu, o, cpu.a.value);
    const kept = cpu.f.and(S | Z | PV);
    cpu.a.set(result);
    cpu.setFlags(kept.or(result.and(YX)).or(carry));
  }),
];

export const ED_ROTATIONS: readonly Row[] = [
  op("01101111", "RLD", (cpu) => rotateDigits(cpu, (byte, digit) => [byte.shiftLeft(4).or(digit), byte.shiftRight(4)])),
  op("01100111", "RRD", (cpu) =>
    rotateDigits(cpu, (byte, digit) => [digit.shiftLeft(4).or(byte.shiftRight(4)), byte.and(0x0f)]),
  ),
];

export const CB_ROWS: readonly Row[] = [
  op("01bbbrrr", "BIT {b},{r}", (cpu, { b, r }) => testBit(cpu, b, r.value, r)),
  op("01bbb110", "BIT {b},{m}", (cpu, { b, m }) => testBitInMemory(cpu, b, m())),
  ...CHANGES.flatMap(([bits, name, change]) => [
    op(`${bits}rrr`, `${name}{r}`, (cpu, fields) => fields.r.set(change(cpu, fields, cpu.hold(fields.r)))),
    op(`${bits}110`, `${name}{m}`, (cpu, fields) => modify(cpu, fields.m(), (byte) => change(cpu, fields, byte))),
  ]),
];

/** The prefix has left IX+d in MEMPTR. Opcodes that name a register also copy the result to it. */
export const INDEXED_CB_ROWS: readonly Row[] = [
  op("01bbb...", "BIT {b},{m}", (cpu, { b }) => testBitInMemory(cpu, b, cpu.memptr.value)),
  ...CHANGES.flatMap(([bits, name, change]) => {
    const inMemory = (cpu: Cpu, fields: Fields): Value =>
      modify(cpu, cpu.memptr.value, (byte) => change(cpu, fields, byte));
    return [
      op(`${bits}110`, `${name}{m}`, inMemory),
      op(`${bits}rrr`, `${name}{m},{r}`, (cpu, fields) => fields.r.set(inMemory(cpu, fields))),
    ];
  }),
];
