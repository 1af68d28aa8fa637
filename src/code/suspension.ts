import type { Machine } from "../machine/index.ts";
import { type CpuState, copyCpuState } from "../z80/index.ts";

/**
 * Keeps the registers of the program that calls have interrupted. The registers stay as a routine left them, to be
 * looked at, and are given back when the machine next runs for any other reason.
 */
export class Suspension {
  /** The program's registers. */
  readonly program: CpuState;
  /** SP, if the user has set it: the arguments of a call may be there. */
  userStack: number | undefined;
  isCalling: boolean = false;
  /** What the user has set since the last call. It is theirs, and is not undone. */
  #changes: Partial<CpuState> = {};
  #frame: number;
  #tstate: number;
  readonly #machine: Machine;

  constructor(machine: Machine, onEnd: () => void) {
    const { board } = machine;
    this.#machine = machine;
    this.program = copyCpuState(board.cpu);
    this.#frame = board.frame;
    this.#tstate = board.tstate;
    const end = (): void => {
      for (const remove of removers) remove();
      onEnd();
    };
    const removers = [
      machine.on("restore", end),
      machine.on("input", (input) => {
        if (this.isCalling || input.kind !== "registers") return;
        Object.assign(this.#changes, input.values);
        this.userStack = input.values.sp ?? this.userStack;
      }),
      machine.intercept((run, until) => {
        if (this.isCalling) return run(until);
        end();
        // At any other time, the past is being run again.
        if (board.frame === this.#frame && board.tstate === this.#tstate) {
          machine.apply({ kind: "registers", values: { ...this.program, ...this.#changes } });
        }
        return run(until);
      }),
    ];
  }

  callEnded(): void {
    const { board } = this.#machine;
    this.isCalling = false;
    this.#changes = {};
    this.#frame = board.frame;
    this.#tstate = board.tstate;
  }
}
