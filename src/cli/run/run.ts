import type { OptionValues } from "commander";
import type { OpenOptions, Spectrum } from "../../index.ts";
import { type Output, openOutput, writeOutput } from "../files.ts";

export type Step = () => Promise<void> | void;

/** Makes a step from its flag's value. It is called before the first frame, and throws if the value is bad. */
export type StepMaker = (value: never, spectrum: Spectrum, run: Run) => Step | Promise<Step>;

/** What a file in ../features exports. */
export interface Feature {
  /** Called before the input is opened. It throws for a bad flag. */
  setUp?(run: Run): void | Promise<void>;
  /** By the flag's name, in camel case. */
  readonly steps?: Readonly<Record<string, StepMaker>>;
}

export type Hook = (spectrum: Spectrum) => unknown;
type Data = Uint8Array | string | undefined;

/** One `jszx run`, as its features see it and add to it. */
export class Run {
  /** What `Spectrum.open` will be given. */
  readonly settings: OpenOptions = {};
  /** The files that will be written. They are checked before the input is opened. */
  readonly outputs: string[] = [];
  /** Called when the machine has been built, and has not yet run. */
  readonly beforeFirstFrame: Hook[] = [];
  /** Called when the program has loaded. */
  readonly beforeSteps: Hook[] = [];
  /** Called after the last step, or a time-out. One that throws does not stop the others. */
  readonly atEnd: Hook[] = [];
  /** Lines to print after the screen, and fields to add to `--json`. They are read after `atEnd`. */
  readonly lines: string[] = [];
  readonly json: { calls: { address: number; tstates: number }[]; [field: string]: unknown } = { calls: [] };
  /** For standard error and `--json`, after the machine's own. Any shortfall makes the exit status 1. */
  readonly notes: string[] = [];
  readonly shortfalls: string[] = [];
  readonly steps: Step[] = [];
  /** What to do when no step was given. */
  defaultStep: Hook = (spectrum) => spectrum.settle();

  constructor(
    readonly file: string | undefined,
    readonly flags: OptionValues,
  ) {}

  /** Writes a file at the end, if it was asked for and `make` gives something. */
  output(path: string | undefined, make: (spectrum: Spectrum) => Data | Promise<Data>): void {
    if (path === undefined) return;
    this.outputs.push(path);
    this.atEnd.push(async (spectrum) => {
      const data = await make(spectrum);
      if (data !== undefined) writeOutput(path, data);
    });
  }

  /** Writes a file as the machine runs, from the moment `from`. `start` gives the function that finishes it. */
  stream(
    path: string | undefined,
    start: (spectrum: Spectrum, output: Output) => () => void,
    from: "beforeFirstFrame" | "beforeSteps" = "beforeSteps",
  ): void {
    if (path === undefined) return;
    this.outputs.push(path);
    this[from].push((spectrum) => {
      const output = openOutput(path);
      const finish = start(spectrum, output);
      this.atEnd.push(() => {
        finish();
        output.commit();
      });
    });
  }
}
