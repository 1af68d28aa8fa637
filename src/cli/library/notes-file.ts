import { existsSync, statSync } from "node:fs";
import { JszxError } from "../../index.ts";
import { type Copy, closeness, type Mistake, notesOn, parseNotes, type Section } from "../../internal.ts";
import { readInput } from "../files.ts";
import { osPath } from "../paths.ts";
import type { Source } from "./sources.ts";

const LARGEST = 4 * 1024 * 1024;
const LARGEST_STRAY = 64 * 1024;

export interface NotesFile {
  readonly path: string;
  readonly sections: readonly Section[];
  readonly mistakes: readonly Mistake[];
}

/** Windows and macOS take these for one name, and a folder from either may be built anywhere. */
const folded = (path: string): string => path.normalize().toLowerCase();

/** Gives the path of the notes on each of these files, whether or not it has any. */
export function notesFinder(sources: readonly Source[]): (file: string) => string {
  const exact = new Set(sources.map(({ path }) => path));
  // Notes that are named exactly after one file are not also those of another.
  const spare = new Map(
    [...exact]
      .filter((path) => !(path.endsWith(".txt") && exact.has(path.slice(0, -4))))
      .map((path) => [folded(path), path]),
  );
  return (file) => {
    const path = `${file}.txt`;
    // Notepad adds an extension of its own, and Windows hides it.
    return exact.has(path) ? path : (spare.get(folded(path)) ?? spare.get(folded(`${path}.txt`)) ?? path);
  };
}

/** The notes at a path, if there are any. */
export async function readNotes(path: string): Promise<NotesFile> {
  try {
    if (!existsSync(osPath(path)) || statSync(osPath(path)).size === 0) return { path, sections: [], mistakes: [] };
    return { path, ...(await parseNotes(readInput(path, LARGEST))) };
  } catch (error) {
    if (!(error instanceof JszxError)) throw error;
    // They may have hidden something.
    const message = `the notes cannot be read, so their tape is left out: ${error.message}`;
    return {
      path,
      sections: [{ heading: "", line: 1, notes: { hide: true }, lines: {} }],
      mistakes: [{ line: 1, message }],
    };
  }
}

/** One line for each mistake in the notes on these programs, a heading that names none of them included. */
export function mistakesIn({ path, sections, mistakes }: NotesFile, copies: readonly Copy[]): string[] {
  const names = copies.map(({ program, entry }) => program ?? entry).filter(Boolean);
  const choices =
    names.length > 0 ? ` It has ${names.slice(0, 10).join(", ")}${names.length > 10 ? " and more" : ""}.` : "";
  const unmatched = sections
    .filter((section) => !copies.some((copy) => closeness(section, copy) > 0))
    .map(({ heading, line }): Mistake => ({ line, message: `[${heading}] names no title on the tape.${choices}` }));
  const unheeded = sections.flatMap((section): Mistake[] => {
    const { machine } = section.notes;
    const named = copies.filter(
      (copy) => closeness(section, copy) > 0 && notesOn(sections, copy, false).machine === machine,
    );
    const models = named.flatMap((copy) => copy.machine ?? []);
    if (!machine || models.length === 0 || models.includes(machine)) return [];
    return [
      { line: section.lines.machine!, message: `this file runs only on the machine that it is for, ${models[0]}.` },
    ];
  });
  return [...mistakes, ...unmatched, ...unheeded]
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${path}:${line}: ${message}`);
}

/** What to say of a text file that no tape has for its notes. Nothing, unless notes are all that it holds. */
export async function strayNotesWarning({ path, stat }: Source): Promise<string | undefined> {
  if (!/\.txt$/i.test(path) || !stat || stat.size > LARGEST_STRAY) return undefined;
  const { sections, mistakes } = await readNotes(path);
  if (mistakes.length > 0 || sections.every(({ notes }) => Object.keys(notes).length === 0)) return undefined;
  return `${path} is not used, as no tape has its name. The notes on GAME.tap go in GAME.tap.txt.`;
}
