import { type BasicFile, describeGap, surveyIfDamaged } from "../basic/index.ts";
import {
  appendKeyword,
  CODE,
  type Dialect,
  dialectOf,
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
import { printableName } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";
import { escapeHtml } from "./pages/html.ts";

/** A program as LIST shows it. */
export interface ShownListing {
  readonly name: string;
  /** Each with its number, right-aligned in four columns; or a remark, which begins with "#". */
  readonly lines: readonly string[];
  /** The same lines, coloured and linked. A graphics character is an element of class `g` followed by its code. */
  readonly markup: string;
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

/** Gives the anchor of the line where a jump lands: the first with that number or more. */
function anchorFinder(rising: readonly ProgramLine[], prefix: string): (wanted: number) => string | undefined {
  return (wanted) => {
    let [low, high] = [0, rising.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (rising[middle]!.number < wanted) low = middle + 1;
      else high = middle;
    }
    return rising[low] && prefix + rising[low]!.number;
  };
}

/** A program's lines, with a remark wherever something is doubtful or cannot be listed. */
async function rowsOf(
  file: BasicFile,
  machine?: ModelId,
): Promise<{ rows: (ProgramLine | string)[]; dialect: Dialect }> {
  const survey = await surveyIfDamaged(file, machine);
  if (survey) {
    const rows = survey.parts.flatMap((part) => {
      if ("bytes" in part) return `Damaged, and not listed: ${describeGap(part)}.`;
      return part.doubt ? [`Doubtful: line ${part.line.number} ${part.doubt}.`, part.line] : part.line;
    });
    return { rows, dialect: dialectOf(survey.machine) };
  }
  const program = file.data.subarray(0, file.header.parameter2);
  const { lines, end } = readLines(program);
  const rest =
    lines.length > 0 && end < program.length ? [`The last ${program.length - end} bytes are not BASIC.`] : [];
  return { rows: [...lines, ...rest], dialect: dialectOf(machine ?? dialectUsed(program)) };
}

/** Lists a program for reading, with the keywords of the machine that runs it. Its lines' anchors begin with `prefix`. */
export async function showListing(file: BasicFile, prefix: string, machine?: ModelId): Promise<ShownListing> {
  const { rows, dialect } = await rowsOf(file, machine);
  const rising: ProgramLine[] = [];
  for (const row of rows) if (typeof row !== "string" && row.number > (rising.at(-1)?.number ?? -1)) rising.push(row);
  const anchorOf = anchorFinder(rising, prefix);
  const anchored = new Set(rising);
  const shown = [...(file.remarks ?? []), ...rows].map((row): [text: string, markup: string] => {
    if (typeof row === "string") return [`# ${row}`, `<mark># ${escapeHtml(row)}\n</mark>`];
    const number = String(row.number);
    const id = prefix + number;
    const margin = " ".repeat(Math.max(0, NUMBER_WIDTH - number.length));
    const start = anchored.has(row)
      ? `<span id="${id}">${margin}<a href="#${id}" tabindex="-1">${number}</a>`
      : `<span>${margin}${number}`;
    return [
      `${margin}${number} ${lineText(row.body, dialect)}`,
      `${start} ${lineMarkup(row.body, dialect, anchorOf)}\n</span>`,
    ];
  });
  return {
    name: printableName(file.header.name),
    lines: shown.map(([text]) => text),
    markup: shown.map(([, markup]) => markup).join(""),
  };
}

export const withoutNumber = (line: string): string => line.replace(/^ *\d+ /, "");
