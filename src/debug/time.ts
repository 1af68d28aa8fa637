import { badArgument } from "../arguments.ts";
import { type Input, Machine } from "../machine/index.ts";
import { frameTStates } from "../ula/index.ts";

/** `user` is the function or class that was given it. A Spectrum is the likeliest mistake. */
export function checkMachine(user: string, machine: Machine): Machine {
  if (machine instanceof Machine) return machine;
  throw badArgument(`The machine of ${user}`, "a Machine, such as spectrum.machine", machine);
}

/** The machine's clock as one number: T-states since power-on. Each boundary between instructions has its own. */
export function timeOf({ board }: Machine): number {
  return board.frame * frameTStates(board.model) + board.tstate;
}

const rerunning = new WeakSet<Machine>();

/** True while `History` runs the past again. Breakpoints, traces and recordings have already seen it. */
export function isRerunning(machine: Machine): boolean {
  return rerunning.has(machine);
}

export function rerun(machine: Machine, work: () => void): void {
  machine.quietly(() => {
    rerunning.add(machine);
    try {
      work();
    } finally {
      rerunning.delete(machine);
    }
  });
}

export function resets({ kind }: Input): boolean {
  return kind === "reset" || kind === "load" || kind === "load-program";
}

/** Whether an input changes memory or registers itself, and not by way of a port. */
export function changesState(input: Input): boolean {
  return input.kind === "poke" || input.kind === "registers" || resets(input);
}

/** Whether the ULA is holding /INT low. */
export function isInInterruptWindow({ board }: Machine): boolean {
  return board.tstate < board.model.interruptLength;
}

/** One function that calls them all. */
export function together(removers: readonly (() => void)[]): () => void {
  return (): void => {
    for (const remove of removers) remove();
  };
}
