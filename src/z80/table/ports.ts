import type { Input, Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import { word } from "../generator/registers.ts";
import { C, signZeroParity } from "./flags.ts";
import { op, type Row } from "./row.ts";

function inputFromC(cpu: Cpu): Value {
  const byte = cpu.input(cpu.bc);
  cpu.memptr.set(cpu.bc.plus(1));
  cpu.setFlags(cpu.f.and(C).or(signZeroParity(byte)));
  return byte;
}

function outputToC(cpu: Cpu, byte: Input): void {
  cpu.output(cpu.bc, byte);
  cpu.memptr.set(cpu.bc.plus(1));
}

export const PORTS: readonly Row[] = [
  op("11011011", "IN A,({n})", (cpu) => {
    const port = word(cpu.a, cpu.fetchByte());
    cpu.a.set(cpu.input(port));
    cpu.memptr.set(port.plus(1));
  }),
  op("11010011", "OUT ({n}),A", (cpu) => {
    const low = cpu.fetchByte();
    cpu.output(word(cpu.a, low), cpu.a);
    cpu.memptr.set(word(cpu.a, low.plus(1).and(0xff)));
  }),
];

export const ED_PORTS: readonly Row[] = [
  op("01rrr000", "IN {r},(C)", (cpu, { r }) => r.set(inputFromC(cpu))),
  op("01110000", "IN F,(C)", inputFromC),
  op("01rrr001", "OUT (C),{r}", (cpu, { r }) => outputToC(cpu, r)),
  // A CMOS Z80 sends FF.
  op("01110001", "OUT (C),0", (cpu) => outputToC(cpu, 0)),
];
