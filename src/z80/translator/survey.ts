import { Code, constant, load8, type Value } from "../../wasm/index.ts";
import type { Bus, HostCalls } from "../bus.ts";
import type { Clock } from "../generator/clock.ts";
import { type Backend, Cpu, type Effects, type PageName } from "../generator/cpu.ts";
import { RegisterFile } from "../generator/registers.ts";
import { NO_HOST } from "../generator/routines.ts";
import { BYTES } from "../layout.ts";
import { instructionsOn } from "../table/pages.ts";
import type { Place } from "./profile.ts";

/** The code that is being translated. */
export interface Source {
  readonly bus: Bus;
  /** As it is paged now. */
  locate(address: number): number;
  /** Whether the instruction at a location is to be left to the interpreter. */
  isBarred(location: number): boolean;
  /** Whether the instruction that ends at a location has met memory that is not plain. */
  needsCare(location: number): boolean;
  /** The byte at a location, or undefined if it changes too often to be built in. */
  steadyByte(location: number): number | undefined;
  /** The values that such a byte has been seen to take, if they are few. */
  valuesOf(location: number): readonly number[];
}

/** One way through an instruction. A branch that is taken comes first. */
export interface Path extends Effects {
  /** Where it goes, unless that is only known at run time. */
  readonly next: number | undefined;
}

/** What one instruction in memory does, as far as planning a translation needs to know. */
export interface Site extends Place {
  /** The address after it. */
  readonly end: number;
  /** Those of its bytes that its translation builds in. */
  readonly bytes: readonly (number | undefined)[];
  /** For an opcode that the program patches, the value that this site stands for. It is tested on each run. */
  readonly guess: { readonly location: number; readonly byte: number } | undefined;
  /** Which of that opcode's values it is. */
  readonly variant: number;
  readonly paths: readonly Path[];
  /** The most T-states that it can take. */
  readonly longest: number;
  /** Whether it takes memory to be plain, and is handed back to the interpreter where it is not. */
  readonly isPlain: boolean;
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
  readonly bytes: (number | undefined)[] = [];
  readonly paths: Path[] = [];
  guess: Site["guess"];
  end: number;
  longest: number = 0;
  isPlain: boolean = false;
  uses: number = 0;
  changes: number = 0;
  readsQ: boolean = false;
  isTranslatable: boolean = true;

  constructor(
    private readonly source: Source,
    readonly address: number,
    readonly location: number,
    readonly variant: number,
  ) {
    this.end = address;
    this.bus = source.bus;
    const cpu = new Cpu(new Code(0, () => 0), this);
    cpu.pc.set(address);
    this.dispatch(cpu, "main", cpu.fetchOpcode());
    // A bus that records would list the cycles of an instruction twice if it were handed back.
    this.isPlain &&= !this.bus.record && !source.needsCare(location + this.end - address - 1);
  }

  locateCode({ number: address }: Value): Value {
    // The next page may be another bank by the time that this runs.
    if (address < this.address || (address ^ this.address) >= this.bus.pageSize) this.isTranslatable = false;
    this.end = Math.max(this.end, address + 1);
    return constant(this.isTranslatable ? this.location + address - this.address : this.location);
  }

  codeByte(location: Value, role: "opcode" | "operand"): Value {
    const byte = this.source.steadyByte(location.number);
    if (byte !== undefined) {
      this.bytes[location.number - this.location] = byte;
      return constant(byte);
    }
    const guessed = role === "opcode" ? this.source.valuesOf(location.number)[this.variant] : undefined;
    if (guessed !== undefined) this.guess ??= { location: location.number, byte: guessed };
    return this.guess?.location === location.number ? constant(this.guess.byte) : load8(BYTES, location);
  }

  readonly handBackIf = (): void => {
    this.isPlain = true;
  };

  store(): void {}

  input(clock: Clock): Value {
    this.output(clock);
    return clock.code.local(0xff);
  }

  output(clock: Clock): void {
    clock.spend(IO_TSTATES);
    clock.contended += IO_TSTATES;
  }

  dispatch(cpu: Cpu, page: PageName, opcode: Value): void {
    if (opcode.isConstant) cpu.execute(instructionsOn(page)[opcode.number]!);
    else this.isTranslatable = false;
  }

  finish({ pc, registers, effects, clock }: Cpu): void {
    const { read, changed } = registers.usage();
    this.paths.push({ ...effects, next: pc.value.isConstant ? pc.value.number : undefined });
    this.longest = Math.max(this.longest, clock.pending + clock.contended * this.bus.longestWait);
    this.uses |= read | changed;
    this.changes |= changed;
    this.readsQ ||= (read & RegisterFile.bit("q")) !== 0;
  }
}

/** Surveys instructions for one region. The program must not run while it is in use, since it remembers them. */
export class Surveyor {
  private readonly known: Map<number, Site> = new Map();

  constructor(private readonly source: Source) {}

  /** Undefined if the instruction is left to the interpreter. `variant` counts through a patched opcode's values. */
  siteAt({ address, location }: Place, variant: number): Site | undefined {
    const known = this.known.get(location);
    if (known?.address === address && variant === 0) return known;
    if (this.source.isBarred(location)) return undefined;
    const site = new Survey(this.source, address, location, variant);
    if (site.isTranslatable && variant === 0) this.known.set(location, site);
    return site.isTranslatable ? site : undefined;
  }
}
