import { assignedNames, tokenise } from "../../basic-rom/index.ts";
import { nearCommand } from "./near-command.ts";
import { beginsWithCommand, beginsWithCommandWord } from "./sniff.ts";
import type { SourceLine } from "./source.ts";

/** What is typed to see a listing, and gets copied with it. */
const DIRECT_COMMAND = /^\s*(L?LIST|NEW|RUN)\s*$/i;
const ASSIGNMENT = /^\s*[a-z]\w*\$?(\([^()]*\))?\s*=\s*[^\s=]/i;

/** Whether a line with no number is a statement, and not a title such as "Draw Poker" or "Save the Whales". */
function isStatement(text: string, namesInProgram: () => ReadonlySet<string>): boolean {
  if (ASSIGNMENT.test(text)) return true;
  if (!beginsWithCommandWord(text) || DIRECT_COMMAND.test(text)) return false;
  if (/["=@$]/.test(text)) return true;
  const words = tokenise(text, { dialect: "128" }).map(({ kind, from }) => (kind === "name" ? text[from] : " "));
  const names =
    words
      .join("")
      .toLowerCase()
      .match(/[a-z]\w{2,}/g) ?? [];
  return names.every((name) => namesInProgram().has(name));
}

/** Whether a line such as "3D Maze" or "1984 Sinclair User" is a title, and not a numbered line with a mistake. */
function isTitleWithDigits(line: SourceLine, next: SourceLine, firstNumber: number): boolean {
  const [, digits, gap, word, more] = /^\s*(\d+)([\s./-]*)(\w+)([^"=;]*)$/.exec(line.text) ?? [];
  if (!digits || beginsWithCommandWord(line.text) || (word!.length > 3 && nearCommand(word!, "128"))) return false;
  if (Number(digits) >= firstNumber || /[./-]/.test(gap!)) return true;
  return /^[\s\p{L}'’!,.-]*\p{L}[\s!.]*$/u.test(more!) && (gap === "" || !next.follows(line));
}

/** How many of the lines at the top of a numbered listing are its title. `lines` has no comments or directives. */
export function titleLength(lines: readonly SourceLine[]): number {
  let names: Set<string> | undefined;
  const namesInProgram = (): Set<string> => {
    names ??= assignedNames(lines.map(({ text }) => text));
    return names;
  };
  const first = lines.find(({ text }) => /^\s*\d/.test(text) && beginsWithCommand(text));
  const firstNumber = first ? Number.parseInt(first.text, 10) : Number.POSITIVE_INFINITY;
  const length = lines.findIndex((line, index) => {
    if (line === first || /^\s*@\S+:/.test(line.text)) return true;
    if (!/^\s*\d/.test(line.text)) return isStatement(line.text, namesInProgram);
    const next = lines[index + 1];
    return !next || !isTitleWithDigits(line, next, firstNumber);
  });
  return length < 0 ? lines.length : length;
}
