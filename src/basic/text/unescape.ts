import { CODE, codeOf, verbatim } from "../../basic-rom/index.ts";
import { excerpt } from "../problems.ts";
import { backslashByte, bas2tapBytes, bracedBytes, KEPT_SPACE } from "./escapes.ts";
import { readExactNumber } from "./exact-numbers.ts";

/** Which marks are escapes in a file, and not just characters. */
export interface EscapeStyle {
  readonly backslashes: boolean;
  readonly braces: boolean;
  readonly labels?: ReadonlyMap<string, number>;
}

/** A line with its escapes turned into `verbatim` characters, ready to be tokenised. */
export interface PlainLine {
  text: string;
  /** For each character of `text`, and one more, its index in the line as written. Absent if they are the same. */
  origins?: number[];
  /** `\{=…}`: the hidden number that goes before this index of `text`, or null for none. */
  readonly numbers: { at: number; bytes: Uint8Array | null }[];
  /** `\{length …}`: what to store as the line's length. */
  declaredLength?: number;
  /** `\{no enter}` */
  unterminated?: true;
  readonly faults: { at: number; message: string }[];
}

const BACKSLASH = /\\(?:\{[^{}]{0,40}\}|#\d{3}|[ '.:]{2}|[a-uA-U*\\@`])/;
const BRACES = /\{[^{}\\]{1,16}\}/;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]|\ufe0e|\ufe0f/;
const SPECIAL = new RegExp(
  `${BACKSLASH.source}|${BRACES.source}|@\\w[\\w.-]*|[${KEPT_SPACE}…]|${INVISIBLE.source}`,
  "g",
);

/** Takes one of the escapes that shape a line and put no character in it. */
function takeMark(line: PlainLine, content: string): boolean {
  const length = /^length +(\d+)$/i.exec(content)?.[1];
  const number = content.startsWith("=") ? readExactNumber(content.slice(1).trim()) : undefined;
  if (number || content === "=") line.numbers.push({ at: line.text.length, bytes: number ?? null });
  else if (length && Number(length) <= 0xffff) line.declaredLength = Number(length);
  else if (/^no +enter$/i.test(content)) line.unterminated = true;
  else return false;
  return true;
}

/** A label's name may have a hyphen in it, as in `@main-loop`. If there is no such label, the hyphen is a minus. */
function withLabel(found: string, labels: EscapeStyle["labels"]): string {
  const whole = labels?.get(found.slice(1).toLowerCase());
  if (whole !== undefined) return String(whole);
  return found.replace(/^@(\w+)/, (start, name: string) => String(labels?.get(name.toLowerCase()) ?? start));
}

function replacementOf(found: string, at: number, line: PlainLine, style: EscapeStyle): string {
  const asBytes = (bytes: readonly number[] | undefined): string => bytes?.map(verbatim).join("") ?? found;
  if (found === KEPT_SPACE) return verbatim(CODE.space);
  if (found === "…") return "...";
  if (found[0] === "@") return withLabel(found, style.labels);
  if (found[0] === "{") return style.braces ? asBytes(bas2tapBytes(found.slice(1, -1))) : found;
  if (found[0] !== "\\") return "";
  const content = found[1] === "{" ? found.slice(2, -1).trim() : undefined;
  if (content !== undefined && takeMark(line, content)) return "";
  const byte = content === undefined ? backslashByte(found.slice(1)) : undefined;
  const bytes = byte === undefined ? bracedBytes(content ?? "") : [byte];
  if (!bytes) {
    const advice = "Give a byte from 0 to 255 as \\{16}, a colour as \\{INK 2}, or a backslash as \\\\.";
    line.faults.push({ at, message: `${excerpt(found)} is not an escape. ${advice}` });
  }
  return asBytes(bytes);
}

export function resolveEscapes(written: string, style: EscapeStyle): PlainLine {
  const line: PlainLine = { text: "", numbers: [], faults: [] };
  const origins: number[] = [];
  let copied = 0;
  const copyTo = (end: number): void => {
    line.text += written.slice(copied, end);
    while (copied < end) origins.push(copied++);
  };
  SPECIAL.lastIndex = 0;
  for (let match = SPECIAL.exec(written); match; match = SPECIAL.exec(written)) {
    const { 0: found, index } = match;
    copyTo(index);
    const replacement = found[0] === "\\" && !style.backslashes ? found : replacementOf(found, index, line, style);
    if (replacement === found) {
      SPECIAL.lastIndex = index + 1;
      continue;
    }
    line.text += replacement;
    for (let count = replacement.length; count > 0; count--) origins.push(index);
    copied = index + found.length;
  }
  if (copied === 0) return { ...line, text: written };
  copyTo(written.length);
  return { ...line, origins: [...origins, written.length] };
}

/** The bytes of the inside of a string that `resolveEscapes` has been over; -1 for what the Spectrum lacks. */
export function stringCodes(inside: string): number[] {
  return Array.from(inside.replaceAll('""', '"'), codeOf);
}

/**
 * Braces are bas2tap's escapes unless a file uses backslash ones. If some of them can be nothing else, as `{INK 2}`
 * can, then it is the backslashes that are plain.
 * @returns also the first doubtful escape, such as `{A}`, if the braces rest on no better evidence
 */
export function chooseStyle(lines: readonly string[]): EscapeStyle & { doubt?: { line: number; at: number } } {
  let doubt: { line: number; at: number } | undefined;
  let hasBackslashes = false;
  for (const [line, text] of lines.entries()) {
    if (!/[\\{]/.test(text)) continue;
    for (const { 0: found, index: at } of text.matchAll(new RegExp(SPECIAL))) {
      if (found[0] === "\\") hasBackslashes = true;
      if (found[0] !== "{" || !bas2tapBytes(found.slice(1, -1))) continue;
      if (!/^\{\w{1,2}\}$/.test(found)) return { braces: true, backslashes: false };
      doubt ??= { line, at };
    }
  }
  return doubt && !hasBackslashes ? { braces: true, backslashes: true, doubt } : { braces: false, backslashes: true };
}
