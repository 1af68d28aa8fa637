import { JszxError, type ModelChoice, type Tape, type TapeFile } from "../../src/index.ts";
import { isReconstruction } from "../../src/internal.ts";
import type { ReadRequest } from "../files/jobs.ts";
import { newId } from "../ui/id.ts";

/** What the page knows of a tape besides its contents. */
export interface TapeLabel {
  readonly id: string;
  readonly name: string;
  /** Known beforehand for the tapes that come with the page, which then start without a look inside. */
  readonly choice?: ModelChoice;
  /** How to read it again, until the page is closed. */
  readonly source?: ReadRequest;
}

// Kept beside the tape rather than in it, since tapes travel in and out of machine states by reference.
const labels = new WeakMap<Tape, TapeLabel>();

export function labelTape(tape: Tape, label: Omit<TapeLabel, "id"> & { id?: string }): Tape {
  labels.set(tape, { ...label, id: label.id ?? newId() });
  return tape;
}

export function labelOf(tape: Tape): TapeLabel {
  return labels.get(tape) ?? labelOf(labelTape(tape, { name: "Tape" }));
}

/** The files that can be started, by index: the programs, or on a tape that has none, the blocks of code. */
export function startable(tape: Tape): number[] {
  const ofType = (type: TapeFile["type"]): number[] =>
    tape.files.flatMap((file, index) => (file.type === type ? [index] : []));
  const programs = ofType("program");
  return programs.length > 0 ? programs : ofType("code");
}

/** False for a tape of data alone. One that we can make nothing of may still mean something to the ROM. */
export function canStart(tape: Tape): boolean {
  return startable(tape).length > 0 || tape.files.length === 0;
}

export function nameOf(file: TapeFile): string {
  return file.name || (file.header ? "(no name)" : "(no header)");
}

export function findProgram(tape: Tape, name: string): number {
  const programs = startable(tape);
  const named = (index: number): string => tape.files[index]!.name;
  const found =
    programs.find((index) => named(index) === name) ??
    programs.find((index) => named(index).toLowerCase() === name.trim().toLowerCase());
  if (found !== undefined) return found;
  const others = programs.length > 0 ? ` It has ${programs.slice(0, 10).map(named).join(", ")}.` : "";
  throw new JszxError(`The tape has no program called "${name.slice(0, 40)}".${others}`);
}

/** The index of the file whose lines these are, or -1. */
export function findLines(tape: Tape, lines: Uint8Array): number {
  return tape.files.findIndex(
    ({ type, header, data }) =>
      type === "program" && header?.parameter2 === lines.length && lines.every((byte, at) => data[at] === byte),
  );
}

/** The index of the file that the given block belongs to, or -1. */
export function fileAtBlock(tape: Tape, block: number): number {
  return tape.files.findLastIndex((file) => file.block <= block);
}

export function creditedName(file: TapeFile): string {
  return `${nameOf(file)}${isReconstruction(file) ? " (a reconstruction)" : ""}`;
}
