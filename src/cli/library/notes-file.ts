import { existsSync, statSync } from "node:fs";
import { JszxError } from "../../index.ts";
import { type Copy, closeness, type Mistake, parseNotes, type Section } from "../../internal.ts";
import { readInput } from "../files.ts";
import { osPath } from "../paths.ts";

const LARGEST = 4 * 1024 * 1024;

export interface NotesFile {
  readonly path: string;
  readonly sections: readonly Section[];
  readonly mistakes: readonly Mistake[];
}

/** The notes that lie beside a file, if there are any. */
export async function readNotes(file: string): Promise<NotesFile> {
  const path = `${file}.txt`;
  try {
    if (!existsSync(osPath(path)) || statSync(osPath(path)).size === 0) return { path, sections: [], mistakes: [] };
    return { path, ...(await parseNotes(readInput(path, LARGEST))) };
  } catch (error) {
    if (!(error instanceof JszxError)) throw error;
    // They may have hidden something.
    const message = `the notes cannot be read, so their tape is left out: ${error.message}`;
    return { path, sections: [{ heading: "", line: 1, notes: { hide: true } }], mistakes: [{ line: 1, message }] };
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
  return [...mistakes, ...unmatched]
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${path}:${line}: ${message}`);
}
