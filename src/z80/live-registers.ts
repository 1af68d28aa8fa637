import { CELL, REGISTER_BITS, type RegisterName } from "./layout.ts";
import type { CoreMemory } from "./memory.ts";
import { type CpuState, resetCpuState } from "./state.ts";

/** The registers inside the core, to read and write between runs. */
export interface LiveRegisters extends CpuState {
  a: number;
  f: number;
  b: number;
  c: number;
  d: number;
  e: number;
  h: number;
  l: number;
}

interface Accessor<T> {
  get(this: Cells): T;
  set(this: Cells, value: T): void;
}

class Cells {
  constructor(readonly memory: CoreMemory) {}
}

function field(name: RegisterName, shift: number = 0, mask: number = REGISTER_BITS[name]): Accessor<number> {
  const cell = CELL[name];
  return {
    get(): number {
      return (this.memory.get(cell) >> shift) & mask;
    },
    set(value: number): void {
      this.memory.set(cell, (this.memory.get(cell) & ~(mask << shift)) | ((value & mask) << shift));
    },
  };
}

function flag(name: RegisterName): Accessor<boolean> {
  return {
    get(): boolean {
      return this.memory.get(CELL[name]) !== 0;
    },
    set(value: boolean): void {
      this.memory.set(CELL[name], value ? 1 : 0);
    },
  };
}

/** A flag that holds only at the T-state in its cell. */
function moment(name: RegisterName): Accessor<boolean> {
  return {
    get(): boolean {
      return this.memory.get(CELL[name]) === this.memory.get(CELL.tstate);
    },
    set(value: boolean): void {
      this.memory.set(CELL[name], value ? this.memory.get(CELL.tstate) : -1);
    },
  };
}

const ACCESSORS: { [Name in keyof LiveRegisters]: Accessor<LiveRegisters[Name]> } = {
  af: {
    get(): number {
      return (this.memory.get(CELL.a) << 8) | this.memory.get(CELL.f);
    },
    set(value: number): void {
      this.memory.set(CELL.a, (value >> 8) & 0xff);
      this.memory.set(CELL.f, value & 0xff);
    },
  },
  r: {
    get(): number {
      const base = this.memory.get(CELL.rBase);
      return ((this.memory.get(CELL.fetches) + base) & 0x7f) | (base & 0x80);
    },
    set(value: number): void {
      this.memory.set(CELL.rBase, ((value - this.memory.get(CELL.fetches)) & 0x7f) | (value & 0x80));
    },
  },
  a: field("a"),
  f: field("f"),
  b: field("bc", 8, 0xff),
  c: field("bc", 0, 0xff),
  d: field("de", 8, 0xff),
  e: field("de", 0, 0xff),
  h: field("hl", 8, 0xff),
  l: field("hl", 0, 0xff),
  bc: field("bc"),
  de: field("de"),
  hl: field("hl"),
  altAf: field("altAf"),
  altBc: field("altBc"),
  altDe: field("altDe"),
  altHl: field("altHl"),
  ix: field("ix"),
  iy: field("iy"),
  sp: field("sp"),
  pc: field("pc"),
  i: field("i"),
  im: field("im"),
  memptr: field("memptr"),
  q: field("q"),
  iff1: flag("iff1"),
  iff2: flag("iff2"),
  halted: flag("halted"),
  interruptBlocked: moment("blockedAt"),
  afterLoadAir: moment("loadAirAt"),
};
Object.defineProperties(Cells.prototype, ACCESSORS);

export function liveRegisters(memory: CoreMemory): LiveRegisters {
  return new Cells(memory) as Cells & LiveRegisters;
}

/** As `Object.assign`, which V8 makes several times slower on accessors. */
export function writeRegisters(cpu: LiveRegisters, values: Partial<CpuState>): void {
  for (const name in values) {
    const field = name as keyof CpuState;
    (ACCESSORS[field] as Accessor<unknown> | undefined)?.set.call(cpu as unknown as Cells, values[field]);
  }
}

const STATE_FIELDS = Object.keys(resetCpuState()) as (keyof CpuState)[];

/** Copies each field of a `CpuState`, and nothing else. Either side may be live. */
export function copyCpuState(from: CpuState, to: CpuState = resetCpuState()): CpuState {
  const copy = <Name extends keyof CpuState>(name: Name): void => {
    to[name] = from[name];
  };
  STATE_FIELDS.forEach(copy);
  return to;
}
