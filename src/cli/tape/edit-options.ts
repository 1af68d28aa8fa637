import { InvalidArgumentError } from "commander";

/** The first and the last of some files, counted from 1. */
export type FileRange = readonly [first: number, last: number];
export type Renaming = readonly [file: number, name: string];

/** Parses "3,1,5-7", and adds it to what the option was given before. */
export function fileRanges(text: string, earlier: readonly FileRange[] = []): FileRange[] {
  const ranges: FileRange[] = text.split(",").map((part) => {
    const [, first, last = first] = /^\s*(\d{1,9})(?:-(\d{1,9}))?\s*$/.exec(part) ?? [];
    if (Number(first) >= 1 && Number(last) >= Number(first)) return [Number(first), Number(last)];
    throw new InvalidArgumentError("Give files by their numbers, from 1, as in 3,1,5-7.");
  });
  return [...earlier, ...ranges];
}

/** Parses "2=NAME", and adds it to what the option was given before. */
export function renaming(text: string, earlier: readonly Renaming[] = []): Renaming[] {
  const [, file, name] = /^(\d{1,9})=(.*)$/s.exec(text) ?? [];
  if (Number(file) >= 1) return [...earlier, [Number(file), name!]];
  throw new InvalidArgumentError("Give a file's number and its new name, as in 2=HANGMAN.");
}
