import { badArgument, checkType, checkWhole } from "../arguments.ts";
import { JszxError } from "../errors.ts";
import { type CpuState, type LiveRegisters, readField } from "../z80/index.ts";

/** The registers as a programmer reads them: each pair, each half and each documented flag. */
export interface Registers extends Omit<CpuState, "interruptBlocked" | "afterLoadAir"> {
  a: number;
  f: number;
  b: number;
  c: number;
  d: number;
  e: number;
  h: number;
  l: number;
  ixh: number;
  ixl: number;
  iyh: number;
  iyl: number;
  carry: boolean;
  subtract: boolean;
  parity: boolean;
  halfCarry: boolean;
  zero: boolean;
  sign: boolean;
}

/** Values to put in registers. Names may be in any case, and the other set's may end in an apostrophe: "hl'". */
export type RegisterValues = Partial<Registers & CpuState> | Readonly<Record<string, number | boolean | undefined>>;

/** Where a register, a half of one or a flag lies in `CpuState`. */
export interface Register {
  readonly field: keyof CpuState;
  readonly shift: number;
  readonly bits: number;
}

const SWITCHES: readonly (keyof CpuState)[] = ["iff1", "iff2", "halted", "interruptBlocked", "afterLoadAir"];
const FLAG_NAMES = ["carry cf", "subtract nf", "parity overflow pf pv", "", "halfcarry hf", "", "zero zf", "sign sf"];
const LAST_MODE = 2;

let byName: Map<string, Register> | undefined;

function allRegisters(): Map<string, Register> {
  const all = new Map<string, Register>();
  const add = (names: string, field: keyof CpuState, bits: number, shift: number = 0): void => {
    for (const name of names.split(" ")) if (name) all.set(name.toLowerCase(), { field, shift, bits });
  };
  for (const [pair, other] of Object.entries({ af: "altAf", bc: "altBc", de: "altDe", hl: "altHl" } as const)) {
    add(pair, pair as keyof CpuState, 16);
    add(`${other} ${pair}' ${pair}_`, other, 16);
    for (const [index, half] of [...pair].entries()) {
      add(half, pair as keyof CpuState, 8, index ? 0 : 8);
      add(`alt${half} ${half}' ${half}_`, other, 8, index ? 0 : 8);
    }
  }
  for (const index of ["ix", "iy"] as const) {
    add(index, index, 16);
    add(`${index}h ${index[1]}h h${index[1]}`, index, 8, 8);
    add(`${index}l ${index[1]}l l${index[1]}`, index, 8);
  }
  for (const field of ["sp", "pc"] as const) add(field, field, 16);
  for (const field of ["i", "r", "q"] as const) add(field, field, 8);
  for (const field of SWITCHES) add(field, field, 1);
  for (const [bit, names] of FLAG_NAMES.entries()) add(names, "af", 1, bit);
  add("memptr wz", "memptr", 16);
  add("im", "im", 2);
  return all;
}

export function findRegister(name: string): Register | undefined {
  byName ??= allRegisters();
  return byName.get(name) ?? byName.get(name.toLowerCase());
}

export function readRegister(cpu: CpuState, { field, shift, bits }: Register): number {
  return (Number(cpu[field]) >> shift) & ((1 << bits) - 1);
}

/** A value as a register holds it. A negative one is taken as two's complement. */
export function fitValue(name: string, { field, bits }: Register, value: unknown): number {
  const mask = (1 << bits) - 1;
  if (typeof value === "number" && value === (value & mask) && field !== "im") return value;
  if (bits > 1) {
    const [min, max] = field === "im" ? [0, LAST_MODE] : [-(1 << (bits - 1)), mask];
    return checkWhole(`The value of ${name}`, value, min, max) & mask;
  }
  if (typeof value === "boolean") return Number(value);
  throw badArgument(`The value of ${name}`, "true or false, or 1 or 0", value);
}

/** The whole fields that `values` change in `cpu`, with their new values. Throws for a bad name or value. */
export function registerChanges(cpu: LiveRegisters, values: RegisterValues): Partial<CpuState> {
  const changes: Partial<Record<keyof CpuState, number | boolean>> = {};
  for (const name in checkType("The registers", values, "object")) {
    const value = (values as Record<string, unknown>)[name];
    const register = findRegister(name);
    if (!register) {
      const message = `There is no register ${JSON.stringify(name)}. Write one as a, hl, hl', ixh, sp or carry.`;
      throw new JszxError(message, { code: "bad-argument" });
    }
    if (value === undefined) continue;
    const { field, shift, bits } = register;
    const kept = Number(changes[field] ?? readField(cpu, field)) & ~(((1 << bits) - 1) << shift);
    const whole = kept | (fitValue(name, register, value) << shift);
    changes[field] = bits === 1 && field !== "af" ? whole !== 0 : whole;
  }
  return changes as Partial<CpuState>;
}

/** A copy that outlasts the next run. Each field is spelt out, since a test may make millions of these. */
export function readRegisters(cpu: CpuState): Registers {
  const { af, bc, de, hl, ix, iy, sp, pc, altAf, altBc, altDe, altHl, i, r, im, iff1, iff2, memptr, q, halted } = cpu;
  // biome-ignore format: one line for each group
  return {
    a: af >> 8, f: af & 0xff, b: bc >> 8, c: bc & 0xff, d: de >> 8, e: de & 0xff, h: hl >> 8, l: hl & 0xff,
    af, bc, de, hl, ix, iy, sp, pc, altAf, altBc, altDe, altHl,
    ixh: ix >> 8, ixl: ix & 0xff, iyh: iy >> 8, iyl: iy & 0xff,
    i, r, im, iff1, iff2, memptr, q, halted,
    carry: (af & 1) !== 0, subtract: (af & 2) !== 0, parity: (af & 4) !== 0,
    halfCarry: (af & 0x10) !== 0, zero: (af & 0x40) !== 0, sign: (af & 0x80) !== 0,
  };
}
