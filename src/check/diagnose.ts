import { checkTapeArgument } from "../arguments.ts";
import { basicFileOn } from "../basic/index.ts";
import { type ProgramLine, readLines } from "../basic-rom/index.ts";
import type { Finding, Tape, TapeFile } from "../tape/index.ts";
import { findTitles, type Title } from "./titles.ts";

const SCREEN_ADDRESS: number = 16_384;
const BITMAP_LENGTH: number = 6144;
const SCREEN_LENGTH: number = 6912;

function range(lines: readonly ProgramLine[]): string {
  const [first, last] = [lines[0]?.number, lines.at(-1)?.number];
  if (first === undefined) return "no line is whole";
  return lines.length === 1 ? `line ${first} is whole` : `lines ${first} to ${last} are whole`;
}

function programLength(file: TapeFile): number {
  return Math.min(file.length, file.header?.parameter2 ?? file.length);
}

/** What can still be trusted of a file whose first `good` bytes are sound. */
function whatIsLeft(file: TapeFile, good: number): string | undefined {
  if (good >= file.length) return "all its bytes are there, but LOAD stops with R Tape loading error";
  if (file.type === "program") {
    const { lines } = readLines(file.data.subarray(0, Math.min(good, programLength(file))));
    const whole: string = range(lines.filter((line) => !line.overruns));
    return good >= programLength(file) ? `${whole}, and only saved variables are lost` : whole;
  }
  if (file.address === undefined || good <= 0) return undefined;
  if (file.address !== SCREEN_ADDRESS || file.length !== SCREEN_LENGTH) {
    return `addresses ${file.address} to ${file.address + good - 1} are whole`;
  }
  if (good >= BITMAP_LENGTH) return "the picture is whole, but not its colours";
  return `${Math.floor((100 * good) / BITMAP_LENGTH)}% of the picture is whole, without its colours`;
}

/** A checksum does not say where the damage is, but a program's lines have a structure that damage can break. */
function suspectLine(file: TapeFile): string | undefined {
  const { lines, end } = readLines(file.data.subarray(0, programLength(file)));
  const broken: number = lines.findIndex(
    (line, i) => line.overruns || !line.terminated || line.number < (lines[i - 1]?.number ?? 0),
  );
  const last: ProgramLine | undefined = broken < 0 ? lines.at(-1) : lines[broken - 1];
  if (broken < 0 && end >= programLength(file)) return undefined;
  const where: string = last ? `after line ${last.number}` : "from the first";
  return `its lines stop making sense ${where}, and LOAD stops with R Tape loading error`;
}

function betterConsequence(tape: Tape, finding: Finding): string | undefined {
  const file: TapeFile | undefined = tape.files[finding.file ?? -1];
  // Without a header, nothing says how long the file should be.
  if (!file?.header || tape.records[file.dataRecord ?? -1]?.block !== finding.block) return undefined;
  // Everything before the first dropout was heard clearly. The flag is not a part of the file.
  const heard: number | undefined = finding.code === "dropout" ? (finding.unheard?.[0]?.[0] ?? 0) - 1 : undefined;
  if (heard !== undefined && heard <= 0) return undefined;
  if (heard !== undefined || finding.code === "cut-off" || finding.code === "length") {
    return whatIsLeft(file, Math.min(heard ?? file.length, file.data.length));
  }
  return finding.code === "checksum" && file.type === "program" ? suspectLine(file) : undefined;
}

/** A block that no program would load, and that is BASIC, was a program until its header was lost. */
function lostHeaders(tape: Tape): Finding[] {
  if (tape.files.every(({ header }) => header)) return [];
  const isLoaded = ({ files }: Title): boolean => tape.files[files[0]!]!.type === "program";
  const strays: number[] = findTitles(tape).flatMap((title) => (isLoaded(title) ? [] : title.files));
  return strays
    .filter((file) => !tape.files[file]!.header && basicFileOn(tape, file))
    .map((file) => ({
      severity: "warning",
      code: "no-header",
      block: tape.files[file]!.block,
      file,
      message: `File ${file + 1} is a BASIC program that has lost its header, so LOAD passes over it. "basic list" shows it, and "tape convert --salvage" gives it a header.`,
    }));
}

/** A tape's findings, with what each means for the program, screen or code that it touches. */
export function diagnose(tape: Tape): Finding[] {
  checkTapeArgument("diagnose", tape);
  const explained: Finding[] = tape.findings.map((finding) => {
    const consequence: string | undefined = finding.severity === "error" ? betterConsequence(tape, finding) : undefined;
    if (!consequence) return finding;
    if (!finding.consequence) return { ...finding, message: `${finding.message} In the file, ${consequence}.` };
    // The file's name comes earlier in the message, and may be any text.
    const at: number = finding.message.lastIndexOf(finding.consequence);
    const after: string = finding.message.slice(at + finding.consequence.length);
    return { ...finding, consequence, message: finding.message.slice(0, at) + consequence + after };
  });
  return [...explained, ...lostHeaders(tape)];
}
