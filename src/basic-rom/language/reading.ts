import {
  afterKeyword,
  afterLiteral,
  afterName,
  afterSymbol,
  COST,
  costOfEnding,
  Expect,
  expected,
  type Move,
  type State,
} from "./grammar.ts";
import { type Dialect, type Keyword, TOKEN } from "./keywords.ts";
import { keywordsSpeltAt, type Spelt } from "./spellings.ts";

/** A stretch of a line, read as one thing. */
export interface Word {
  readonly kind: "keyword" | "name" | "number" | "string" | "comment" | "symbol" | "space";
  readonly from: number;
  readonly to: number;
  readonly keyword?: Keyword | undefined;
}

/** The cheapest way found to read the line up to `to` and be left in `state`. */
interface Path extends Word {
  readonly state: State;
  readonly cost: number;
  readonly previous: Path | undefined;
}

const SPACES = / +/y;
const STRING = /"[^"]*(?:""[^"]*)*"?/y;
const NUMBER = /(?:\d+\.?\d*|\.\d*)(?:E[+-]?\d+)?/y;
const WORD = /[A-Z][A-Z\d]*/y;
const MORE_WORDS = / +[A-Z\d]+/y;
const TARGET = /[A-Z](?: *[A-Z\d])*/y;
const SUBSCRIPT_OR_DOLLAR = / *[($]/y;
const MOST_WORDS_IN_NAME = 6;
/** Nothing longer is looked up or looked into, which keeps the search linear. */
const LONGEST_NAME = 40;

function isLetter(character: string | undefined): boolean {
  return character !== undefined && ((character >= "A" && character <= "Z") || (character >= "a" && character <= "z"));
}

/** Finds the likeliest reading of a line, as the cheapest path through all the ways to split it into words. */
export class Reader {
  private readonly capitals: string;
  /** If the line's command is in capitals, a word in lower case is more likely a name. */
  private readonly keywordsInCapitals: boolean;
  private readonly paths: Path[][] = [];
  /** Of the last word that names were looked for in. */
  private wordEnd: number = 0;
  private readonly spelt: Spelt[][] = [];

  /** @param text printable ASCII, with anything else left to stand for itself */
  constructor(
    private readonly text: string,
    private readonly dialect: Dialect,
    private readonly isKnown: (name: string) => boolean,
  ) {
    this.capitals = text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
    this.keywordsInCapitals = /^[ \d]*[A-Z]{2}/.test(text);
  }

  read(from: number, state: State): Word[] {
    this.paths[from] = [{ kind: "space", from, to: from, keyword: undefined, state, cost: 0, previous: undefined }];
    for (let at = from; at < this.text.length; at++) {
      for (const path of this.paths[at] ?? []) this.extend(path);
    }
    const total = (path: Path): number => path.cost + costOfEnding(path.state);
    const words: Word[] = [];
    let last = this.paths[this.text.length]!.reduce((best, path) => (total(path) < total(best) ? path : best));
    for (; last.previous; last = last.previous) words.push(last);
    return words.reverse();
  }

  private add(previous: Path, kind: Word["kind"], to: number, [state, slip]: Move, extra = 0, keyword?: Keyword): void {
    const path = { kind, from: previous.to, to, keyword, state, cost: previous.cost + slip + extra, previous };
    this.paths[to] ??= [];
    const rivals = this.paths[to];
    const rival = rivals.findIndex((other) => other.state === state && other.keyword === keyword);
    if (rival < 0) rivals.push(path);
    else if (path.cost < rivals[rival]!.cost) rivals[rival] = path;
  }

  /** Where a match that starts here ends; 0 if there is none. */
  private endOf(pattern: RegExp, at: number): number {
    pattern.lastIndex = at;
    return pattern.test(this.capitals) ? pattern.lastIndex : 0;
  }

  private keywordsAt(at: number): Spelt[] {
    this.spelt[at] ??= keywordsSpeltAt(this.capitals, at, this.dialect);
    return this.spelt[at];
  }

  /** Is this place inside a word, with no change of case to mark it? */
  private isSeamless(at: number): boolean {
    const { text } = this;
    return isLetter(text[at - 1]) && isLetter(text[at]) && text[at - 1]! >= "a" === text[at]! >= "a";
  }

  private extend(path: Path): void {
    const { state, to: at } = path;
    const character = this.capitals[at]!;
    if (path.keyword?.code === TOKEN.REM) this.add(path, "comment", this.text.length, [Expect.command, 0]);
    else if (character === " ") this.add(path, "space", this.endOf(SPACES, at), [state, 0]);
    else if (character === '"') this.add(path, "string", this.endOf(STRING, at), afterLiteral(state));
    else if (this.endOf(NUMBER, at)) this.add(path, "number", this.endOf(NUMBER, at), afterLiteral(state));
    else if (!isLetter(character)) {
      if (this.keywordsAt(at).length > 0) this.addKeywords(path);
      else this.add(path, "symbol", at + 1, afterSymbol(state, character));
    } else if (expected(state) === Expect.target) this.add(path, "name", this.endOf(TARGET, at), afterName(state));
    else if (expected(state) === Expect.letter) this.add(path, "name", at + 1, afterName(state));
    else {
      const isCommand = this.addKeywords(path) && expected(state) === Expect.command;
      if (!isCommand) this.addNames(path);
    }
  }

  /** Returns whether one of them fits here as a word by itself. */
  private addKeywords(path: Path): boolean {
    const { text } = this;
    let fits = false;
    const before = text[(path.kind === "space" ? path.from : path.to) - 1];
    for (const { keyword, to } of this.keywordsAt(path.to)) {
      const move = afterKeyword(path.state, keyword, before === "(" || before === ",");
      const isInWord = this.isSeamless(path.to) || this.isSeamless(to);
      if (isInWord && move[1] > 0) continue;
      const touches = isInWord || (isLetter(text[to - 1]) && /\d/.test(text[to] ?? ""));
      const looksLikeName = touches && this.keywordsInCapitals && text[path.to]! >= "a";
      this.add(path, "keyword", to, move, looksLikeName ? COST.unknownNameInWord : COST.keyword, keyword);
      fits ||= move[1] === 0 && !touches;
    }
    return fits;
  }

  private addNames(path: Path): void {
    const from = path.to;
    if (from >= this.wordEnd) this.wordEnd = this.endOf(WORD, from);
    const end = this.wordEnd;
    const move = afterName(path.state);
    if (move[1] === 0) {
      for (let to = from + 1; to < Math.min(end, from + LONGEST_NAME); to++) {
        const endsAtKeyword = this.keywordsAt(to).some(({ keyword }) => keyword.role === "operator");
        if (endsAtKeyword) this.add(path, "name", to, move, this.costOfName(path, to));
      }
    }
    this.add(path, "name", end, move, this.costOfName(path, end));
    if (move[1] > 0 || end - from > LONGEST_NAME) return;
    let to = this.endOf(MORE_WORDS, end);
    for (let count = 1; to && count < MOST_WORDS_IN_NAME; count++, to = this.endOf(MORE_WORDS, to)) {
      if (this.isKnown(this.text.slice(from, to).toLowerCase().replace(/ +/g, " "))) this.add(path, "name", to, move);
    }
  }

  private costOfName({ to: from, state }: Path, to: number): number {
    if (to - from > LONGEST_NAME) return COST.unknownName;
    const name = this.text.slice(from, to);
    // Strings and arrays have one-letter names, and nothing else can be meant by one.
    const continuesName = expected(state) === Expect.operatorOrName;
    if (this.endOf(SUBSCRIPT_OR_DOLLAR, to)) return name.length > 1 || continuesName ? COST.keywordAsUnknownName : 0;
    const isKeyword = this.keywordsAt(from).some((spelt) => spelt.to === to);
    const inCapitals = name === this.capitals.slice(from, to);
    if (!continuesName && this.isKnown(name.toLowerCase())) {
      return isKeyword && inCapitals && !this.isKnown(name) ? COST.nameInOtherCase : 0;
    }
    if (isKeyword && (inCapitals || !this.keywordsInCapitals)) return COST.keywordAsUnknownName;
    const mayHoldKeyword = !inCapitals && /[A-Z]{2}/.test(name);
    return mayHoldKeyword || this.isSeamless(from) || this.isSeamless(to) ? COST.unknownNameInWord : COST.unknownName;
  }
}
