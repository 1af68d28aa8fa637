import { Code, constant, load8, type Value } from "../../wasm/index.ts";
import type { Bus, HostCalls } from "../bus.ts";
import type { Clock } from "../generator/clock.ts";
import { type Backend, Cpu, type Effects } from "../generator/cpu.ts";
import { RegisterFile } from "../generator/registers.ts";
import { NO_HOST } from "../generator/routines.ts";
import { BYTES } from "../layout.ts";
import type { PageName } from "../table/instruction.ts";
import { PAGES } from "../table/pages.ts";

/** The code that is being translated, as it is paged now. */
export interface Source {
  readonly bus: Bus;
  locate(address: number): number;
  /** The byte at a location, or undefined if it changes too often to be built in. */
  steadyByte(location: number, role: ByteRole): number | undefined;
  /** The values that such a byte has been seen to take, if they are few. */
  valuesOf(location: number): readonly number[];
}

export type ByteRole = "opcode" | "operand";

/** One way through an instruction. */
export interface Path extends Effects {
  /** Where it goes, unless that is only known at run time. */
  readonly next: number | undefined;
  /** The most T-states that it can take. */
  readonly longest: number;
}

/** What one instruction in memory does, as far as planning a translation needs to know. */
export interface Site {
  readonly address: number;
  readonly location: number;
  /** The address after it. */
  readonly end: number;
  /** The bytes that its translation builds in, by location. */
  readonly reliesOn: ReadonlyMap<number, { readonly byte: number; readonly role: ByteRole }>;
  /** For an opcode that the program patches, the value that this site stands for. It is tested on each run. */
  readonly guess: { readonly location: number; readonly byte: number } | undefined;
  readonly paths: readonly Path[];
  /** `RegisterFile` bits. */
  readonly uses: number;
  readonly changes: number;
  readonly readsQ: boolean;
}

const IO_TSTATES = 4;

/** Runs an instruction's row of the table, throws the code away, and keeps what it saw. */
class Survey implements Backend, Site {
  readonly quietRefresh: boolean = true;
  readonly host: HostCalls = NO_HOST;
  readonly bus: Bus;
  readonly location: number;
  readonly reliesOn: Map<number, { byte: number; role: ByteRole }> = new Map();
  readonly paths: Path[] = [];
  guess: Site["guess"];
  end: number;
  uses: number = 0;
  changes: number = 0;
  readsQ: boolean = false;
  isTranslatable: boolean = true;
  private waits: number = 0;

  constructor(
    private readonly source: Source,
    readonly address: number,
    private readonly variant: number,
  ) {
    this.location = source.locate(address);
    this.end = address;
    this.bus = Object.create(source.bus);
    this.bus.cycle = (_, { kind, tstates }): void => {
      this.waits += source.bus.longestWait * (kind === "idle" ? tstates : 1);
    };
    const cpu = new Cpu(new Code(0, () => 0), this);
    cpu.pc.set(address);
    this.dispatch(cpu, "main", cpu.fetchOpcode());
  }

  locateCode({ number: address }: Value): Value {
    // The next page may be another bank by the time that this runs.
    if (address < this.address || (address ^ this.address) >= this.bus.pageSize) this.isTranslatable = false;
    this.end = Math.max(this.end, address + 1);
    return constant(this.isTranslatable ? this.location + address - this.address : this.location);
  }

  codeByte(location: Value, role: ByteRole): Value {
    const byte = this.source.steadyByte(location.number, role);
    if (byte !== undefined) {
      this.reliesOn.set(location.number, { byte, role });
      return constant(byte);
    }
    const guessed = role === "opcode" ? this.source.valuesOf(location.number)[this.variant] : undefined;
    if (guessed !== undefined) this.guess ??= { location: location.number, byte: guessed };
    return this.guess?.location === location.number ? constant(this.guess.byte) : load8(BYTES, location);
  }

  markedWrite(): void {}

  input(clock: Clock): Value {
    this.output(clock);
    return clock.code.local(0xff);
  }

  output(clock: Clock): void {
    clock.spend(IO_TSTATES);
    this.waits += this.bus.longestWait * IO_TSTATES;
  }

  dispatch(cpu: Cpu, page: PageName, opcode: Value): void {
    if (opcode.isConstant) cpu.execute(PAGES[page][opcode.number]!);
    else this.isTranslatable = false;
  }

  finish(cpu: Cpu): void {
    const pc = cpu.pc.value;
    const { read, changed } = cpu.registers.usage();
    this.paths.push({
      ...cpu.effects,
      next: pc.isConstant ? pc.number : undefined,
      longest: cpu.clock.pending + this.waits,
    });
    this.uses |= read | changed;
    this.changes |= changed;
    this.readsQ ||= (read & RegisterFile.bit("q")) !== 0;
  }
}

const MOST_REMEMBERED = 8192;

/** Surveys instructions, and remembers them: regions overlap, so most are asked for many times. */
export class Surveyor {
  private readonly known: Map<number, Site> = new Map();

  constructor(private readonly source: Source) {}

  /** Undefined if the instruction is left to the interpreter. `variant` counts through a patched opcode's values. */
  siteAt(address: number, variant: number): Site | undefined {
    const known = this.known.get(address);
    if (known && this.isCurrent(known)) return known;
    const site = new Survey(this.source, address, variant);
    if (!site.isTranslatable) return undefined;
    if (this.known.size === MOST_REMEMBERED) this.known.clear();
    if (site.reliesOn.size === site.end - address) this.known.set(address, site);
    return site;
  }

  private isCurrent({ address, location, reliesOn }: Site): boolean {
    const { source } = this;
    for (const [at, { byte, role }] of reliesOn) if (source.steadyByte(at, role) !== byte) return false;
    return source.locate(address) === location;
  }
}
