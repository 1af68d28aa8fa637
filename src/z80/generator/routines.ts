import { type Callee, load8, load32, type ModuleBuilder, type Value } from "../../wasm/index.ts";
import type { Bus, HostCalls } from "../bus.ts";
import { CELL, MARK, MARKS } from "../layout.ts";
import { Clock } from "./clock.ts";
import { emitMarkedWrite } from "./journal.ts";

/** Work that the interpreter calls rather than repeat in every instruction. Translations inline it. */
export interface Routines {
  /** (port, T-state), giving the new T-state above the byte read. */
  readonly input: Callee;
  /** (port, byte, T-state), giving the new T-state. */
  readonly output: Callee;
  /** (location, byte, T-state, the address after the instruction) */
  readonly markedWrite: Callee;
}

const NO_CALL: Callee = { index: 0, parameters: 0, returns: false };
/** For code that is known to call nothing. */
export const NO_HOST: HostCalls = { input: NO_CALL, output: NO_CALL, cycle: NO_CALL };

export function importHost(module: ModuleBuilder): HostCalls {
  return {
    input: module.import("input", { parameters: 3, returns: true }),
    output: module.import("output", { parameters: 3, returns: false }),
    cycle: module.import("cycle", { parameters: 4, returns: false }),
  };
}

/** Passes the host's calls on to translations. V8 compiles an adapter for each JavaScript import of each module. */
export function exportHost(module: ModuleBuilder, host: HostCalls): void {
  for (const [name, callee] of Object.entries(host) as [string, Callee][]) {
    module.define(name, callee, (code) => {
      const inputs = Array.from({ length: callee.parameters }, (_, index) => code.parameter(index));
      if (callee.returns) code.return(code.resultOf(callee, ...inputs));
      else code.call(callee, ...inputs);
    });
  }
}

export function defineRoutines(module: ModuleBuilder, bus: Bus, host: HostCalls): Routines {
  return {
    input: module.define("inputCycle", { parameters: 2, returns: true }, (code) => {
      const clock = new Clock(code, code.parameter(1), bus.waitTables);
      const byte = bus.input(clock, code.parameter(0, 0xffff), host);
      code.return(clock.now.shiftLeft(8).or(byte));
    }),
    output: module.define("outputCycle", { parameters: 3, returns: true }, (code) => {
      const clock = new Clock(code, code.parameter(2), bus.waitTables);
      bus.output(clock, code.parameter(0, 0xffff), code.parameter(1, 0xff), host);
      code.return(clock.now);
    }),
    markedWrite: module.define("markedWrite", { parameters: 4, returns: false }, (code) => {
      code.if(load8(MARKS, code.parameter(0)).and(MARK.readOnly | MARK.journalled), () => {
        const writer = code.hold(bus.locate(code.parameter(3).minus(1).and(0xffff)));
        code.store8(MARKS, writer, load8(MARKS, writer).or(MARK.needsCare));
      });
      emitMarkedWrite(code, code.parameter(0), code.parameter(1, 0xff), code.parameter(2));
    }),
  };
}

export function callInput(routines: Routines, clock: Clock, port: Value): Value {
  const result = clock.code.resultOf(routines.input, port, clock.now);
  clock.moveTo(result.shiftRight(8));
  return clock.code.hold(result.and(0xff));
}

export function callOutput(routines: Routines, clock: Clock, port: Value, data: Value): void {
  clock.moveTo(clock.code.resultOf(routines.output, port, data, clock.now));
}

export const LIMIT: Value = load32(CELL.limit);
export const TSTATE: Value = load32(CELL.tstate);
