import {
  appendKeyword,
  CODE,
  type Dialect,
  dialectUsed,
  keywordAt,
  lineText,
  type Piece,
  type ProgramLine,
  printedLength,
  readLines,
  scanLine,
  TOKEN,
  toUnicode,
} from "../basic-rom/index.ts";
import type { TapeFile } from "../tape/index.ts";
import { escapeHtml } from "./pages/html.ts";

/** A program as LIST shows it. */
export interface ShownListing {
  readonly name: string;
  /** Each with its number, right-aligned in four columns. */
  readonly lines: readonly string[];
  /** The same lines, coloured and linked. A graphics character is an element of class `g` followed by its code. */
  readonly markup: string;
  /** How many bytes after the last line are not BASIC. */
  readonly unlisted: number;
}

/** A number after one of these is a line. */
const JUMPS: readonly number[] = [TOKEN["GO TO"], TOKEN["GO SUB"], TOKEN.RUN, TOKEN.RESTORE, TOKEN.LIST, TOKEN.LLIST];
const CONTROLS: readonly string[] = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB"];
const NUMBER_WIDTH = 4;

const CHARACTERS: readonly string[] = Array.from({ length: 256 }, (_, code) => {
  const text = escapeHtml(toUnicode(code) ?? "");
  return code > CODE.firstBlock && text ? `<i class="g${code}">${text}</i>` : text;
});

/** Text in a line, with any keywords spelt out and any colour codes named. */
function textMarkup(bytes: Uint8Array, dialect: Dialect): string {
  let markup = "";
  for (let at = 0; at < bytes.length; at += printedLength(bytes[at]!)) {
    const code = bytes[at]!;
    const keyword = code >= CODE.firstUdg ? keywordAt(code, dialect) : undefined;
    const control = CONTROLS[code - CODE.ink];
    if (keyword) markup += escapeHtml(appendKeyword(markup.slice(-1), keyword).slice(markup ? 1 : 0));
    else if (control)
      markup += `<small>${control} ${bytes.subarray(at + 1, at + printedLength(code)).join(",")}</small>`;
    else markup += CHARACTERS[code];
  }
  return markup;
}

function lineMarkup(body: Uint8Array, dialect: Dialect, anchorOf: (line: number) => string | undefined): string {
  const pieces: Piece[] = scanLine(body, dialect);
  let markup = "";
  /** The characters since the last piece of another kind. */
  let run = "";
  let last = " ";
  let afterJump = false;
  for (const [index, { kind, from, to, code }] of pieces.entries()) {
    if (kind === "character") {
      run += CHARACTERS[code];
      last = String.fromCharCode(code);
      continue;
    }
    if (kind === "hidden-number") {
      const digits = /(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)? *$/i.exec(run.slice(-40))?.[0] ?? "";
      const endsStatement = (pieces[index + 1]?.code ?? CODE.colon) === CODE.colon;
      const anchor = afterJump && endsStatement && run.trimStart() === digits && anchorOf(Number(digits));
      markup += run.slice(0, run.length - digits.length);
      if (digits) markup += anchor ? `<a href="#${anchor}">${digits}</a>` : `<var>${digits}</var>`;
    } else if (kind === "keyword") {
      const spelt = appendKeyword(last, keywordAt(code, dialect)!).slice(1);
      markup += `${run}<b>${escapeHtml(spelt)}</b>`;
      last = spelt.at(-1)!;
    } else {
      const text = textMarkup(body.subarray(from, to), dialect);
      markup += run + (kind === "control" ? text : `<span class="${kind}">${text}</span>`);
      if (kind === "string") last = '"';
    }
    run = "";
    afterJump = kind === "keyword" && JUMPS.includes(code);
  }
  return markup + run;
}

/** Lists a program for reading. Its lines' anchors begin with `prefix`. */
export function showListing(
  { name, data, header }: Pick<TapeFile, "name" | "data" | "header">,
  prefix: string,
): ShownListing {
  const program = data.subarray(0, header?.parameter2);
  const dialect = dialectUsed(program);
  const { lines, end } = readLines(program);
  // A jump goes to the first line with that number or more.
  const rising: ProgramLine[] = [];
  for (const line of lines) if (line.number > (rising.at(-1)?.number ?? -1)) rising.push(line);
  const anchorOf = (wanted: number): string | undefined => {
    let [low, high] = [0, rising.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rising[middle]!.number < wanted) low = middle + 1;
      else high = middle;
    }
    return rising[low] && prefix + rising[low]!.number;
  };
  const anchored = new Set(rising);
  const rows = lines.map((line) => {
    const number = String(line.number);
    const id = prefix + number;
    const margin = " ".repeat(Math.max(0, NUMBER_WIDTH - number.length));
    const start = anchored.has(line)
      ? `<span id="${id}">${margin}<a href="#${id}" tabindex="-1">${number}</a>`
      : `<span>${margin}${number}`;
    return `${start} ${lineMarkup(line.body, dialect, anchorOf)}\n</span>`;
  });
  return {
    name,
    lines: lines.map(({ number, body }) => `${String(number).padStart(NUMBER_WIDTH)} ${lineText(body, dialect)}`),
    markup: rows.join(""),
    unlisted: program.length - end,
  };
}

export const withoutNumber = (line: string): string => line.replace(/^ *\d+ /, "");
