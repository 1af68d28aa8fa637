import type { Tape, TapeFile } from "../tape/index.ts";
import { type BasicClues, basicClues, type Request } from "./basic-clues.ts";

/** A program and the files that it goes on to load, or a file that belongs to no program. */
export interface Title {
  /** That of its first file. */
  readonly name: string;
  /** Indexes into the tape's files, in order. */
  readonly files: readonly number[];
}

/** Which of the LOADs that are still to come would take a file: one that names it, else one that takes any. */
function takerOf(file: TapeFile, requests: readonly Request[]): number {
  const fitting = (test: (name: string | undefined) => boolean): number =>
    requests.findIndex(({ type, name }) => type === file.type && test(name));
  const named: number = fitting((name) => name?.toLowerCase() === file.header?.name.trimEnd().toLowerCase());
  if (named >= 0) return named;
  // A program that works out the name of a program is a menu or a tool. Data under another name is played all the same.
  return fitting((name) => name === "" || file.type !== "program");
}

/** A file, and those straight after it that it could load. */
export function chainFrom(tape: Tape, first: number): TapeFile[] {
  const files: TapeFile[] = [];
  let requests: Request[] = [];
  /** The types that a LOAD has taken. One in a loop, or one that asks for a name, may take any number of them. */
  const repeated: Set<TapeFile["type"]> = new Set();
  let runsCode: boolean = false;
  for (let index = first; index < tape.files.length; index++) {
    const file: TapeFile = tape.files[index]!;
    const clues: BasicClues | undefined = file.type === "program" ? basicClues(file) : undefined;
    const taker: number = takerOf(file, requests);
    const isData: boolean = !clues?.isBasic && (runsCode || repeated.has(file.type));
    if (index > first && (file.capture || (taker < 0 && !isData))) break;
    if (taker >= 0) requests.splice(taker, 1);
    if (taker >= 0 && !clues) repeated.add(file.type);
    files.push(file);
    if (clues?.isBasic) {
      // LOAD has replaced the program before it, and with it the LOADs that it had not come to.
      requests = [...clues.requests];
      runsCode ||= clues.opaque;
    }
    // CODE that is loaded first can start itself, and what has no header can only be for such code.
    runsCode ||= index === first && !clues?.isBasic && tape.files[index + 1]?.type === "headerless";
  }
  return files;
}

/** A tape's titles, in order, by what its programs say that they load. Each file is in exactly one. */
export function findTitles(tape: Tape): Title[] {
  const titles: Title[] = [];
  for (let first = 0; first < tape.files.length; first += titles.at(-1)!.files.length) {
    titles.push({ name: tape.files[first]!.name, files: chainFrom(tape, first).map((_, step) => first + step) });
  }
  return titles;
}
