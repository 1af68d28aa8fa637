import type { Tape, WritableFormat } from "../../index.ts";
import { checkOutputs } from "../files.ts";
import { tapeFormatOf } from "./format.ts";
import { type InputFlags, openInput } from "./input.ts";
import { reportFindings, saveTape } from "./output.ts";

export async function convert(input: string, output: string, flags: InputFlags): Promise<void> {
  const format: WritableFormat = tapeFormatOf(output);
  checkOutputs([output], [input]);
  const tape: Tape = await openInput(input, flags);
  reportFindings(tape);
  saveTape(output, tape, format);
}
