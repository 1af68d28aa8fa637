import { checkTapeArgument } from "../../arguments.ts";
import { joinBytes } from "../../bytes.ts";
import { type Block, fileBlocks, findingNotes, replaceFiles, type Tape } from "../../tape/index.ts";
import { type BasicFile, programFile } from "../file.ts";
import { endOf } from "./find-lines.ts";
import { basicFileOn, hasSoundHeader } from "./on-tape.ts";
import {
  describeGap,
  hasHole,
  hasLinesPastBreak,
  isWholeVariables,
  listOf,
  mayBeProtected,
  type Survey,
  surveyProgram,
} from "./survey.ts";

/** What was made of one program. */
export interface SalvagedFile {
  /** Its index in the tape's files. */
  readonly file: number;
  readonly name: string;
  /** The numbers of the lines that were kept. */
  readonly lines: readonly number[];
  /** Those of them that show signs of damage. A line with no sign of it may still be wrong. */
  readonly doubtful: readonly number[];
  /** Each stretch that is gone: the lines on either side of it, and those that are known to have been in it. */
  readonly missing: readonly { readonly after?: number; readonly before?: number; readonly lines: readonly number[] }[];
  /** All that, in sentences. */
  readonly account: string;
}

export interface Salvage {
  /** The same tape, with each program that could be salvaged in a form that loads. Its health is "repaired". */
  readonly tape: Tape;
  readonly salvaged: readonly SalvagedFile[];
}

const MOST_NAMED = 40;

type Made = Omit<SalvagedFile, "file" | "name"> & { readonly result: BasicFile };

function salvageLines(file: BasicFile, { parts, variables }: Survey): Made | undefined {
  const { header, data } = file;
  const lines = parts.filter((part) => "line" in part);
  const gaps = parts.filter((part) => "bytes" in part);
  if (lines.length === 0) return undefined;
  const numbers = lines.map(({ line }) => line.number);
  const doubtful = lines.filter(({ doubt }) => doubt).map(({ line }) => line.number);
  const missing = gaps.map(({ after, before, numbers }) => ({ after, before, lines: numbers }));
  const lost = gaps.map(describeGap);
  if (data.length < header.parameter2 && variables.length === 0) {
    lost.push(`${header.parameter2 - data.length} bytes that are not on the tape`);
    if (!gaps.some(({ before }) => before === undefined))
      missing.push({ after: numbers.at(-1), before: undefined, lines: [] });
  }
  const keepsVariables =
    variables.length === header.length - header.parameter2 &&
    isWholeVariables(variables) &&
    !hasHole(file, data.length - variables.length, data.length);
  if (!keepsVariables && header.length > header.parameter2) lost.push("its saved variables");

  const program = joinBytes(lines.map(({ line }) => data.subarray(line.offset, endOf(line))));
  const kept = { program, variables: keepsVariables ? variables : new Uint8Array() };
  const isLocated = (file.unheard?.length ?? 0) > 0 || data.length < header.length;
  const account = [
    `${numbers.length === 1 ? "1 line is" : `${numbers.length} lines are`} kept.`,
    lost.length > 0 ? `Missing: ${listOf(lost, MOST_NAMED)}.` : "None is known to be missing.",
    doubtful.length > 0 && `In doubt: line${doubtful.length > 1 ? "s" : ""} ${listOf(doubtful, MOST_NAMED)}.`,
    !isLocated &&
      file.health === "damaged" &&
      "Its checksum failed, so a line that looks sound may have a wrong character.",
  ];
  const result = programFile(kept, header.name, header.parameter1);
  return { result, lines: numbers, doubtful, missing, account: account.filter(Boolean).join(" ") };
}

async function salvageFile(tape: Tape, index: number): Promise<Made | undefined> {
  // A dump of memory holds more than its BASIC, and a salvage would lose the rest.
  const file = tape.files[index]!.type === "code" ? undefined : basicFileOn(tape, index);
  if (file?.header.type !== "program") return undefined;
  const survey = await surveyProgram(file);
  const isBroken = file.health === "damaged" || (hasLinesPastBreak(file, survey) && !mayBeProtected(file));
  if (hasSoundHeader(tape, tape.files[index]!)) return isBroken ? salvageLines(file, survey) : undefined;
  const lines = survey.parts.flatMap((part) => ("line" in part ? part.line.number : []));
  const made = isBroken
    ? salvageLines(file, survey)
    : { result: file, lines, doubtful: [], missing: [], account: "All its lines are kept." };
  return made && { ...made, account: `It has been given a new header. ${made.account}` };
}

/**
 * Makes a program that loads of each that is damaged or has lost its header. Only lines that are on the tape are
 * kept, byte for byte. The result is marked as a salvage, and a TZX or PZX of it records that.
 */
export async function salvageTape(tape: Tape): Promise<Salvage> {
  checkTapeArgument("salvageTape", tape);
  const salvaged: SalvagedFile[] = [];
  const replacements = new Map<number, Block[]>();
  for (const [index, { name }] of tape.files.entries()) {
    const made = await salvageFile(tape, index);
    if (!made) continue;
    const { result, ...report } = made;
    const [header, data] = fileBlocks(result.header, result.data);
    const notes = findingNotes({ severity: "repair", code: "salvage", text: `is a salvage. ${report.account}` });
    replacements.set(index, [header!, ...notes, data!]);
    salvaged.push({ file: index, name: name || result.header.name.trim(), ...report });
  }
  return { tape: replaceFiles(tape, replacements), salvaged };
}
