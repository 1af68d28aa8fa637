import { createTape, type Tape, type TapeFile, writeTape } from "../../src/index.ts";

/** A program of the LIST set, in a few words for the label and in a sentence for the caption. */
interface Part {
  readonly role: string;
  readonly advice: string;
}

const PARTS: ReadonlyMap<string, Part> = new Map([
  ["INSTRUCT", { role: "read me first", advice: "It explains the order in which the club meant these to be used." }],
  [
    "HANGDATA",
    {
      role: "make a word list",
      advice:
        "Step 1 of 2: name a category and type its words, with Enter after each. The list is saved to your own tape.",
    },
  ],
  [
    "HANGMAN",
    { role: "play the game", advice: "Guess the word at the top, one letter at a time. Eleven misses and you hang." },
  ],
]);

function indexOf(tape: Tape, name: string): number {
  return tape.files.findIndex((file) => file.type === "program" && file.name.toUpperCase() === name);
}

/** Known by the names of its programs alone, so that an image of the original tape is treated just as ours is. */
export function listSetOn(tape: Tape | undefined): { hangdata: number; hangman: number } | undefined {
  const set = tape && { hangdata: indexOf(tape, "HANGDATA"), hangman: indexOf(tape, "HANGMAN") };
  return set && set.hangdata >= 0 && set.hangman >= 0 ? set : undefined;
}

/** What a file is for, if it belongs to the set, or is the game on a tape that `wordListTape` made. */
export function partOf(tape: Tape, file: TapeFile): Part | undefined {
  const belongs = listSetOn(tape) !== undefined || tape.files.some(isWordList);
  return belongs && file.type === "program" ? PARTS.get(file.name.toUpperCase()) : undefined;
}

export function isWordList(file: TapeFile): boolean {
  return file.type === "characters" && file.variable === "w$";
}

/** HANGMAN with one word list after it, which is all that a friend needs. */
export function wordListTape(listTape: Tape, words: Tape): Uint8Array {
  const hangman = indexOf(listTape, "HANGMAN");
  const game = listTape.blocks.slice(listTape.files[hangman]!.block, listTape.files[hangman + 1]?.block);
  return writeTape(createTape([...game, ...words.blocks]), "tap").bytes;
}
