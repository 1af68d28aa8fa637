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

const ACCESSOR_OF: ReadonlyMap<string, Accessor<unknown>> = new Map(Object.entries(ACCESSORS));

/** As `cpu[name]`, which V8 makes several times slower on accessors. A flag is 1 or 0. */
export function readField(cpu: LiveRegisters, name: keyof CpuState): number {
  return Number(ACCESSOR_OF.get(name)!.get.call(cpu as unknown as Cells));
}

/** Likewise, as `Object.assign`. */
export function writeRegisters(cpu: LiveRegisters, values: Partial<CpuState>): void {
  for (const name in values) ACCESSOR_OF.get(name)?.set.call(cpu as unknown as Cells, values[name as keyof CpuState]);
}

/** As `copyCpuState`, but straight from the cells, since a test of a routine may make millions of these. */
export function captureRegisters(cpu: LiveRegisters): CpuState {
  const { words } = (cpu as unknown as Cells).memory;
  // biome-ignore format: one line for each group
  return {
    af: cpu.af, bc: words[CELL.bc >> 2]! & 0xffff, de: words[CELL.de >> 2]! & 0xffff, hl: words[CELL.hl >> 2]! & 0xffff,
    altAf: words[CELL.altAf >> 2]! & 0xffff, altBc: words[CELL.altBc >> 2]! & 0xffff,
    altDe: words[CELL.altDe >> 2]! & 0xffff, altHl: words[CELL.altHl >> 2]! & 0xffff,
    ix: words[CELL.ix >> 2]! & 0xffff, iy: words[CELL.iy >> 2]! & 0xffff,
    sp: words[CELL.sp >> 2]! & 0xffff, pc: words[CELL.pc >> 2]! & 0xffff,
    i: words[CELL.i >> 2]! & 0xff, r: cpu.r, im: words[CELL.im >> 2]! & 3,
    iff1: words[CELL.iff1 >> 2] !== 0, iff2: words[CELL.iff2 >> 2] !== 0,
    memptr: words[CELL.memptr >> 2]! & 0xffff, q: words[CELL.q >> 2]! & 0xff, halted: words[CELL.halted >> 2] !== 0,
    interruptBlocked: words[CELL.blockedAt >> 2] === words[CELL.tstate >> 2],
    afterLoadAir: words[CELL.loadAirAt >> 2] === words[CELL.tstate >> 2],
  };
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
