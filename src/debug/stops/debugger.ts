import { checkType } from "../../arguments.ts";
import type { Machine } from "../../machine/index.ts";
import { checkMachine, isRerunning, resets, timeOf, together } from "../time.ts";
import { type Breakpoint, describeBreakpoint, watchFor } from "./breakpoints.ts";
import { type StepKind, watchStep } from "./steps.ts";

/** Every ROM has tested and cleared its memory well before this. */
const LONGEST_MEMORY_TEST = 250;

/** Keeps breakpoints on a machine that somebody else is running, and pauses it at them. With none it costs nothing. */
export class Debugger {
  readonly #machine: Machine;
  readonly #onStop: (cause: Breakpoint | StepKind) => void;
  /** By description, which is the same for equal ones. */
  readonly #set: Map<string, { breakpoint: Breakpoint; remove(): void }> = new Map();
  readonly #stopListening: () => void;
  #endStep: (() => void) | undefined;
  /** The user has been shown this moment, so going on from it must not stop at it again. */
  #shown: number | undefined;
  /** The frame in which the machine was last switched on. */
  #switchedOnAt: number = 0;

  /** `onStop` is called from within the run that it ends. */
  constructor(machine: Machine, onStop: (cause: Breakpoint | StepKind) => void) {
    this.#machine = checkMachine("Debugger", machine);
    this.#onStop = checkType("The second argument of Debugger", onStop, "function");
    this.#stopListening = together([
      machine.on("restore", () => {
        this.cancelStep();
        this.#shown = timeOf(machine);
      }),
      machine.on("input", (input) => {
        if (resets(input)) this.#switchedOnAt = machine.board.frame;
      }),
    ]);
  }

  get breakpoints(): Breakpoint[] {
    return [...this.#set.values()].map(({ breakpoint }) => breakpoint);
  }

  /** Throws a JszxError for an address, port or line that cannot exist. */
  add(breakpoint: Breakpoint): void {
    const remove = watchFor(this.#machine, breakpoint, () => {
      if (breakpoint.kind === "write" && this.#isTestingMemory()) return;
      const isBefore = breakpoint.kind !== "write" && !("port" in breakpoint);
      if (!isBefore || timeOf(this.#machine) !== this.#shown) this.#stop(breakpoint);
    });
    this.remove(breakpoint);
    this.#set.set(describeBreakpoint(breakpoint), { breakpoint, remove });
  }

  /** False if there was no such breakpoint. */
  remove(breakpoint: Breakpoint): boolean {
    const key = describeBreakpoint(breakpoint);
    this.#set.get(key)?.remove();
    return this.#set.delete(key);
  }

  /** Has the machine pause after one step, when it is next run. A breakpoint on the way ends the step. */
  beginStep(kind: StepKind): void {
    this.cancelStep();
    this.#shown = timeOf(this.#machine);
    this.#endStep = watchStep(this.#machine, kind, () => this.#stop(kind));
  }

  cancelStep(): void {
    this.#endStep?.();
    this.#endStep = undefined;
  }

  dispose(): void {
    this.cancelStep();
    this.#stopListening();
    for (const breakpoint of this.breakpoints) this.remove(breakpoint);
  }

  /** A ROM writes to every byte as it starts. It sets IY, which is 0 until then, only afterwards. */
  #isTestingMemory(): boolean {
    const { board } = this.#machine;
    const { pc, iy, iff1 } = board.cpu;
    return (
      iy === 0 && !iff1 && board.pagedRom(pc) !== undefined && board.frame - this.#switchedOnAt < LONGEST_MEMORY_TEST
    );
  }

  #stop(cause: Breakpoint | StepKind): void {
    if (isRerunning(this.#machine)) return;
    this.cancelStep();
    this.#shown = timeOf(this.#machine);
    this.#machine.pause();
    this.#onStop(cause);
  }
}
