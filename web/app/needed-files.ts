import type { Machine, Tape, TapeFile } from "../../src/index.ts";
import { requestsIn, toBinaryString } from "../../src/internal.ts";
import { findLines } from "../player/tapes.ts";
import { isNamesake, isSameFile } from "../session/own-files.ts";

type Request = ReturnType<typeof requestsIn>[number];

/** The own files that one request of a program could be given. */
function answersTo({ name, type }: Request, program: Uint8Array, own: Tape, inserted: Tape | undefined): TapeFile[] {
  const isOfType = (file: TapeFile): boolean => file.type === type;
  const newest = own.files.filter(
    (file) => isOfType(file) && own.files.findLast((each) => isNamesake(each, file)) === file,
  );
  const text = name === undefined ? toBinaryString(program) : `"${name}"`;
  const named = newest.filter((file) => text.includes(`"${file.header!.name.trimEnd()}"`));
  if (named.length > 0) return named;
  if (type !== "program") return inserted?.files.some(isOfType) ? [] : newest;
  // LOAD "" in a program of the user's own means the next that they saved.
  const place = findLines(own, program);
  return name === "" && place >= 0
    ? own.files
        .slice(place + 1)
        .filter(isOfType)
        .slice(0, 1)
    : [];
}

/**
 * The files of the user's own tape that a machine's BASIC may go on to load, and those that they load in turn.
 * What machine code would load cannot be told.
 */
export function neededFiles(machine: Machine): Set<TapeFile> {
  const { ownTape, tape } = machine.deck;
  const chosen = machine.capture().deck.finder.chosen?.file;
  const needed = new Set(ownTape.files.filter((file) => chosen && isSameFile(file, chosen)));
  const programs = [machine.program()?.program ?? new Uint8Array()];
  for (const program of programs) {
    for (const file of requestsIn(program).flatMap((request) => answersTo(request, program, ownTape, tape))) {
      if (file.type === "program" && !needed.has(file)) programs.push(file.data.subarray(0, file.header!.parameter2));
      needed.add(file);
    }
  }
  return needed;
}
