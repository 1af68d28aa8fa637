import type { Machine } from "../machine/index.ts";
import { frameTStates } from "../ula/index.ts";
import { isInInterruptWindow, isRerunning, timeOf } from "./time.ts";

export interface Observer {
  /** The CPU is about to do something, though it may yet stop at a trap first. */
  before(): void;
  /** It has run one instruction, acknowledged an interrupt, or waited after a HALT. */
  after(what: "instruction" | "interrupt" | "wait", tstates: number): void;
}

/** Runs the machine one instruction at a time, whoever is running it. Gives the function that ends that. */
export function eachInstruction(machine: Machine, observer: Observer): () => void {
  const { board } = machine;
  return machine.intercept((run, until = frameTStates(board.model)) => {
    if (isRerunning(machine)) return run(until);
    for (;;) {
      const { halted } = board.cpu;
      const { fetches } = board;
      const time = timeOf(machine);
      observer.before();
      const end = run(halted && !isInInterruptWindow(machine) ? until : Math.min(until, board.tstate + 1));
      const tstates = timeOf(machine) - time;
      // Time passes without a fetch only while an interrupt is acknowledged, or a replay ends a frame early.
      if (board.fetches !== fetches) observer.after(halted ? "wait" : "instruction", tstates);
      else if (tstates > 0 && end !== "frame") observer.after("interrupt", tstates);
      if (end !== "limit" || board.tstate >= until || tstates === 0) return end;
    }
  });
}
