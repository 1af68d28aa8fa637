import { existsSync } from "node:fs";
import { parse } from "node:path";
import { JszxError, joinTapes, type Tape, type WritableFormat } from "../../index.ts";
import { aboutFile, type Contents, codeTape, readAnyFile, tapeIn } from "../../internal.ts";
import { checkOutputs, readInput } from "../files.ts";
import { wholeNumber } from "../options.ts";
import { expandPaths, osPath } from "../paths.ts";
import { FELL_SHORT, raiseStatus } from "../terminal.ts";
import { tapeFormatOf } from "./format.ts";
import { type InputFlags, readWithTakes } from "./input.ts";
import { isDamaged, saveTape } from "./output.ts";
import { reportFindings } from "./report.ts";

export interface JoinFlags extends InputFlags {
  readonly output: string;
}

function addressIn(argument: string, text: string): number {
  try {
    return wholeNumber(0, 0xffff)(text);
  } catch {
    throw new JszxError(`${argument}: the address after @ must be a whole number from 0 to 65535.`);
  }
}

async function tapesOf(argument: string, flags: InputFlags): Promise<Tape[]> {
  const [, pattern, address] = (!existsSync(osPath(argument)) && /^(.+)@([^@/\\]*)$/s.exec(argument)) || [];
  if (pattern === undefined) {
    const contents: Contents = await readWithTakes(argument, flags, readAnyFile).catch((error: JszxError) => {
      if (error.code === "unknown-format") error.message += ` Plain bytes need an address: ${argument}@32768.`;
      throw error;
    });
    return [await aboutFile(argument, () => tapeIn(contents, parse(contents.name ?? argument).name))];
  }
  const start: number = addressIn(argument, address!);
  const tapeOf = (path: string): Promise<Tape> => {
    const bytes: Uint8Array = readInput(path);
    return aboutFile(path, () => codeTape(path === "-" ? "code" : parse(path).name, bytes, start));
  };
  return Promise.all((await expandPaths([pattern])).map(tapeOf));
}

export async function join(inputs: readonly string[], flags: JoinFlags): Promise<void> {
  const format: WritableFormat = tapeFormatOf(flags.output);
  checkOutputs([flags.output], []);
  const tapes: Tape[] = [];
  for (const input of inputs) {
    for (const tape of await tapesOf(input, flags)) {
      reportFindings(tape, `${input}: `);
      tapes.push(tape);
    }
  }
  saveTape(flags.output, joinTapes(tapes), format);
  if (tapes.some(isDamaged)) raiseStatus(FELL_SHORT);
}
