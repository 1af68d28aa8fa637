import type { Value } from "../../wasm/index.ts";
import type { Cpu } from "../generator/cpu.ts";
import type { Register } from "../generator/registers.ts";
import { OPERATIONS, type Operation, SHIFTS, type Shift } from "./alu.ts";
import { C, PV, S, Z } from "./flags.ts";

/** The value of each letter in a row's bit pattern, for one opcode. */
export type FieldValues = Readonly<Record<string, number>>;

/** What a DD or FD prefix does to a row: nothing, IX for HL and its halves, or (IX+d) for (HL) and no more. */
export type Indexing = "none" | "register" | "memory";

/** In a field of eight registers this code means (HL), which has rows of its own. */
export const MEMORY_CODE = 6;

const BYTE_REGISTERS = ["b", "c", "d", "e", "h", "l", undefined, "a"] as const;
const INDEX_HALVES = { h: "indexHigh", l: "indexLow" } as const;
const CONDITION_NAMES = ["NZ", "Z", "NC", "C", "PO", "PE", "P", "M"];
const CONDITION_FLAGS = [Z, C, PV, S];

/** The operands that one opcode selects, under the letters of its row's pattern. */
export class Fields {
  constructor(
    private readonly cpu: Cpu,
    private readonly values: FieldValues,
    private readonly indexing: Indexing,
  ) {}

  /** B, C, D, E, H, L or A. */
  get r(): Register {
    return this.byteRegister(this.values.r!);
  }

  /** A second one of those. */
  get s(): Register {
    return this.byteRegister(this.values.s!);
  }

  /** HL, or the index register that replaces it. */
  get hl(): Register {
    return this.indexing === "register" ? this.cpu.index : this.cpu.hl;
  }

  /** BC, DE, HL or SP. */
  get p(): Register {
    return [this.cpu.bc, this.cpu.de, this.hl, this.cpu.sp][this.values.p!]!;
  }

  /** BC, DE, HL or AF. */
  get q(): Register {
    return [this.cpu.bc, this.cpu.de, this.hl, this.cpu.af][this.values.q!]!;
  }

  /** Whether the condition holds. */
  get c(): Value {
    const flag = this.cpu.f.and(CONDITION_FLAGS[this.values.c! >> 1]!);
    return this.values.c! & 1 ? flag.isNotZero() : flag.isZero();
  }

  /** The mask of a bit. */
  get b(): number {
    return 1 << this.values.b!;
  }

  /** A restart address. */
  get t(): number {
    return this.values.t! * 8;
  }

  /** An operation of the ALU. */
  get a(): Operation {
    return OPERATIONS[this.values.a!]!;
  }

  /** A shift or rotation. */
  get o(): Shift {
    return SHIFTS[this.values.o!]!;
  }

  get isIndexed(): boolean {
    return this.indexing !== "none";
  }

  /** The address of (HL), or the cycles that make IX+d. */
  readonly m = (): Value => {
    if (!this.isIndexed) return this.cpu.hold(this.cpu.hl);
    const address = displace(this.cpu);
    this.cpu.idleOnOperand(5);
    return address;
  };

  private byteRegister(code: number): Register {
    const name = BYTE_REGISTERS[code]!;
    return this.cpu[this.indexing === "register" && (name === "h" || name === "l") ? INDEX_HALVES[name] : name];
  }
}

/** Fetches d, and leaves IX+d in MEMPTR. */
export function displace(cpu: Cpu): Value {
  cpu.memptr.set(cpu.hold(cpu.index.plus(cpu.fetchByte().signed()).and(0xffff)));
  return cpu.memptr.value;
}

/** How a mnemonic writes a field, or undefined for an operand that follows the opcode. */
export function fieldText(field: string, values: FieldValues, indexing: Indexing): string | undefined {
  const code = values[field]!;
  const hl = indexing === "register" ? "IX" : "HL";
  switch (field) {
    case "r":
    case "s": {
      const name = BYTE_REGISTERS[code]!.toUpperCase();
      return indexing === "register" && "HL".includes(name) ? `IX${name}` : name;
    }
    case "hl":
      return hl;
    case "m":
      return indexing === "none" ? "(HL)" : "(IX{d})";
    case "p":
      return ["BC", "DE", hl, "SP"][code];
    case "q":
      return ["BC", "DE", hl, "AF"][code];
    case "c":
      return CONDITION_NAMES[code];
    case "b":
      return String(code);
    case "t":
      return `$${(code * 8).toString(16).toUpperCase().padStart(2, "0")}`;
    case "a":
      return OPERATIONS[code]!.name;
    case "o":
      return SHIFTS[code]!.name;
    default:
      return undefined;
  }
}
