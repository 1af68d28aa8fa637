import { type Code, type Input, load32, Operand, toValue, type Value } from "../../wasm/index.ts";
import { CELL, REGISTER_BITS, type RegisterName } from "../layout.ts";

export abstract class Register extends Operand {
  /** The value is cut to the register's width. */
  abstract set(value: Input): void;
}

/** These are seldom read before they are next set, so their values stay expressions until they are needed. */
const LAZY: ReadonlySet<RegisterName> = new Set(["f", "q", "memptr", "fetches", "pc"]);

export interface SavedRegisters {
  readonly values: (Value | undefined)[];
  readonly changed: number;
}

/**
 * The registers while code is being generated. Each has a home: its cell in memory or, once pinned, a local.
 * Reads and writes are only remembered here; `flush` emits what brings the homes up to date.
 */
export class RegisterFile {
  private values: (Value | undefined)[] = [];
  /** One bit for each register whose home is out of date. */
  private changed: number = 0;
  private read: number = 0;
  private readonly pins: (Value | undefined)[] = [];

  constructor(readonly code: Code) {}

  static bit(name: RegisterName): number {
    return 1 << (CELL[name] >> 2);
  }

  /** Gives each a local as its home, and fills that from its cell. */
  pin(names: readonly RegisterName[]): void {
    for (const name of names) this.pins[CELL[name] >> 2] ??= this.code.local(REGISTER_BITS[name]);
    for (const name of names) this.code.set(this.pins[CELL[name] >> 2]!, cell(name));
  }

  /** Copies pinned registers, already flushed, back to their cells. */
  unpin(names: readonly RegisterName[]): void {
    for (const name of names) this.code.store32(CELL[name], 0, this.pins[CELL[name] >> 2]!);
  }

  get(name: RegisterName): Value {
    const index = CELL[name] >> 2;
    if (!this.values[index]) this.read |= 1 << index;
    this.values[index] ??= this.code.hold(this.pins[index] ?? cell(name));
    return this.values[index];
  }

  /** `value` may refer only to held values and constant tables. */
  set(name: RegisterName, value: Value): void {
    this.values[CELL[name] >> 2] = value;
    this.changed |= RegisterFile.bit(name);
  }

  /** Emits the stores, except for registers whose bits are in `dead`, and forgets all values. */
  flush(dead: number = 0): void {
    const due = this.changed & ~dead;
    const [f, q] = [CELL.f >> 2, CELL.q >> 2];
    if (due & (1 << q) && this.values[q] === this.values[f]) {
      this.values[q] = this.values[f] = this.code.hold(this.values[f]!);
    }
    for (let index = 0; due >> index !== 0; index++) {
      if (!(due & (1 << index))) continue;
      const pin = this.pins[index];
      if (pin) this.code.set(pin, this.values[index]!);
      else this.code.store32(index << 2, 0, this.values[index]!);
    }
    this.restore({ values: [], changed: 0 });
  }

  /** The temporaries that the remembered values read. */
  get temporaries(): number {
    let all = 0;
    for (const value of this.values) all |= value?.temporaries ?? 0;
    return all;
  }

  save(): SavedRegisters {
    return { values: this.values.slice(), changed: this.changed };
  }

  restore({ values, changed }: SavedRegisters): void {
    this.values = values;
    this.changed = changed;
  }

  /** The registers that have ever been read from their homes, and those that have been set since the last flush. */
  usage(): { read: number; changed: number } {
    return { read: this.read, changed: this.changed };
  }
}

function cell(name: RegisterName): Value {
  return load32(CELL[name], 0, REGISTER_BITS[name]);
}

export class WholeRegister extends Register {
  constructor(
    readonly file: RegisterFile,
    readonly name: RegisterName,
  ) {
    super();
  }

  get value(): Value {
    return this.file.get(this.name);
  }

  set(input: Input): void {
    const value = toValue(input).and(REGISTER_BITS[this.name]);
    this.file.set(this.name, LAZY.has(this.name) ? value : this.file.code.hold(value));
  }
}

/** One byte of a pair. The pair stays an expression, so reading either half back costs nothing. */
export class HalfRegister extends Register {
  constructor(
    private readonly pair: () => WholeRegister,
    private readonly half: "high" | "low",
  ) {
    super();
  }

  get value(): Value {
    return this.half === "high" ? this.pair().shiftRight(8) : this.pair().and(0xff);
  }

  set(input: Input): void {
    const pair = this.pair();
    const byte = pair.file.code.hold(toValue(input).and(0xff));
    pair.file.set(pair.name, this.half === "high" ? word(byte, pair.and(0xff)) : pair.and(0xff00).or(byte));
  }
}

/** A register that is really made of others, as AF and R are. */
export class DerivedRegister extends Register {
  constructor(
    private readonly derive: () => Value,
    private readonly assign: (value: Value) => void,
  ) {
    super();
  }

  get value(): Value {
    return this.derive();
  }

  set(input: Input): void {
    this.assign(toValue(input));
  }
}

export function word(high: Operand, low: Input): Value {
  return high.shiftLeft(8).or(low);
}
