import type { Place, Problems } from "../problems.ts";
import { beginsWithCommand } from "./sniff.ts";

/** One line of a listing, after any that end in a backslash have been joined to the next. */
export class SourceLine {
  readonly text: string;

  /** @param rows what each line of the file gives to it */
  constructor(
    readonly file: string,
    private readonly firstLine: number,
    private readonly rows: readonly string[],
  ) {
    this.text = rows.join("");
  }

  /** Whether this begins on the row just below another line. */
  follows(above: SourceLine): boolean {
    return this.firstLine === above.firstLine + above.rows.length;
  }

  /** This line with the next row of a screen that is `width` columns wide. */
  withRow(row: string, width: number): SourceLine {
    return new SourceLine(this.file, this.firstLine, [...this.rows.slice(0, -1), this.rows.at(-1)!.padEnd(width), row]);
  }

  /** This line with the next row, where the break stands for one space. */
  withWords(row: string): SourceLine {
    const rows = [...this.rows.slice(0, -1), `${this.rows.at(-1)!.trimEnd()} `, row.trimStart()];
    return new SourceLine(this.file, this.firstLine, rows);
  }

  /** The place of an index into `text`; by default, of the first thing on the line. */
  place(index: number = this.text.length - this.text.trimStart().length): Place {
    let row = 0;
    let column = index;
    while (row < this.rows.length - 1 && column >= this.rows[row]!.length) column -= this.rows[row++]!.length;
    return { file: this.file, line: this.firstLine + row, column: column + 1 };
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

/** The lines of a listing, without the blank ones. */
export function joinLines(file: string, lines: readonly string[], problems: Problems): SourceLine[] {
  const joined: SourceLine[] = [];
  for (let index = 0; index < lines.length; index++) {
    if (lines[index]!.trim() === "") continue;
    const firstLine = index + 1;
    const rows = [lines[index]!.replace(INVISIBLE_AT_START, "")];
    const isComment = /^\s*#(?!var\b)/i.test(rows[0]!);
    while (!isComment && index + 1 < lines.length && endsInBackslash(rows.at(-1)!.trimEnd())) {
      const kept = rows.at(-1)!.trimEnd().slice(0, -1);
      const next = lines[index + 1]!;
      if (/^\s*\d+\s*[a-z]/i.test(next) && beginsWithCommand(next)) {
        const reason = "This backslash is kept, because a numbered line follows it. Write \\\\ to say so.";
        problems.warn({ file, line: index + 1, column: kept.length + 1 }, reason);
        break;
      }
      rows.splice(-1, 1, kept, next);
      index++;
    }
    joined.push(new SourceLine(file, firstLine, rows));
  }
  return joined;
}
