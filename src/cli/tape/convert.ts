import { extname } from "node:path";
import { diagnose, type Finding, JszxError, type Tape, writeTape } from "../../index.ts";
import { checkOutputs, writeOutput } from "../files.ts";
import { note } from "../terminal.ts";
import { tapeFormatOf } from "./format.ts";
import { type InputFlags, openInput } from "./input.ts";

export async function convert(input: string, output: string, flags: InputFlags): Promise<void> {
  const format = tapeFormatOf(output, extname(output).slice(1));
  checkOutputs([output], [input]);
  const tape: Tape = await openInput(input, flags);
  const findings: Finding[] = diagnose(tape);
  for (const { message } of findings) note(message);
  if (tape.blocks.length === 0) throw new JszxError(`${input} holds no tape signal, so nothing was written.`);
  const { bytes, losses } = writeTape(tape, format);
  if (bytes.length === 0) {
    throw new JszxError(`${input} holds no bytes that a TAP could keep, so nothing was written. Try .tzx.`);
  }
  writeOutput(output, bytes);
  for (const loss of losses) note(loss);
  if (findings.some(({ code }) => code === "repair-offered")) note("Add --repair to apply the repairs on offer.");
  if (findings.some(({ severity }) => severity === "error")) process.exitCode = 1;
}
