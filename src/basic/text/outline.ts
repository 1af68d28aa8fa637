import { excerpt, type Place, type Problems } from "../problems.ts";
import { isDirective, rawSwitch, type Settings, takeDirective } from "./directives.ts";
import { FIRST_NUMBER, numbersBetween, USUAL_STEP } from "./numbering.ts";
import { beginsWithCommandWord, LINE_NUMBER } from "./sniff.ts";
import { joinLines, type SourceLine } from "./source.ts";
import { titleLength } from "./titles.ts";
import { chooseStyle, type EscapeStyle, type PlainLine, resolveEscapes } from "./unescape.ts";
import { joinWraps } from "./wraps.ts";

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

const LABEL = /^\s*@(\w[\w.-]*):/;
/** Comments, and the fences of Markdown. */
const IGNORED = /^\s*(#|```|$)/;

interface Found extends Pick<ListedLine, "number" | "raw" | "isFirst"> {
  readonly line: SourceLine;
  /** Where its statements begin. */
  readonly start: number;
  readonly style: EscapeStyle;
}

/** A line that may have yet to be given its number, and the labels that stand for it. */
interface Pending extends Omit<Found, "number"> {
  readonly number: number | undefined;
  /** From `9000+5`: how far apart the lines after it are to be numbered. */
  readonly step: number | undefined;
  readonly labels: readonly string[];
}

/** Sorts the lines of the sources into BASIC, directives, labels and everything else. */
class Outliner {
  readonly settings: Settings = { tail: [], gaps: [], variables: [], variablesSize: 0 };
  readonly found: Found[] = [];
  readonly labels: Map<string, number> = new Map();
  hasRaw: boolean = false;
  private readonly waitingLabels: string[] = [];
  private nextNumber: number = FIRST_NUMBER;

  constructor(private readonly problems: Problems) {}

  read({ name, text }: SourceText): void {
    const rows = joinLines(name, text.split("\n"), this.problems);
    const isNumbered = rows.some((row) => LINE_NUMBER.test(row.text));
    const lines = isNumbered ? joinWraps(rows, this.problems) : rows;
    const style = this.styleOf(lines);
    const title = isNumbered ? titleOf(lines) : new Set();
    const pending: Pending[] = [];
    let raw = false;
    for (const line of lines) {
      if (this.problems.isFull) break;
      raw = rawSwitch(line.text) ?? raw;
      this.hasRaw ||= raw;
      if (title.has(line)) {
        this.problems.warn(line.place(), `${excerpt(line.text)} is no statement, so it is left out as a title.`);
        continue;
      }
      if (!LINE_NUMBER.test(line.text) && takeDirective(line, this.settings, style, this.problems)) continue;
      let start = this.takeLabel(line, 0);
      const rest = line.text.slice(start);
      if (IGNORED.test(rest)) continue;
      const [written = "", number, step] = (raw ? /^\s*(\d+)/ : LINE_NUMBER).exec(rest) ?? [];
      if (isNumbered && !number && start === 0 && !beginsWithCommandWord(rest)) {
        this.reportStray(line);
        continue;
      }
      start = raw ? start + written.length : this.takeLabel(line, start + written.length);
      const given = { number: number ? Number(number) : undefined, step: Number(step) || undefined };
      pending.push({
        line,
        start,
        raw,
        isFirst: pending.length === 0,
        style,
        ...given,
        labels: this.waitingLabels.splice(0),
      });
    }
    this.number(pending);
  }

  /** A label at the very end stands for the line that would come next. */
  settleLabels(): void {
    for (const label of this.waitingLabels) this.labels.set(label, this.nextNumber);
  }

  /** Gives each run of lines that have no number some that fit between its neighbours. */
  private number(pending: readonly Pending[]): void {
    let after: number | undefined;
    let step = USUAL_STEP;
    let run: Pending[] = [];
    const add = ({ labels, ...line }: Pending, number: number): void => {
      this.found.push({ ...line, number });
      for (const label of labels) this.labels.set(label, number);
      this.nextNumber = Math.max(this.nextNumber, number + USUAL_STEP);
    };
    const endRun = (before: number): void => {
      const usual = after === undefined ? this.nextNumber : after + step;
      const numbers = numbersBetween(run.length, { after, before, usual, step });
      if (numbers) for (const [i, line] of run.entries()) add(line, numbers[i]!);
      else for (const { line } of run) this.reportNoRoom(line, before);
      run = [];
    };
    for (const line of pending) {
      if (line.number === undefined) run.push(line);
      else {
        endRun(line.number);
        add(line, line.number);
        [after, step] = [line.number, line.step ?? step];
      }
    }
    endRun(Number.POSITIVE_INFINITY);
    // Labels and steps show that the numbers were left out on purpose.
    if (after !== undefined && pending.every(({ labels, step }) => labels.length === 0 && !step))
      this.reportNumbered(pending);
  }

  private reportNumbered(pending: readonly Pending[]): void {
    const unnumbered = new Set(pending.filter(({ number }) => number === undefined).map(({ line }) => line));
    const [first, ...others] = this.found.filter(({ line }) => unnumbered.has(line));
    const more =
      others.length === 0
        ? ""
        : ` ${others.length} more ${others.length === 1 ? "is" : "are"} numbered in the same way.`;
    if (first)
      this.problems.warn(
        first.line.place(),
        `This statement has no line number, so it is given ${first.number}.${more}`,
      );
  }

  private reportNoRoom(line: SourceLine, before: number): void {
    const fault = `${excerpt(line.text)} has no line number, and none is free before line ${before}`;
    if (/^\s*REM\b/i.test(line.text)) this.problems.warn(line.place(), `${fault}, so it is left out.`);
    else this.problems.error(line.place(), `${fault}. Join it to a line with a colon, or renumber.`);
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

  /** Takes the label at an index of the line, if one is there. Returns the index after it. */
  private takeLabel(line: SourceLine, at: number): number {
    const [written = "", name] = LABEL.exec(line.text.slice(at)) ?? [];
    const label = name?.toLowerCase();
    if (!label) return at;
    if (this.labels.has(label)) this.problems.error(line.place(), `The label @${name} is defined twice.`);
    this.labels.set(label, 0);
    this.waitingLabels.push(label);
    return at + written.length;
  }

  private reportStray(line: SourceLine): void {
    const advice = "If it carries on from the line above, end that with a backslash; if it is a note, put # before it.";
    this.problems.error(line.place(), `${excerpt(line.text)} has no line number. ${advice}`);
  }
}

/** The lines above a numbered program that are no part of it. What `#raw` covers always is. */
function titleOf(lines: readonly SourceLine[]): Set<SourceLine> {
  const rawAt = lines.findIndex(({ text }) => rawSwitch(text));
  const isContent = ({ text }: SourceLine): boolean => !IGNORED.test(text) && !isDirective(text);
  const content = lines.filter(isContent);
  const aboveRaw = rawAt < 0 ? content.length : lines.slice(0, rawAt).filter(isContent).length;
  return new Set(content.slice(0, Math.min(titleLength(content), aboveRaw)));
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
