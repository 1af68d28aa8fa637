import { excerpt, type Place, type Problems } from "../problems.ts";
import { type Settings, takeDirective } from "./directives.ts";
import { joinLines, type SourceLine } from "./source.ts";
import { chooseStyle, type EscapeStyle, type PlainLine, resolveEscapes } from "./unescape.ts";

export interface Source {
  /** For messages, and the default name of the program. */
  readonly name: string;
  /** As bytes, it may be in UTF-8, UTF-16 or Windows-1252. */
  readonly text: string | Uint8Array;
}

/** A source whose lines end in line feeds. */
export interface SourceText extends Source {
  readonly text: string;
}

/** A line of BASIC, found in a source. */
export interface ListedLine {
  readonly number: number;
  /** Under `#raw`: to be kept where it is and as it is. */
  readonly raw: boolean;
  /** Nothing of its file comes before it, so it may really be a title. */
  readonly isFirst: boolean;
  /** What follows the number. */
  readonly plain: PlainLine;
  /** The place of an index into `plain.text`, or else of the line's start. */
  place(index?: number): Place;
}

export interface Outline extends Settings {
  readonly lines: ListedLine[];
  readonly hasRaw: boolean;
}

/** As zmakebas numbers a listing that has labels. */
const FIRST_NUMBER = 10;
const NUMBER_STEP = 2;

const LABEL = /^\s*@(\w+):/;
const NUMBER = /^\s*(\d+)/;
/** Comments, and the fences of Markdown. */
const IGNORED = /^\s*(#|```|$)/;

interface Found extends Pick<ListedLine, "number" | "raw" | "isFirst"> {
  readonly line: SourceLine;
  /** Where its statements begin. */
  readonly start: number;
  readonly style: EscapeStyle;
}

/** Sorts the lines of the sources into BASIC, directives, labels and everything else. */
class Outliner {
  readonly settings: Settings = { tail: [], variables: [], variablesSize: 0 };
  readonly found: Found[] = [];
  readonly labels: Map<string, number> = new Map();
  hasRaw: boolean = false;
  private waitingLabels: string[] = [];
  private nextNumber: number = FIRST_NUMBER;

  constructor(private readonly problems: Problems) {}

  read({ name, text }: SourceText): void {
    const lines = joinLines(name, text.split("\n"), this.problems);
    const style = this.styleOf(lines);
    const isNumbered = lines.some((line) => NUMBER.test(line.text));
    let raw = false;
    let isFirst = true;
    for (const line of lines) {
      if (this.problems.isFull) return;
      const rawSwitch = /^\s*#(end ?)?raw\s*$/i.exec(line.text);
      if (rawSwitch) raw = !rawSwitch[1];
      this.hasRaw ||= raw;
      if (!NUMBER.test(line.text) && takeDirective(line, this.settings, style, this.problems)) continue;
      const afterLabel = this.takeLabel(line);
      const rest = line.text.slice(afterLabel);
      if (IGNORED.test(rest)) continue;
      const numbered = NUMBER.exec(rest);
      if (isNumbered && !numbered) {
        this.reportStray(line, isFirst);
        continue;
      }
      const number = numbered ? Number(numbered[1]) : this.nextNumber;
      this.add({ line, number, start: afterLabel + (numbered?.[0].length ?? 0), raw, isFirst, style });
      isFirst = false;
    }
  }

  /** A label at the very end stands for the line that would come next. */
  settleLabels(number: number = this.nextNumber): void {
    for (const label of this.waitingLabels) this.labels.set(label, number);
    this.waitingLabels = [];
  }

  private add(found: Found): void {
    this.found.push(found);
    this.settleLabels(found.number);
    this.nextNumber = Math.max(this.nextNumber, found.number + NUMBER_STEP);
  }

  private styleOf(all: readonly SourceLine[]): EscapeStyle {
    const lines = all.filter(({ text }) => !/^\s*#(?!var\s)/i.test(text));
    const { doubt, ...style } = chooseStyle(lines.map(({ text }) => text));
    if (doubt) {
      const message = "Braces like these are read as bas2tap's escapes. For a brace itself, write \\{123}.";
      this.problems.warn(lines[doubt.line]!.place(doubt.at), message);
    }
    return { ...style, labels: this.labels };
  }

  /** Returns the length of the label that begins the line, if one does. */
  private takeLabel(line: SourceLine): number {
    const [written = "", name] = LABEL.exec(line.text) ?? [];
    const label = name?.toLowerCase();
    if (!label) return 0;
    if (this.labels.has(label)) this.problems.error(line.place(), `The label @${name} is defined twice.`);
    this.labels.set(label, 0);
    this.waitingLabels.push(label);
    return written.length;
  }

  private reportStray(line: SourceLine, isAboveProgram: boolean): void {
    const start = `${excerpt(line.text)} has no line number`;
    if (isAboveProgram) this.problems.warn(line.place(), `${start}, so it is left out as a title.`);
    else {
      const advice =
        "If it carries on from the line above, end that with a backslash; if it is a note, put # before it.";
      this.problems.error(line.place(), `${start}. ${advice}`);
    }
  }
}

export function outline(sources: readonly SourceText[], problems: Problems): Outline {
  const outliner = new Outliner(problems);
  for (const source of sources) outliner.read(source);
  outliner.settleLabels();
  const lines = outliner.found.map(({ line, start, style, ...facts }): ListedLine => {
    const plain = resolveEscapes(line.text.slice(start), style);
    for (const { at, message } of plain.faults) problems.error(line.place(start + at), message);
    const place = (index?: number): Place =>
      index === undefined ? line.place() : line.place(start + (plain.origins?.[index] ?? index));
    return { ...facts, plain, place };
  });
  return { ...outliner.settings, lines, hasRaw: outliner.hasRaw };
}
