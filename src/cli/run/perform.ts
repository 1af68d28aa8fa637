import type { OptionValues } from "commander";
import { JszxError, type Spectrum, TimeoutError } from "../../index.ts";
import { keepMemorySmall } from "../engine.ts";
import { checkOutputs } from "../files.ts";
import { doEach, FELL_SHORT, note, print, printJson, raiseStatus, safe } from "../terminal.ts";
import type { FeatureRow } from "./flags.ts";
import { load, open } from "./open.ts";
import { type Feature, Run } from "./run.ts";

/** A step as the command line gave it. */
export interface GivenStep {
  readonly row: FeatureRow;
  readonly name: string;
  readonly value: unknown;
}

async function setUp(run: Run, rows: readonly FeatureRow[]): Promise<Map<FeatureRow, Feature>> {
  const features = new Map<FeatureRow, Feature>();
  for (const row of rows) {
    const names = row.load ? [] : row.options.map((option) => option.attributeName());
    Object.assign(run.settings, Object.fromEntries(names.map((name) => [name, run.flags[name]])));
    const feature = (await row.load?.()) ?? {};
    await feature.setUp?.(run);
    features.set(row, feature);
  }
  checkOutputs(run.outputs, [run.file]);
  if (run.flags.json && run.outputs.includes("-")) {
    throw new JszxError('--json and the output named "-" both need standard output. Give that output a file.');
  }
  return features;
}

function printResult({ machine }: Spectrum, run: Run, notes: readonly string[]): void {
  const screen = machine.screen.lines();
  if (run.flags.json) {
    const { frame, tstate, cpu } = machine.board.capture();
    const { interruptBlocked, afterLoadAir, ...registers } = cpu;
    printJson({ machine: machine.model.id, frames: frame, tstate, registers, screen, ...run.json, notes });
  } else if (!run.outputs.includes("-")) print([...screen, ...run.lines].map(safe).join("\n"));
}

/** The work of `jszx run`. After a time-out, the screen and every output still show where the machine had got to. */
export async function perform(
  file: string | undefined,
  flags: OptionValues,
  rows: readonly FeatureRow[],
  given: readonly GivenStep[],
): Promise<void> {
  const run = new Run(file, flags);
  const features = await setUp(run, rows);
  const spectrum = await open(run);
  try {
    for (const hook of run.beforeFirstFrame) await hook(spectrum);
    for (const { row, name, value } of given) {
      run.steps.push(await features.get(row)!.steps![name]!(value as never, spectrum, run));
    }
    await load(spectrum, run);
    for (const hook of run.beforeSteps) await hook(spectrum);
    keepMemorySmall();
    for (const step of run.steps) await step();
    if (given.length === 0) await run.defaultStep(spectrum);
  } catch (error) {
    if (!(error instanceof TimeoutError)) throw error;
    // A failed call lists its last instructions on further lines.
    run.shortfalls.push(...error.message.split("\n"));
  } finally {
    for (const text of spectrum.notes) note(text);
  }
  await doEach(run.atEnd.map((hook) => () => hook(spectrum)));
  const notes = [...run.notes, ...run.shortfalls];
  printResult(spectrum, run, [...spectrum.notes, ...notes]);
  for (const text of notes) note(text);
  if (run.shortfalls.length > 0) raiseStatus(FELL_SHORT);
}
