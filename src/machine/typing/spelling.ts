import {
  appendKeyword,
  assignedNames,
  CODE,
  type Dialect,
  dialectOf,
  keywordAt,
  lineText,
  readLines,
  readVariables,
  SYSVAR,
  TOKEN,
  type Token,
  tokenise,
  toUnicode,
  verbatim,
} from "../../basic-rom/index.ts";
import type { Board } from "../../ula/index.ts";
import { commandOn, ENTER, keyingOf, LEFT, RIGHT } from "./layout.ts";
import type { Draft, Step } from "./state.ts";

// The one-line editor wants each keyword as one key. People spell them. So the typist keeps what was spelt, works
// out the bytes that it stands for, and edits the line with the machine's own keys until it holds them.

function between(board: Board, from: number, to: number): Uint8Array {
  return board.read(from, Math.max(0, to - from));
}

/** The steps that turn one run of bytes into another, with the cursor starting at `cursor`. */
function edits(from: readonly number[], to: readonly number[], cursor: number): Step[] {
  let start = 0;
  while (start < from.length && from[start] === to[start]) start++;
  let tail = 0;
  const longestTail = Math.min(from.length, to.length) - start;
  while (tail < longestTail && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const end = from.length - tail;
  if (start === end && from.length === to.length) return [];
  const repeat = (count: number, step: Step): Step[] => Array.from({ length: count }, () => step);
  return [
    ...repeat(Math.abs(end - cursor), end < cursor ? LEFT : RIGHT),
    ...repeat(end - start, "erase"),
    ...to.slice(start, to.length - tail),
    ...repeat(cursor === from.length ? tail : 0, RIGHT),
  ];
}

/** The line that is being edited, at a moment when the editor is waiting. */
export class CommandLine {
  private readonly dialect: Dialect;
  private readonly bytes: number[];
  private readonly cursor: number;
  private readonly names: Set<string>;

  constructor(board: Board) {
    // A 128K is only in this editor when it is being a 48K.
    this.dialect = board.model.basic === "ts2068" ? dialectOf(board.model.id) : "48";
    const [program, variables, start, end, cursor] = [
      SYSVAR.PROG,
      SYSVAR.VARS,
      SYSVAR.E_LINE,
      SYSVAR.WORKSP,
      SYSVAR.K_CUR,
    ].map((address) => board.peekWord(address)) as [number, number, number, number, number];
    // The line ends with ENTER and a marker.
    this.bytes = [...between(board, start, end - 2)];
    this.cursor = Math.max(0, Math.min(cursor - start, this.bytes.length));
    const { lines } = readLines(between(board, program, variables));
    this.names = assignedNames(lines.map(({ body }) => lineText(body, this.dialect)));
    for (const { name } of readVariables(between(board, variables, start)).variables) this.names.add(name);
  }

  /** The draft that the line still shows, or a new one if something else has changed the line. */
  resume(draft: Draft | null): Draft {
    const before = this.bytes.slice(0, this.cursor);
    // CAPS LOCK may have made capitals of what was typed.
    const folded = (bytes: number[]): string => bytes.map((byte) => toUnicode(byte)?.toUpperCase() ?? byte).join();
    if (draft && folded([...draft.kept, ...draft.shown]) === folded(before)) return draft;
    // Letters just before the cursor may yet become part of a keyword.
    const start = before.findLastIndex((byte) => !/[a-z<>]/i.test(String.fromCharCode(byte))) + 1;
    const shown = before.slice(start);
    return { kept: before.slice(0, start), typed: String.fromCharCode(...shown), shown };
  }

  /** Changes the draft's text, and returns the steps that bring the line into step with it. */
  retype(draft: Draft, typed: string): Step[] {
    const prefix = this.spell(draft.kept).text;
    const { text, tokens } = this.read(prefix + typed, prefix.length, false);
    const shown = tokens.flatMap(({ code, from, to }) => {
      if (from >= prefix.length) return [code];
      // A keyword that began before the draft stays as letters until ENTER.
      return Array.from(text.slice(prefix.length, to), (letter) => letter.charCodeAt(0));
    });
    const steps = edits(draft.shown, shown, draft.shown.length);
    Object.assign(draft, { typed, shown });
    return steps;
  }

  /** Takes back one character, or all of a keyword that a space has finished. */
  backspace(draft: Draft): Step[] {
    if (draft.typed === "") return this.cursor > 0 ? ["erase"] : [];
    const prefix = this.spell(draft.kept).text;
    const last = this.tokenise(prefix + draft.typed).at(-1);
    const isWholeKeyword = last?.kind === "keyword" && last.from >= prefix.length && draft.typed.endsWith(" ");
    return this.retype(draft, draft.typed.slice(0, isWholeKeyword ? last.from - prefix.length : -1));
  }

  /** Deletes the whole line. */
  clear(): Step[] {
    return edits(this.bytes, [], this.cursor);
  }

  /** ENTER, after making keywords of any that moving the cursor has left as letters. */
  finish(): Step[] {
    if (!this.bytes.every(keyingOf)) return [ENTER];
    const spelt = this.spell(this.bytes);
    const { tokens } = this.read(spelt.text, 0, true);
    const isLetters = ({ kind, code, from }: Token): boolean =>
      kind === "keyword" && spelt.starts.includes(from) && this.bytes[spelt.starts.indexOf(from)] !== code;
    const first = tokens.findIndex(isLetters);
    if (first < 0) return [ENTER];
    const kept = this.bytes.slice(0, spelt.starts.indexOf(tokens[first]!.from));
    return [...edits(this.bytes, [...kept, ...tokens.slice(first).map(({ code }) => code)], this.cursor), ENTER];
  }

  private tokenise(text: string): Token[] {
    return tokenise(text, { dialect: this.dialect, names: this.names });
  }

  /** Bytes as text, with the place in the text where each begins. */
  private spell(bytes: readonly number[]): { text: string; starts: number[] } {
    let text = "";
    let isLiteral = false;
    let isComment = false;
    const starts = bytes.map((byte) => {
      const keyword = isLiteral || isComment ? undefined : keywordAt(byte, this.dialect);
      if (keyword && /[a-z\d]$/i.test(text)) text += " ";
      const piece = keyword ? appendKeyword("", keyword) : byte === CODE.firstBlock ? undefined : toUnicode(byte);
      const start = text.length;
      text += piece ?? verbatim(byte);
      if (byte === CODE.quote) isLiteral = !isLiteral;
      if (keyword?.code === TOKEN.REM) isComment = true;
      return start;
    });
    return { text, starts };
  }

  /** Tokenises a line. Those who know the keyboard may type `j""` for LOAD "": a lone letter is its key's command. */
  private read(text: string, start: number, isFinished: boolean): { text: string; tokens: Token[] } {
    const tokens = this.tokenise(text);
    const lineNumber = /^[ \d]*/.exec(text)![0].length;
    const lone = tokens.find(({ kind, from }, index) => {
      const before = tokens[index - 1];
      const follows = before?.code === TOKEN.THEN || (before?.code === CODE.colon && before.kind === "symbol");
      if (kind !== "name" || from < start || !(follows || from === lineNumber)) return false;
      // NEW would wipe out the program of anyone who types "a" and ENTER.
      return /^[b-z](?![a-z]| *[=($])/i.test(text.slice(from)) && (isFinished || from + 1 < text.length);
    });
    if (!lone) return { text, tokens };
    const expanded = `${text.slice(0, lone.from)}${commandOn(text[lone.from]!)} ${text.slice(lone.to)}`;
    return this.read(expanded, start, isFinished);
  }
}
