import type { Machine } from "../machine/index.ts";
import { onStatement } from "./stops/locations.ts";
import { checkMachine, isRerunning, timeOf, together } from "./time.ts";

/** Adds up the time that each line of a BASIC program takes, from the start of each statement to that of the next. */
export class HeatMap {
  readonly #machine: Machine;
  readonly #tstates: Map<number, number> = new Map();
  readonly #detach: () => void;
  #line: number | undefined;
  #since: number = 0;

  constructor(machine: Machine) {
    this.#machine = checkMachine("HeatMap", machine);
    this.#detach = together([
      onStatement(machine, (line) => isRerunning(machine) || this.#turnTo(line < 0 ? undefined : line)),
      machine.on("report", () => this.#turnTo(undefined)),
      machine.on("restore", () => {
        this.#line = undefined;
      }),
    ]);
  }

  /** By line number: its part of the whole time, from 0 to 1. */
  shares(): Map<number, number> {
    this.#turnTo(this.#line);
    const total = [...this.#tstates.values()].reduce((sum, tstates) => sum + tstates, 0);
    return new Map([...this.#tstates].map(([line, tstates]) => [line, tstates / (total || 1)]));
  }

  dispose(): void {
    this.#detach();
  }

  #turnTo(next: number | undefined): void {
    const now = timeOf(this.#machine);
    const line = this.#line;
    if (line !== undefined) this.#tstates.set(line, (this.#tstates.get(line) ?? 0) + now - this.#since);
    this.#line = next;
    this.#since = now;
  }
}
