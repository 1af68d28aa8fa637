import { badArgument } from "../../arguments.ts";
import { RETURN_ADDRESS, type Segment } from "../../code/index.ts";
import { Spectrum } from "../../spectrum/index.ts";
import { BANK_SIZE } from "../../ula/index.ts";
import { hex } from "../../z80/index.ts";
import { eachInstruction } from "../each-instruction.ts";
import { mayCall, mayReturn, opcodeAt } from "../opcodes.ts";
import { type CoveredInstruction, coverageOf, describeCoverage } from "./coverage.ts";
import { plainTime } from "./plain-time.ts";

/** Where time went. A jump stays part of the routine that made it. */
export interface RoutineProfile {
  /** Null for code that was running when the profile began, and has not been seen to be called. */
  address: number | null;
  name: string;
  calls: number;
  /** In its own instructions. */
  tstates: number;
  /** With the routines that it called, and any interrupts. */
  total: number;
  /** The part of `tstates` for which the ULA held the CPU up. */
  contention: number;
}

interface Activation {
  readonly routine: RoutineProfile;
  /** Where its return address is. */
  readonly sp: number;
  /** The clock as it began; undefined if it is a recursive call, whose time the outer one covers. */
  readonly began: number | undefined;
}

const FETCH_TSTATES = 4;
const ACKNOWLEDGE_TSTATES = { vectored: 19, other: 13 } as const;

/** Counts T-states and calls by routine, and how often each instruction runs, from now until it is disposed of. */
export class Profiler {
  readonly #spectrum: Spectrum;
  readonly #detach: () => void;
  readonly #counts: Uint32Array = new Uint32Array(0x10000);
  /** By location, so that routines at one address in different banks are told apart. */
  readonly #routines: Map<number, RoutineProfile> = new Map();
  readonly #outside: RoutineProfile = {
    address: null,
    name: "(outside any call)",
    calls: 0,
    tstates: 0,
    total: 0,
    contention: 0,
  };
  readonly #stack: Activation[] = [];
  readonly #active: Set<RoutineProfile> = new Set();
  #clock: number = 0;

  constructor(spectrum: Spectrum) {
    if (!(spectrum instanceof Spectrum)) throw badArgument("The argument of Profiler", "a Spectrum", spectrum);
    this.#spectrum = spectrum;
    const { board } = spectrum.machine;
    const { cpu } = board;
    let [pc, sp, f, b, opcode, fetches, location, isCalled] = [0, 0, 0, 0, 0, 0, 0, false];
    let next: number | undefined;
    this.#detach = eachInstruction(spectrum.machine, {
      before(): void {
        ({ pc, sp, f, b } = cpu);
        ({ fetches } = board);
        opcode = opcodeAt(board, pc);
        isCalled = pc !== next && board.peekWord(sp) === RETURN_ADDRESS;
        if (isCalled) location = board.locate(pc);
      },
      after: (what, tstates): void => {
        if (isCalled) {
          this.#unwind(Infinity);
          this.#enter(pc, sp, location);
        }
        next = cpu.pc;
        if (what === "wait") this.#spend(tstates, FETCH_TSTATES * ((board.fetches - fetches) >>> 0));
        else if (what === "interrupt") {
          this.#enter(next, cpu.sp);
          this.#spend(tstates, ACKNOWLEDGE_TSTATES[cpu.im === 2 ? "vectored" : "other"]);
        } else {
          this.#counts[pc]!++;
          this.#spend(tstates, plainTime(opcode, f, b, next === pc));
          if (mayCall(opcode) && cpu.sp !== sp) this.#enter(next, cpu.sp);
          else if (mayReturn(opcode)) this.#return(pc, next, cpu.sp);
        }
      },
    });
  }

  /** Those with the most T-states of their own come first. */
  routines(): RoutineProfile[] {
    const unfinished = new Map(
      this.#stack.flatMap(({ routine, began }) => (began === undefined ? [] : [[routine, this.#clock - began]])),
    );
    const outside = this.#outside.tstates > 0 ? [{ ...this.#outside, total: this.#outside.tstates }] : [];
    const called = [...this.#routines.values()].map((routine) => ({
      ...routine,
      total: routine.total + (unfinished.get(routine) ?? 0),
    }));
    return [...called, ...outside].sort((first, second) => second.tstates - first.tstates);
  }

  /** `routines` as a table. */
  describeRoutines(): string {
    const routines = this.routines();
    const lost = routines.reduce((sum, { contention }) => sum + contention, 0);
    const row = (...[name, ...cells]: (string | number)[]): string =>
      `${cells.map((cell) => String(cell).padStart(11)).join(" ")}  ${name}\n`;
    const rows = routines.map(({ address, name, calls, tstates, total, contention }) => {
      const share = `${((100 * tstates) / this.#clock).toFixed(1)}%`;
      const place = address === null || name.startsWith("$") ? name : `${name} ($${hex(address)})`;
      return row(place, tstates, share, total, calls, contention);
    });
    const heading = row("routine", "T-states", "share", "with calls", "calls", "contention");
    return `${heading}${rows.join("")}\n${this.#clock} T-states, of which ${lost} were lost to contention.\n`;
  }

  /** Each instruction of some code, by default what `loadCode` loaded, with the number of times that it ran. */
  coverage(code: readonly Segment[] = this.#spectrum.code): CoveredInstruction[] {
    if (!Array.isArray(code) || !code.every((segment) => segment?.bytes && Number.isInteger(segment.address))) {
      throw badArgument("The code of coverage", "a list of { address, bytes }", code);
    }
    return coverageOf(code, this.#counts, this.#spectrum.names);
  }

  /** `coverage` as a listing. */
  describeCoverage(code?: readonly Segment[]): string {
    return describeCoverage(this.coverage(code));
  }

  dispose(): void {
    this.#detach();
  }

  #spend(tstates: number, plainTStates: number): void {
    const routine = this.#stack.at(-1)?.routine ?? this.#outside;
    // A replay may set the clock, and then the instruction's own time is all that is known.
    const spent = Math.max(tstates, plainTStates);
    routine.tstates += spent;
    routine.contention += spent - plainTStates;
    this.#clock += spent;
  }

  #enter(address: number, sp: number, location: number = this.#spectrum.machine.board.locate(address)): void {
    // A routine whose return address has just been overwritten is not coming back.
    this.#unwind(sp + 1);
    let routine = this.#routines.get(location);
    if (!routine) {
      const { names, machine } = this.#spectrum;
      const rom = machine.board.pagedRom(address);
      const name =
        names.of(address, rom) ?? (rom === undefined ? names.near(address) : undefined) ?? `$${hex(address)}`;
      routine = { address, name, calls: 0, tstates: 0, total: 0, contention: 0 };
      this.#routines.set(location, routine);
    }
    routine.calls++;
    this.#stack.push({ routine, sp, began: this.#active.has(routine) ? undefined : this.#clock });
    this.#active.add(routine);
  }

  #return(from: number, to: number, sp: number): void {
    const hasReturned = this.#unwind(sp || 0x10000);
    // USR reaches its routine with a PUSH and a RET.
    if (!hasReturned && from < BANK_SIZE && to >= BANK_SIZE) this.#enter(to, sp);
  }

  /** Ends each routine whose return address is below `sp`, and says whether there was one. */
  #unwind(sp: number): boolean {
    const depth = this.#stack.length;
    while ((this.#stack.at(-1)?.sp ?? Infinity) < sp) {
      const { routine, began } = this.#stack.pop()!;
      if (began === undefined) continue;
      routine.total += this.#clock - began;
      this.#active.delete(routine);
    }
    return this.#stack.length < depth;
  }
}
