import { readLines } from "../../basic-rom/index.ts";
import { capturedProgram, type Finding, type Header, type Tape, type TapeFile } from "../../tape/index.ts";
import { type BasicFile, programFile } from "../file.ts";
import { endOf, findLikelyLines } from "./find-lines.ts";
import { isWholeVariables } from "./survey.ts";

/** Bytes that are not lines from the very first need this many lines in them, and half of them must be in lines. */
const FEWEST_SCATTERED_LINES = 3;
const LARGEST_PROGRAM = 0xffff;

/** The header that bytes would need to load as a program, if they are one. */
export function headerFor(data: Uint8Array, name: string): Header | undefined {
  const lines = data.length <= LARGEST_PROGRAM ? findLikelyLines(data) : [];
  if (lines.length === 0) return undefined;
  const walk = readLines(data);
  const end = isWholeVariables(data.subarray(walk.end)) ? walk.end : endOf(lines.at(-1)!);
  const programLength = isWholeVariables(data.subarray(end)) ? end : data.length;
  const inLines = lines.reduce((sum, line) => sum + endOf(line) - line.offset, 0);
  const isWhole =
    lines[0]!.offset === 0 && programLength === walk.end && walk.lines.every(({ terminated }) => terminated);
  if (!isWhole && (lines.length < FEWEST_SCATTERED_LINES || inLines * 2 < programLength)) return undefined;
  const parts = { program: data.subarray(0, programLength), variables: data.subarray(programLength) };
  return programFile(parts, name).header;
}

/** Whether a file has a header that LOAD would take. */
export function hasSoundHeader(tape: Tape, { headerRecord = -1 }: TapeFile): boolean {
  const record = tape.records[headerRecord];
  return record !== undefined && record.data.subarray(0, 19).reduce((xor, byte) => xor ^ byte, 0) === 0;
}

function unheardIn(findings: readonly Finding[]): [number, number][] {
  // A finding counts the flag as a byte.
  return findings.flatMap(({ unheard = [] }) =>
    unheard.map(([from, to]): [number, number] => [Math.max(0, from - 1), to - 1]),
  );
}

/**
 * One of a tape's files as BASIC, with what is known of its damage; undefined if it is none. A program that has lost
 * its header is given one, and a dump of memory gives the program that it holds.
 */
export function basicFileOn(tape: Tape, index: number): BasicFile | undefined {
  const file = tape.files[index];
  const record = tape.records[file?.dataRecord ?? -1];
  if (!file) return undefined;
  const findings = file.health === "good" ? [] : tape.findings.filter((finding) => finding.file === index);
  const unheard = unheardIn(findings.filter(({ block }) => block === record?.block));
  const remarks = findings.filter(({ severity }) => severity === "repair").map(({ message }) => message);
  if (record && !hasSoundHeader(tape, file)) {
    const data = file.header ? record.data.subarray(1, -1) : file.data;
    const made = headerFor(data, file.header?.name ?? `file ${index + 1}`);
    const isSound = record.checksumOk && unheard.length === 0;
    const remark = `Its header is ${file.header ? "damaged" : "lost"}, so its name and the line that it starts at are not known for sure.`;
    const autostart = file.type === "program" && made && file.header!.parameter1;
    if (made) {
      const header = autostart ? { ...made, parameter1: autostart } : made;
      return { header, data, health: isSound ? "repaired" : "damaged", unheard, remarks: [remark, ...remarks] };
    }
  }
  if (file.type !== "code")
    return file.header && { header: file.header, data: file.data, health: file.health, unheard, remarks };
  const captured = capturedProgram(file);
  return captured?.header && { header: captured.header, data: captured.data, health: file.health, remarks };
}
