import { type Callee, type Code, load8, load32, ModuleBuilder, type Value } from "../../wasm/index.ts";
import type { Bus, HostCalls } from "../bus.ts";
import { BYTES, CELL, HEAT, HEATS, MARKS, type RegisterName, WRITE_MARKS } from "../layout.ts";
import { acceptInterrupt, acceptNonMaskableInterrupt, haltCycle } from "../table/control.ts";
import { MEMORY_CODE } from "../table/fields.ts";
import { instructionsOn } from "../table/pages.ts";
import type { Clock } from "./clock.ts";
import { type Backend, Cpu, type Instruction, type PageName } from "./cpu.ts";
import { defineDispatcher } from "./dispatcher.ts";
import {
  callInput,
  callOutput,
  defineRoutines,
  exportHost,
  importHost,
  LIMIT,
  type Routines,
  TSTATE,
} from "./routines.ts";

/** What the generated module offers. Each function takes its state from the cells, and leaves it there. */
export interface CoreExports {
  /** Runs translations and the interpreter until the limit or something that the host must see: the `OUTCOME`. */
  run(): number;
  /** Interprets at least one instruction, adding `warmth` to the heat of the others. */
  interpret(warmth: number): void;
  stayHalted(): void;
  interrupt(): void;
  nonMaskableInterrupt(): void;
  locate(address: number): number;
}

/** The registers that the main loop keeps in locals. More than these only crowd the host's own registers. */
const PINNED: readonly RegisterName[] = ["a", "f", "hl", "pc", "fetches"];
const NO_INPUT = { parameters: 0, returns: false };

/** Whether an indexed instruction is one that programs hardly use. These have functions of their own, seldom compiled. */
function isOdd(page: PageName, { mnemonic, prefixOf }: Instruction, opcode: number): boolean {
  if (page === "indexedCb") return (opcode & 7) !== MEMORY_CODE;
  return page === "indexed" && !prefixOf && !mnemonic.includes("IX");
}

/**
 * Generates the interpreter. Each prefixed page is a function of its own: V8 gives very large functions
 * a cruder register allocator, and this way it compiles only the pages that a program uses.
 */
class Interpreter implements Backend {
  readonly quietRefresh: boolean = false;
  readonly handBackIf: undefined;
  readonly host: HostCalls;
  private readonly module: ModuleBuilder = new ModuleBuilder({ importsTable: true });
  private readonly routines: Routines;
  private readonly pages: Map<PageName, Callee> = new Map();
  /** Of the function being generated: its pinned registers, and where a finished instruction goes. */
  private pinned: readonly RegisterName[] = [];
  private proceed: (cpu: Cpu) => void = () => {};

  constructor(readonly bus: Bus) {
    this.host = importHost(this.module);
    this.routines = defineRoutines(this.module, bus, this.host);
  }

  generate(): Uint8Array<ArrayBuffer> {
    for (const page of ["cb", "ed", "indexedCb", "indexed"] as const) this.definePage(page);
    defineDispatcher(this.module, this.bus, this.defineMainLoop());
    this.defineEvent("interrupt", acceptInterrupt);
    this.defineEvent("nonMaskableInterrupt", acceptNonMaskableInterrupt);
    this.defineHalt();
    exportHost(this.module, this.host);
    this.module.define("locate", { parameters: 1, returns: true }, (code) => {
      code.return(this.bus.locate(code.parameter(0).and(0xffff)));
    });
    return this.module.encode();
  }

  locateCode(address: Value): Value {
    return this.bus.locate(address);
  }

  codeByte(location: Value): Value {
    return load8(BYTES, location);
  }

  store({ code, clock, pc }: Cpu, location: Value, data: Value): void {
    const after = pc.value;
    clock.wait();
    code.ifRarely(
      load8(MARKS, location).and(WRITE_MARKS),
      () => code.call(this.routines.markedWrite, location, data, clock.now, after),
      () => code.store8(BYTES, location, data),
    );
  }

  input(clock: Clock, port: Value): Value {
    return callInput(this.routines, clock, port);
  }

  output(clock: Clock, port: Value, data: Value): void {
    callOutput(this.routines, clock, port, data);
  }

  dispatch(cpu: Cpu, page: PageName, opcode: Value): void {
    const { code, clock, registers } = cpu;
    if (page === "indexed") cpu.register("index").set(cpu.index);
    clock.wait();
    registers.flush();
    registers.unpin(this.pinned);
    clock.moveTo(code.resultOf(this.pages.get(page)!, opcode, clock.now));
    registers.pin(this.pinned);
    if (page === "indexed") cpu.index.set(cpu.register("index"));
    this.finish(cpu);
  }

  finish(cpu: Cpu): void {
    cpu.flush();
    this.proceed(cpu);
  }

  private definePage(page: PageName): void {
    const only = (isWanted: boolean): (Instruction | undefined)[] =>
      instructionsOn(page).map((instruction, opcode) =>
        isOdd(page, instruction, opcode) === isWanted ? instruction : undefined,
      );
    const odd = only(true).some(Boolean) ? this.defineSwitch(`${page}Odd`, only(true)) : undefined;
    this.pages.set(page, this.defineSwitch(page, only(false), odd));
  }

  /** (opcode, T-state), giving the new T-state. Opcodes that have no instruction here are passed on to `rest`. */
  private defineSwitch(name: string, instructions: readonly (Instruction | undefined)[], rest?: Callee): Callee {
    return this.module.define(name, { parameters: 2, returns: true }, (code) => {
      const cpu = this.begin(code, [], code.parameter(1));
      cpu.index = cpu.register("index");
      this.proceed = ({ clock }): void => code.return(clock.now);
      code.switch(code.parameter(0), instructions, (instruction) => {
        if (instruction) cpu.execute(instruction);
        else code.return(rest ? code.resultOf(rest, code.parameter(0), cpu.clock.now) : 0);
      });
    });
  }

  private defineMainLoop(): Callee {
    return this.module.define("interpret", { parameters: 1, returns: false }, (code) => {
      const cpu = this.begin(code, PINNED, TSTATE);
      code.block((leave) =>
        code.loop((again) => {
          code.block((finished) => {
            this.proceed = (): void => code.branch(finished);
            const opcode = cpu.fetchOpcode();
            cpu.flush();
            code.switch(opcode, instructionsOn("main"), (instruction) => cpu.execute(instruction));
          });
          code.branchIf(cpu.clock.now.isAtLeast(LIMIT), leave);
          const slot = code.hold(this.bus.locate(cpu.pc.value).shiftLeft(2));
          const heat = code.hold(load32(HEATS, slot));
          // The dispatcher deals with new code, stops and entries.
          code.branchIf(heat.minus(1).isAtLeast(HEAT.stop - 1), leave);
          code.store32(HEATS, slot, heat.plus(code.parameter(0)));
          code.branch(again);
        }),
      );
      this.end(cpu);
    });
  }

  private defineEvent(name: keyof CoreExports, run: (cpu: Cpu) => void): void {
    this.module.define(name, NO_INPUT, (code) => {
      const cpu = this.begin(code, [], TSTATE);
      this.proceed = (): void => this.end(cpu);
      cpu.execute({ mnemonic: name, run });
    });
  }

  private defineHalt(): void {
    this.module.define("stayHalted", NO_INPUT, (code) => {
      const cpu = this.begin(code, ["fetches"], TSTATE);
      // Fetches that the bus ignores take four T-states each, so they can be counted instead of run.
      cpu.branch(
        this.bus
          .contends("fetch", this.bus.locate(cpu.pc.value))
          .or(this.bus.record ? 1 : 0)
          .isZero(),
        () => {
          const cycles = code.hold(LIMIT.minus(cpu.clock.now).plus(3).shiftRight(2));
          cpu.register("fetches").set(cpu.register("fetches").plus(cycles));
          cpu.clock.moveTo(cpu.clock.now.plus(cycles.shiftLeft(2)));
          cpu.register("q").set(0);
          cpu.flush();
          this.end(cpu);
        },
      );
      cpu.flush();
      code.loop((again) => {
        this.proceed = (): void => code.branchIf(cpu.clock.now.isBelow(LIMIT), again);
        cpu.execute({ mnemonic: "HALT", run: haltCycle });
      });
      this.end(cpu);
    });
  }

  private begin(code: Code, pinned: readonly RegisterName[], tstate: Value): Cpu {
    const cpu = new Cpu(code, this);
    this.pinned = pinned;
    cpu.registers.pin(pinned);
    cpu.clock.moveTo(tstate);
    return cpu;
  }

  private end(cpu: Cpu): void {
    cpu.registers.unpin(this.pinned);
    cpu.code.store32(CELL.tstate, 0, cpu.clock.now);
    cpu.code.return();
  }
}

export function generateInterpreter(bus: Bus): Uint8Array<ArrayBuffer> {
  return new Interpreter(bus).generate();
}

const modules = new WeakMap<Bus, WebAssembly.Module>();

/** The interpreter for a bus, compiled once. `generate` may give what was generated for that bus beforehand. */
export function interpreterFor(
  bus: Bus,
  generate: typeof generateInterpreter = generateInterpreter,
): WebAssembly.Module {
  if (!modules.has(bus)) modules.set(bus, new WebAssembly.Module(generate(bus)));
  return modules.get(bus)!;
}
