import type { OptionValues } from "commander";
import { JszxError, type Replay, type Spectrum } from "../index.ts";
import { openOutput, readInput, readRoms, writeOutput } from "./files.ts";
import { wholeNumber } from "./options.ts";
import type { RunAttachment, RunExtension, Step } from "./run-extension.ts";
import { note } from "./terminal.ts";

type Debug = typeof import("./debug-tools.ts");

const RZX_SIGNATURE = "RZX!";
const LAST_LINE = 16_383;

/** A run that uses none of this never loads it. */
const load = (): Promise<Debug> => import("./debug-tools.ts");

/** The replay that each opened RZX file is being played by. */
const replays = new WeakMap<Spectrum, Replay>();

function playToEnd(spectrum: Spectrum, replay: Replay): Promise<void> {
  // A recording has an end of its own, however long it is.
  spectrum.timeout = Infinity;
  return spectrum.waitFor(() => replay.ended);
}

/** A replay that goes out of step ends the run as a time-out does: the screen and the traces show where. */
async function fallShortIfOutOfStep({ machine }: Spectrum): Promise<void> {
  const { TimeoutError } = await load();
  machine.intercept((run, until) => {
    try {
      return run(until);
    } catch (error) {
      throw error instanceof JszxError ? new TimeoutError(error.message) : error;
    }
  });
}

/** Starts each output that was asked for, and gives the functions that finish them. */
function startOutputs(debug: Debug, { machine }: Spectrum, options: OptionValues): (() => void)[] {
  const streamed = (path: string | undefined, start: (write: (data: string | Uint8Array) => void) => () => void) => {
    if (path === undefined) return [];
    const output = openOutput(path);
    return [start((data) => output.write(data)), (): void => output.commit()];
  };
  const recorder = options.record === undefined ? undefined : new debug.RzxRecorder(machine);
  return [
    ...(recorder ? [(): void => writeOutput(options.record, recorder.finish())] : []),
    ...streamed(options.trace, (write) => debug.traceInstructions(machine, write)),
    ...streamed(options.traceBasic, (write) => debug.traceBasic(machine, write)),
    ...streamed(options.gif, (write) => {
      const gif = new debug.GifRecorder(machine, write);
      return (): void => gif.finish();
    }),
  ];
}

/** What `jszx run` has for looking inside a program: breakpoints, POKEs, traces and recordings. */
export function debugExtension(): RunExtension {
  /** Each reads a step's value, and so finds a bad one, before the first step runs. */
  const preparations: ((debug: Debug, spectrum: Spectrum) => void)[] = [];
  const prepared = (prepare: (debug: Debug, spectrum: Spectrum) => Step): Step => {
    let step: Step;
    preparations.push((debug, spectrum) => {
      step = prepare(debug, spectrum);
    });
    return (spectrum) => step(spectrum);
  };
  const outputs = (options: OptionValues): (string | undefined)[] => [
    options.trace,
    options.traceBasic,
    options.record,
    options.gif,
  ];

  return {
    declare(command, addStep): void {
      addStep(
        "--until-pc <address>",
        "run until the CPU is at an address: 32768, 0x8000 or a name such as CLS",
        (text) =>
          prepared(({ Names, runUntil }, { machine }) => {
            const place = new Names(machine.model.id).parse(text);
            return (spectrum) => runUntil(spectrum, { kind: "address", ...place });
          }),
      );
      addStep("--until-line <n>", "run until a BASIC line is about to begin", (text) => {
        const line = wholeNumber(0, LAST_LINE)(text);
        return prepared(
          ({ runUntil }) =>
            (spectrum) =>
              runUntil(spectrum, { kind: "line", line }),
        );
      });
      addStep("--poke <address=value>", "change a byte of memory", (text) =>
        prepared(({ applyPokes, parsePokes }) => {
          const pokes = parsePokes(text);
          return ({ machine }) => applyPokes(machine, pokes);
        }),
      );
      addStep("--pok <file>", "apply every trainer of a POK file", (path) =>
        prepared(({ applyPokes, readPok }) => {
          const trainers = readPok(readInput(path));
          return ({ machine }) => {
            for (const { name, pokes } of trainers) {
              const open = pokes.find(({ value }) => value === undefined);
              if (open) note(`"${name}" was left out, since it needs a value. Use --poke ${open.address}=VALUE.`);
              else applyPokes(machine, pokes);
            }
          };
        }),
      );
      command
        .option("--trace <file>", "each instruction of the steps: frame, T-state, address, disassembly, registers")
        .option("--trace-basic <file>", "each BASIC statement of the steps: frame, T-state, line and text")
        .option("--record <file>", "the steps as an RZX recording, which jszx run and the page can replay")
        .option("--gif <file>", "the steps as an animated GIF");
    },

    outputs,

    async open(bytes, options): Promise<Spectrum | undefined> {
      if (String.fromCharCode(...bytes.subarray(0, RZX_SIGNATURE.length)) !== RZX_SIGNATURE) return undefined;
      const replay = new (await load()).Replay(bytes);
      const roms = readRoms(options.rom);
      const spectrum = await replay.open({ roms, translate: options.translate });
      const { id, name } = spectrum.machine.model;
      if (options.machine && options.machine !== id) throw new JszxError(`This recording plays only on the ${name}.`);
      spectrum.timeout = options.timeout;
      await fallShortIfOutOfStep(spectrum);
      replays.set(spectrum, replay);
      return spectrum;
    },

    async start(spectrum, options): Promise<RunAttachment | undefined> {
      const replay = replays.get(spectrum);
      if (!replay && preparations.length === 0 && outputs(options).every((path) => path === undefined))
        return undefined;
      const debug = await load();
      for (const prepare of preparations) prepare(debug, spectrum);
      const finishers = startOutputs(debug, spectrum, options);
      return {
        idle: replay && ((): Promise<void> => playToEnd(spectrum, replay)),
        finish(): void {
          for (const finish of finishers) finish();
        },
      };
    },
  };
}
