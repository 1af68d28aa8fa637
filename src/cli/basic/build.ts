import { extname } from "node:path";
import { buildListing, describeProblem, type ModelId, writeTape } from "../../index.ts";
import { readTapeImage } from "../../internal.ts";
import { checkOutputs, readInput, writeOutput } from "../files.ts";
import { tapeFormatOf } from "../tape/format.ts";
import { FELL_SHORT, note, raiseStatus, safe } from "../terminal.ts";

export interface BuildFlags {
  readonly output: string;
  readonly name?: string;
  readonly autostart?: number;
  readonly machine?: ModelId;
}

export async function build(paths: readonly string[], { output, ...options }: BuildFlags): Promise<void> {
  const format = extname(output) ? tapeFormatOf(output) : "tap";
  checkOutputs([output], paths);
  const sources = paths.map((path) => ({ name: path === "-" ? "stdin" : path, text: readInput(path) }));
  const { problems, tape } = await buildListing(sources, options);
  // Without a prefix, so that editors can jump to each place.
  for (const problem of problems) process.stderr.write(`${safe(describeProblem(problem))}\n`);
  if (tape) writeOutput(output, writeTape(readTapeImage(tape), format).bytes);
  else {
    const errors = problems.filter(({ severity }) => severity === "error").length;
    note(`${errors === 1 ? "1 error" : `${errors} errors`}, so ${output} was not written.`);
    raiseStatus(FELL_SHORT);
  }
}
