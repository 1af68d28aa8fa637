import { checkTapeArgument } from "../arguments.ts";
import { findTitles, type Title } from "../check/index.ts";
import { cutTape, safeFileNames, type Tape } from "../tape/index.ts";

/** A program with the files that it goes on to load, or a file that belongs to no program, as a tape of its own. */
export interface TapeTitle extends Title {
  /** Safe on any system, and unlike that of any other title of the tape. It has no extension. */
  readonly fileName: string;
  readonly tape: Tape;
}

/** A tape's titles, in order. Each file is in exactly one, and its blocks are as they were. */
export function splitTape(tape: Tape): TapeTitle[] {
  checkTapeArgument("splitTape", tape);
  const titles: Title[] = findTitles(tape);
  const fileNames: string[] = safeFileNames(titles.map(({ name }) => name));
  const tapes: Tape[] = cutTape(
    tape,
    titles.map(({ files }) => files),
  );
  return titles.map((title, i) => ({ ...title, fileName: fileNames[i]!, tape: tapes[i]! }));
}
