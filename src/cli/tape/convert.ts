import type { Tape, WritableFormat } from "../../index.ts";
import { checkOutputs } from "../files.ts";
import { tapeFormatOf } from "./format.ts";
import { saveTape } from "./output.ts";
import { openAndReport, type RescueFlags } from "./report.ts";

export async function convert(input: string, output: string, flags: RescueFlags): Promise<void> {
  const format: WritableFormat = tapeFormatOf(output);
  checkOutputs([output], [input]);
  const tape: Tape = await openAndReport(input, flags);
  saveTape(output, tape, format);
}
