import {
  appendKeyword,
  CODE,
  type Dialect,
  type Keyword,
  keywordAt,
  type Piece,
  type ProgramLine,
  printedLength,
  scanLine,
} from "../../basic-rom/index.ts";
import { firstDifference } from "../bytes.ts";
import { type HiddenNumbers, parameterSlots, separate, unusualNumbers } from "../hidden-numbers.ts";
import type { SyntaxChecker } from "../rom/syntax-check.ts";
import { escapeByte, KEPT_SPACE, spellByte, spellControl } from "../text/escapes.ts";
import { writeExactNumber } from "../text/exact-numbers.ts";
import { type PlainLine, resolveEscapes } from "../text/unescape.ts";
import { typeLine, type Vocabulary } from "../typed-line.ts";

/** The text for one typed byte, or for a control code and its arguments. */
interface Item {
  readonly from: number;
  spelling: string | Keyword;
  /** Whether its text gives its bytes whatever stands round it. */
  isEscaped: boolean;
}

/** A line that needs more repairs than this is machine code, and is best shown as bytes. */
const MOST_REPAIRS = 24;
/** Each repair reads the whole line again, so a long one gets fewer. */
const MOST_WORK = 20_000;
const ALPHANUMERIC = /[a-z\d$]/i;

/** The text of a line, which starts out as LIST would show it, and gains escapes until it builds to the same bytes. */
export class LineDraft {
  readonly isRejected: boolean;
  private readonly typed: Uint8Array;
  private readonly ownNumbers: HiddenNumbers;
  private readonly items: Item[] = [];
  private readonly dialect: Dialect;

  constructor(
    readonly line: ProgramLine,
    checker: SyntaxChecker,
    showsSlots: boolean,
  ) {
    this.dialect = checker.dialect;
    const { typed, numbers } = separate(line.body, this.dialect);
    const result = checker.check(typed);
    this.typed = typed;
    this.isRejected = result.error !== undefined;
    const ownNumbers = unusualNumbers(typed, numbers, result.numbers);
    for (const at of showsSlots ? [] : parameterSlots(typed)) ownNumbers.delete(at);
    this.ownNumbers = ownNumbers;
    for (const piece of scanLine(typed, this.dialect)) this.spell(piece);
  }

  /** What follows the line's number. */
  get text(): string {
    const parts: string[] = [];
    for (const { from, spelling } of this.items) {
      if (this.ownNumbers.has(from)) parts.push(this.numberEscapes(from));
      const before = parts.at(-1) ?? "";
      parts.push(typeof spelling === "string" ? spelling : appendKeyword(before, spelling).slice(before.length));
    }
    const ending = this.numberEscapes(this.typed.length);
    const length = this.line.overruns ? `\\{length ${this.line.declaredLength}}` : "";
    return `${parts.join("").trimEnd()}${ending}${this.line.terminated ? "" : "\\{no enter}"}${length}`;
  }

  get plain(): PlainLine {
    return resolveEscapes(this.text, { backslashes: true, braces: true });
  }

  /** Escapes whatever would be misread. Returns whether anything was. */
  repair(vocabulary: Vocabulary): boolean {
    for (let repairs = 0; ; repairs++) {
      const difference = firstDifference(typeLine(this.plain, vocabulary).bytes, this.typed);
      if (difference < 0) return repairs > 0;
      const open = this.items.filter(({ isEscaped }) => !isEscaped);
      if (open.length === 0) throw new Error(`Line ${this.line.number} does not build from its own escapes.`);
      const nearest = open.find(({ from }) => from >= difference) ?? open.at(-1)!;
      for (const item of repairs < MOST_REPAIRS && repairs * open.length < MOST_WORK ? [nearest] : open) {
        item.spelling = escapeByte(this.typed[item.from]!, this.dialect);
        item.isEscaped = true;
      }
    }
  }

  private numberEscapes(at: number): string {
    const numbers = this.ownNumbers.get(at);
    if (!numbers) return "";
    return numbers.map((number) => `\\{=${writeExactNumber(number)}}`).join("") || "\\{=}";
  }

  private spell({ kind, from, to, code }: Piece): void {
    if (kind === "keyword") {
      this.items.push({ from, spelling: keywordAt(code, this.dialect)!, isEscaped: false });
      return;
    }
    for (let at = from; at < to; ) {
      const byte = this.typed[at]!;
      const end = Math.min(at + printedLength(byte), to);
      const isSplit = this.ownNumbers.has(at + 1) || this.ownNumbers.has(end - 1);
      const control = isSplit ? undefined : spellControl(this.typed.subarray(at, end));
      const spelling = control ?? (byte === CODE.space ? this.spellSpace(at, kind) : spellByte(byte, this.dialect));
      this.items.push({ from: at, spelling, isEscaped: spelling.length > 1 || spelling === KEPT_SPACE });
      at = control ? end : at + 1;
    }
  }

  private spellSpace(at: number, kind: Piece["kind"]): string {
    if (at === this.typed.length - 1) return KEPT_SPACE;
    const isInName = [at - 1, at + 1].every((each) => ALPHANUMERIC.test(String.fromCharCode(this.typed[each] ?? 0)));
    return kind === "string" || kind === "comment" || isInName ? " " : KEPT_SPACE;
  }
}
