import type { Input, Machine } from "../../src/index.ts";
import { sameBytes } from "../../src/internal.ts";

/**
 * - `typed`: lines were entered or deleted at the prompt.
 * - `loaded`: it came from a tape, or from the editor.
 * - `restored`: time was turned back.
 * - `replaced`: there is another machine, or this one was reset or given NEW.
 */
export type ProgramCause = "typed" | "loaded" | "restored" | "replaced";

export interface ProgramChange {
  /** The lines of BASIC that are in memory now. */
  readonly program: Uint8Array;
  readonly cause: ProgramCause;
  /** It is the first that has been seen in this machine. */
  readonly isFirst: boolean;
}

const KEYS: readonly Input["kind"][] = ["key-down", "type", "press"];

/** Notices when a machine's BASIC program changes, and knows why from the machine's events. */
export class ProgramWatcher {
  /** The program at the last look. */
  program: Uint8Array | undefined;
  readonly #onChange: (change: ProgramChange) => void;
  #machine: Machine | undefined;
  /** What the next change will be put down to. */
  #cause: ProgramCause = "replaced";

  constructor(onChange: (change: ProgramChange) => void) {
    this.#onChange = onChange;
  }

  /** Turns to another machine. Gives the functions that stop listening to it. */
  follow(machine: Machine): (() => void)[] {
    this.#machine = machine;
    this.program = undefined;
    this.#cause = "replaced";
    let restoreMeans: ProgramCause = "restored";
    // A MERGE goes on changing the program after its last block, so a load is over only at a report or a key.
    const endLoad = (): void => {
      if (this.look()) this.#cause = "typed";
    };
    return [
      machine.on("input", ({ kind }) => {
        if (KEYS.includes(kind)) endLoad();
        else if (kind === "reset") restoreMeans = "replaced";
        else if (kind === "load" || kind === "load-program") restoreMeans = "loaded";
      }),
      machine.on("restore", () => {
        this.#cause = restoreMeans;
        restoreMeans = "restored";
      }),
      machine.on("bypass", () => {
        this.#cause = "loaded";
      }),
      machine.on("report", endLoad),
    ];
  }

  /** Announces the program if it has changed. False while memory holds no whole program to look at. */
  look(): boolean {
    const machine = this.#machine!;
    if (machine.starting || (machine.deck.playing && machine.deck.listening)) {
      this.#cause = "loaded";
      return false;
    }
    const program = machine.program()?.program;
    if (!program) return false;
    const [before, cause] = [this.program, this.#cause];
    if (cause !== "loaded") this.#cause = "typed";
    if (before && sameBytes(program, before)) return true;
    this.program = program;
    const isNew = cause !== "restored" && program.length === 0;
    this.#onChange({ program, cause: isNew ? "replaced" : cause, isFirst: !before });
    return true;
  }
}
