import { JszxError } from "../../errors.ts";
import type { Machine } from "../../machine/index.ts";
import { frameTStates } from "../../ula/index.ts";
import { moveCursor } from "../rzx/cursor.ts";
import { timeOf } from "../time.ts";
import { type Past, stateOf } from "./past.ts";

/**
 * Runs the past again, on the machine itself. It sets out from a keyframe and applies the logged inputs, so that only
 * a few states need be kept.
 */
export class HistoryReplayer {
  /** The number of the first input that has not been applied. */
  nextInput: number = 0;
  readonly #machine: Machine;
  readonly #past: Past;

  constructor(machine: Machine, past: Past) {
    this.#machine = machine;
    this.#past = past;
  }

  /** Goes to the last keyframe that is no later than a time. */
  restoreKeyframe(time: number): void {
    const keyframe = this.#past.keyframeAt(time);
    this.#machine.restore(stateOf(keyframe));
    moveCursor(this.#machine, keyframe.cursor);
    this.nextInput = keyframe.nextInput;
  }

  /** Runs to the first boundary between instructions at or after a time. Inputs made just then are left undone. */
  runTo(time: number): void {
    const machine = this.#machine;
    const frameLength = frameTStates(machine.model);
    while (timeOf(machine) < time) {
      const due = this.#applyOne();
      if (due > timeOf(machine)) machine.run(Math.min(time, due) - machine.board.frame * frameLength);
    }
  }

  /** Applies the inputs that were made at the present moment. */
  catchUp(): void {
    while (this.#applyOne() <= timeOf(this.#machine));
  }

  /** Applies the next input if its time has come, and gives that time either way. */
  #applyOne(): number {
    const logged = this.#past.inputs[this.nextInput - this.#past.firstInput];
    if (!logged || logged.time > timeOf(this.#machine)) return logged?.time ?? Infinity;
    this.nextInput++;
    try {
      this.#machine.apply(logged.input);
    } catch (error) {
      // It was refused the first time too, and changed nothing.
      if (!(error instanceof JszxError)) throw error;
    }
    return logged.time;
  }
}
