import type { Command, OptionValues } from "commander";
import type { Spectrum } from "../index.ts";

export type Step = (spectrum: Spectrum) => Promise<void> | void;

/** Declares a step that may repeat, and runs in its place among the others. `parse` throws on a bad value. */
export type AddStep = (flags: string, description: string, parse: (value: string) => Step) => void;

export interface RunAttachment {
  /** What to do when no step was given. */
  idle?: Step;
  /** Runs after the last step, and after a time-out. */
  finish?(): Promise<void> | void;
}

/** A way for another part of the command line to add to `jszx run`. */
export interface RunExtension {
  declare(command: Command, addStep: AddStep): void;
  /** The files that it will write, to be checked before the run. */
  outputs?(options: OptionValues): (string | undefined)[];
  /** Opens FILE, if it is of a kind that only this extension knows. */
  open?(bytes: Uint8Array, options: OptionValues): Promise<Spectrum | undefined>;
  /** Called once the machine is open, before the first step. */
  start?(spectrum: Spectrum, options: OptionValues): Promise<RunAttachment | undefined>;
}
