import { frameRate, type Spectrum } from "../../index.ts";
import { checkInput } from "../../internal.ts";
import type { Feature, Run, Step } from "../run/run.ts";

/** Longer than a disk's motor takes to start. */
const QUIET_SECONDS = 5;

/** `\n` is ENTER, and `\\n` is a backslash and an n. */
function withEnters(text: string): string {
  return text.replace(/\\?\\n/g, (match) => (match === "\\n" ? "\n" : "\\n"));
}

/** COPY and SAVE take longer than the answer to a key is waited for, and what they write is wanted whole. */
async function finishWriting(spectrum: Spectrum, run: Run): Promise<void> {
  const { machine, timeout } = spectrum;
  const { board, typist } = machine;
  const secondsSince = (frame: number): number => (board.frame - frame) / frameRate(machine.model);
  const start = board.frame;
  let lastUsed = start;
  const stop = machine.on("device", () => {
    lastUsed = board.frame;
  });
  const isDone = (): boolean =>
    machine.report !== undefined || typist.atEditor || secondsSince(lastUsed) >= QUIET_SECONDS;
  await spectrum.waitFor(() => isDone() || secondsSince(start) >= timeout, { timeout: Infinity }).finally(stop);
  if (!isDone() && lastUsed > start) run.notes.push("The printer or the disk was still in use at the time-out.");
}

/** Only the last step waits for the program to answer a key. Any other is followed by a step that can watch for that. */
function keyStep(method: "type" | "press", value: string, spectrum: Spectrum, run: Run): Step {
  checkInput(method === "type" ? { kind: method, text: value } : { kind: method, chord: value });
  const step: Step = async () => {
    const isLast = step === run.steps.at(-1);
    await spectrum[method](value, { settle: isLast });
    if (isLast && (run.flags.printer || run.flags.saveDisk)) await finishWriting(spectrum, run);
  };
  return step;
}

export const steps: Feature["steps"] = {
  type: (text: string, spectrum, run) => keyStep("type", withEnters(text), spectrum, run),
  press: (chord: string, spectrum, run) => keyStep("press", chord, spectrum, run),
  wait: (text: string, spectrum) => () => spectrum.waitForText(text),
  frames: (count: number, spectrum) => () => spectrum.runFrames(count),
};
