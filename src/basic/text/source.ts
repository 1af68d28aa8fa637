import type { Place, Problems } from "../problems.ts";
import { beginsWithCommand } from "./sniff.ts";

/** One line of a listing, after any that end in a backslash have been joined to the next. */
export class SourceLine {
  /** Where each of the later lines of the file begins in `text`. */
  private readonly joins: number[] = [];

  constructor(
    readonly file: string,
    private readonly firstLine: number,
    public text: string,
  ) {}

  join(kept: number, next: string): void {
    this.joins.push(kept);
    this.text = this.text.slice(0, kept) + next;
  }

  /** The place of an index into `text`; by default, of the first thing on the line. */
  place(index: number = this.text.length - this.text.trimStart().length): Place {
    const join = this.joins.findLastIndex((start) => start <= index);
    return { file: this.file, line: this.firstLine + join + 1, column: index - (this.joins[join] ?? 0) + 1 };
  }
}

/** Is there a backslash at the end that is not the second half of `\\`? */
function endsInBackslash(text: string): boolean {
  let start = text.length;
  while (text[start - 1] === "\\") start--;
  return (text.length - start) % 2 === 1;
}

/** Byte order marks turn up inside files that were joined, and the others come with text copied from the web. */
const INVISIBLE_AT_START = /^[\ufeff\u200b\f]+/;

export function joinLines(file: string, lines: readonly string[], problems: Problems): SourceLine[] {
  const joined: SourceLine[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = new SourceLine(file, index + 1, lines[index]!.replace(INVISIBLE_AT_START, ""));
    const isComment = /^\s*#(?!var\b)/i.test(line.text);
    for (let last = line.text; !isComment && index + 1 < lines.length && endsInBackslash(last.trimEnd()); ) {
      const backslash = line.text.length - last.length + last.trimEnd().length - 1;
      last = lines[index + 1]!;
      if (/^\s*\d/.test(last) && beginsWithCommand(last)) {
        const reason = "This backslash is kept, because a numbered line follows it. Write \\\\ to say so.";
        problems.warn(line.place(backslash), reason);
        break;
      }
      line.join(backslash, last);
      index++;
    }
    joined.push(line);
  }
  return joined;
}
