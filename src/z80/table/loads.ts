import type { Operand } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import { type Register, word } from "../generator/registers.ts";
import { displace } from "./fields.ts";
import { C, signAndZero } from "./flags.ts";
import { op, type Row } from "./row.ts";

function loadA(cpu: Cpu, address: Operand): void {
  cpu.a.set(cpu.read(address));
  cpu.memptr.set(address.plus(1));
}

function storeA(cpu: Cpu, address: Operand): void {
  cpu.write(address, cpu.a);
  cpu.memptr.set(word(cpu.a, address.plus(1).and(0xff)));
}

function loadPair(cpu: Cpu, pair: Register): void {
  const address = cpu.fetchWord();
  pair.set(cpu.readWord(address));
  cpu.memptr.set(address.plus(1));
}

function storePair(cpu: Cpu, pair: Register): void {
  const address = cpu.fetchWord();
  cpu.writeWord(address, pair, "low");
  cpu.memptr.set(address.plus(1));
}

function exchange(first: Register, second: Register): void {
  const was = first.value;
  first.set(second);
  second.set(was);
}

function loadFromSpecial(cpu: Cpu, special: Register): void {
  cpu.idle(cpu.ir, 1);
  cpu.a.set(special);
  cpu.setFlags(cpu.f.and(C).or(signAndZero(cpu.a.value)).or(cpu.register("iff2").shiftLeft(2)));
  cpu.register("loadAirAt").set(cpu.clock.now);
}

function loadSpecial(cpu: Cpu, special: Register): void {
  cpu.idle(cpu.ir, 1);
  special.set(cpu.a);
}

export const LOADS: readonly Row[] = [
  op("01rrrsss", "LD {r},{s}", (_, { r, s }) => r.set(s)),
  op("00rrr110", "LD {r},{n}", (cpu, { r }) => r.set(cpu.fetchByte())),
  op("01rrr110", "LD {r},{m}", (cpu, { r, m }) => r.set(cpu.read(m()))),
  op("01110rrr", "LD {m},{r}", (cpu, { r, m }) => cpu.write(m(), r)),
  op("00110110", "LD {m},{n}", (cpu, { isIndexed }) => {
    const address = isIndexed ? displace(cpu) : cpu.hl;
    const byte = cpu.fetchByte();
    if (isIndexed) cpu.idleOnOperand(2);
    cpu.write(address, byte);
  }),
  op("000p1010", "LD A,({p})", (cpu, { p }) => loadA(cpu, p)),
  op("000p0010", "LD ({p}),A", (cpu, { p }) => storeA(cpu, p)),
  op("00111010", "LD A,({nn})", (cpu) => loadA(cpu, cpu.fetchWord())),
  op("00110010", "LD ({nn}),A", (cpu) => storeA(cpu, cpu.fetchWord())),

  op("00pp0001", "LD {p},{nn}", (cpu, { p }) => p.set(cpu.fetchWord())),
  op("00101010", "LD {hl},({nn})", (cpu, { hl }) => loadPair(cpu, hl)),
  op("00100010", "LD ({nn}),{hl}", (cpu, { hl }) => storePair(cpu, hl)),
  op("11111001", "LD SP,{hl}", (cpu, { hl }) => {
    cpu.idle(cpu.ir, 2);
    cpu.sp.set(hl);
  }),
  op("11qq0101", "PUSH {q}", (cpu, { q }) => {
    cpu.idle(cpu.ir, 1);
    cpu.push(q);
  }),
  op("11qq0001", "POP {q}", (cpu, { q }) => q.set(cpu.pop())),

  op("11101011", "EX DE,HL", (cpu) => exchange(cpu.de, cpu.hl)),
  op("00001000", "EX AF,AF'", (cpu) => exchange(cpu.af, cpu.register("altAf"))),
  op("11011001", "EXX", (cpu) => {
    exchange(cpu.bc, cpu.register("altBc"));
    exchange(cpu.de, cpu.register("altDe"));
    exchange(cpu.hl, cpu.register("altHl"));
  }),
  op("11100011", "EX (SP),{hl}", (cpu, { hl }) => {
    const top = cpu.readWord(cpu.sp);
    cpu.idle(cpu.sp.plus(1), 1);
    cpu.writeWord(cpu.sp, hl, "high");
    cpu.idle(cpu.sp, 2);
    hl.set(top);
    cpu.memptr.set(top);
  }),
];

export const ED_LOADS: readonly Row[] = [
  op("01pp1011", "LD {p},({nn})", (cpu, { p }) => loadPair(cpu, p)),
  op("01pp0011", "LD ({nn}),{p}", (cpu, { p }) => storePair(cpu, p)),
  op("01000111", "LD I,A", (cpu) => loadSpecial(cpu, cpu.register("i"))),
  op("01001111", "LD R,A", (cpu) => loadSpecial(cpu, cpu.r)),
  op("01010111", "LD A,I", (cpu) => loadFromSpecial(cpu, cpu.register("i"))),
  op("01011111", "LD A,R", (cpu) => loadFromSpecial(cpu, cpu.r)),
];
