import { badArgument } from "../../arguments.ts";
import { readLines } from "../../basic-rom/index.ts";
import type { Machine } from "../../machine/index.ts";
import { Spectrum, type StepOptions, TimeoutError } from "../../spectrum/index.ts";
import { type Breakpoint, describeBreakpoint, watchFor } from "./breakpoints.ts";
import { type StepKind, watchStep } from "./steps.ts";

function whyNot(machine: Machine, line: number): string {
  const program = machine.program()?.program;
  const exists = program && readLines(program).lines.some(({ number }) => number === line);
  return exists ? "" : ` The program in memory has no line ${line}.`;
}

/** Runs to a breakpoint, or makes one step. Throws a TimeoutError if that does not come. */
export async function runUntil(spectrum: Spectrum, goal: Breakpoint | StepKind, options?: StepOptions): Promise<void> {
  if (!(spectrum instanceof Spectrum)) throw badArgument("The first argument of runUntil", "a Spectrum", spectrum);
  const { machine } = spectrum;
  let isReached = false;
  const hit = (): void => {
    isReached = true;
    machine.pause();
  };
  const isStep = typeof goal === "string";
  const line = !isStep && goal?.kind === "line" ? goal.line : undefined;
  /** BASIC is back at its prompt, and nothing is going to start it again. */
  const isHopeless = (): boolean => line !== undefined && machine.report !== undefined && machine.typist.idle;
  const remove = isStep ? watchStep(machine, goal, hit) : watchFor(machine, goal, hit);
  try {
    await spectrum.waitFor(
      () => isReached || isHopeless(),
      isStep ? "the step to end" : describeBreakpoint(goal),
      options,
    );
    if (isReached) return;
    throw new TimeoutError(`BASIC stopped with "${machine.report?.text}" before line ${line}.`, spectrum);
  } catch (error) {
    if (error instanceof TimeoutError && line !== undefined) error.message += whyNot(machine, line);
    throw error;
  } finally {
    remove();
  }
}
