import { type Deck, type Finding, JszxError, type ModelChoice, type Tape, type TapeFile } from "../../src/index.ts";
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
  /** Every side of its title, itself included, if there are several. */
  readonly sides?: readonly Tape[];
}

// Kept beside the tape rather than in it, since tapes travel in and out of machine states by reference.
const labels = new WeakMap<Tape, TapeLabel>();

export function labelTape(tape: Tape, label: Omit<TapeLabel, "id"> & { id?: string }): Tape {
  labels.set(tape, { ...label, id: label.id ?? newId() });
  return tape;
}

export function isLabelled(tape: Tape): boolean {
  return labels.has(tape);
}

export function labelOf(tape: Tape): TapeLabel {
  return labels.get(tape) ?? labelOf(labelTape(tape, { name: "Tape" }));
}

/** Marks tapes that have their labels as the sides of one title. */
export function labelSides(sides: readonly Tape[]): void {
  for (const side of sides) labelTape(side, { ...labelOf(side), sides });
}

/** This tape, and the sides of its title that come after it. */
export function sidesFrom(tape: Tape): { name: string; tape: Tape }[] {
  const { sides = [tape] } = labelOf(tape);
  return sides.slice(sides.indexOf(tape)).map((side) => ({ name: labelOf(side).name, tape: side }));
}

/** The later sides go in with it, for the deck to turn to. */
export function putInDeck(deck: Deck, tape: Tape): void {
  deck.insertSides(sidesFrom(tape));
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

export function isLostHeader({ code, file }: Finding): boolean {
  return code === "no-header" && file !== undefined;
}

/** A finding's message, unless that sends the reader to the command line for what the page can do. */
export function wordsFor(finding: Finding): string {
  if (!isLostHeader(finding)) return finding.message;
  return `File ${finding.file! + 1} is a BASIC program that has lost its header, so LOAD passes over it. Salvage gives it one.`;
}

/** `guesses` are what else the name may have been meant to be. */
export function findProgram(tape: Tape, name: string, ...guesses: string[]): number {
  const programs = startable(tape);
  const named = (index: number): string => tape.files[index]!.name;
  const find = (wanted: string): number | undefined =>
    programs.find((index) => named(index) === wanted) ??
    programs.find((index) => named(index).toLowerCase() === wanted.trim().toLowerCase());
  const found = [name, ...guesses].map(find).find((index) => index !== undefined);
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

/** "2 of 3" for a file that shares its name with others of these, counted from the first that was saved. */
export function placeAmongNamesakes(file: TapeFile, files: readonly TapeFile[]): string | undefined {
  const namesakes = files.filter(({ name, type }) => name === file.name && type === file.type);
  return namesakes.length > 1 ? `${namesakes.indexOf(file) + 1} of ${namesakes.length}` : undefined;
}
