import { extname } from "node:path";
import {
  buildListing,
  describeProblem,
  JszxError,
  type ModelId,
  readTape,
  type WritableFormat,
  writeTape,
} from "../../index.ts";
import { checkOutputs, readInput, writeOutput } from "../files.ts";
import { note, safe } from "../terminal.ts";

export interface BuildFlags {
  readonly output: string;
  readonly name?: string;
  readonly autostart?: number;
  readonly machine?: ModelId;
}

const FORMATS: readonly WritableFormat[] = ["tap", "tzx", "pzx", "wav"];

export async function build(paths: readonly string[], { output, ...options }: BuildFlags): Promise<void> {
  const extension = extname(output).slice(1).toLowerCase() || "tap";
  const format = FORMATS.find((each) => each === extension);
  if (!format) throw new JszxError(`Cannot tell what to write to ${output}. End its name in .tap, .tzx, .pzx or .wav.`);
  checkOutputs([output], paths);
  const sources = paths.map((path) => ({ name: path === "-" ? "stdin" : path, text: readInput(path) }));
  const { problems, tape } = await buildListing(sources, options);
  // Without a prefix, so that editors can jump to each place.
  for (const problem of problems) process.stderr.write(`${safe(describeProblem(problem))}\n`);
  if (tape) writeOutput(output, writeTape(readTape(tape), format).bytes);
  else {
    const errors = problems.filter(({ severity }) => severity === "error").length;
    note(`${errors === 1 ? "1 error" : `${errors} errors`}, so ${output} was not written.`);
    process.exitCode = 1;
  }
}
