import type { Spectrum } from "../../index.ts";
import { checkInput } from "../../internal.ts";
import type { Feature, Run, Step } from "../run/run.ts";

/** `\n` is ENTER, and `\\n` is a backslash and an n. */
function withEnters(text: string): string {
  return text.replace(/\\?\\n/g, (match) => (match === "\\n" ? "\n" : "\\n"));
}

/** Only the last step waits for the program to answer a key. Any other is followed by a step that can watch for that. */
function keyStep(method: "type" | "press", value: string, spectrum: Spectrum, run: Run): Step {
  checkInput(method === "type" ? { kind: method, text: value } : { kind: method, chord: value });
  const step: Step = () => spectrum[method](value, { settle: step === run.steps.at(-1) });
  return step;
}

export const steps: Feature["steps"] = {
  type: (text: string, spectrum, run) => keyStep("type", withEnters(text), spectrum, run),
  press: (chord: string, spectrum, run) => keyStep("press", chord, spectrum, run),
  wait: (text: string, spectrum) => () => spectrum.waitForText(text),
  frames: (count: number, spectrum) => () => spectrum.runFrames(count),
};
