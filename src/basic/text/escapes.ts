import { CODE, type Dialect, keywordAt, keywords, TOKEN, toUnicode } from "../../basic-rom/index.ts";

// What each escape stands for. Those of zmakebas, BasinC and bas2tap are all read; only the first kind is written.

/** A space that `build` must keep. */
export const KEPT_SPACE = "␣";
const COPYRIGHT = 0x7f;

/** The control codes from 0x10 up. */
const CONTROLS = ["INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "AT", "TAB"];
const BASINC_CONTROLS = "ipfbvoat";

function control(index: number, [first, second]: readonly number[]): number[] | undefined {
  const code = CODE.ink + index;
  if (index < 0 || first === undefined || (code === CODE.at) !== (second !== undefined)) return undefined;
  if (code === CODE.tab) return [code, first & 0xff, first >> 8];
  return second === undefined ? [code, first] : [code, first, second];
}

function namedControl(text: string): number[] | undefined {
  const [, name = "", values = ""] = /^([a-z]+) *(\d+(?: *, *\d+)?)$/i.exec(text) ?? [];
  return control(CONTROLS.indexOf(name.toUpperCase()), values.split(",").map(Number));
}

/** BasinC's runs of controls, such as `i2p7` or `vi`. */
function basincControls(text: string): number[] | undefined {
  const parts = text.toLowerCase().match(/v[in]|a\d+,\d+|[ipfbvot]\d+/g) ?? [];
  if (text === "" || parts.join("").length !== text.length) return undefined;
  return parts.flatMap((part) => {
    const values = part.replace("vi", "v1").replace("vn", "v0").slice(1).split(",").map(Number);
    // BasinC gives TAB one byte, and writes its second as an escape of its own.
    return [CODE.ink + BASINC_CONTROLS.indexOf(part[0]!), ...values];
  });
}

function namedKeyword(text: string): number[] | undefined {
  const name = text.toUpperCase().replaceAll(" ", "");
  const all = [...keywords("128"), ...keywords("ts2068")];
  const keyword = all.find((candidate) => candidate.name.replaceAll(" ", "") === name);
  return keyword && [keyword.code];
}

function inRange(bytes: number[] | undefined): number[] | undefined {
  return bytes?.every((byte) => byte <= 0xff) ? bytes : undefined;
}

/** The bytes for what is between the braces of `\{…}`. */
export function bracedBytes(text: string): number[] | undefined {
  // zmakebas reads numbers as C does.
  if (/^0[0-7]+$/.test(text)) return inRange([Number.parseInt(text, 8)]);
  if (/^(\d+|0x[\da-f]+)$/i.test(text)) return inRange([Number(text)]);
  return inRange(namedControl(text) ?? basincControls(text) ?? namedKeyword(text));
}

/** The byte for what follows a backslash, when that is not a brace. */
export function backslashByte(text: string): number | undefined {
  if (text.startsWith("#")) return inRange([Number(text.slice(1))])?.[0];
  if (text.length === 2) {
    // Each character is a column of the block: ' is its top, . its bottom and : both.
    const column = (character: string): number => [0, 1, 4, 5][" '.:".indexOf(character)]!;
    return CODE.firstBlock + 2 * column(text[0]!) + column(text[1]!);
  }
  if (text === "*") return COPYRIGHT;
  return /[a-u]/i.test(text)
    ? CODE.firstUdg + text.toLowerCase().charCodeAt(0) - "a".charCodeAt(0)
    : text.charCodeAt(0);
}

/** The bytes for what is between the braces of bas2tap's `{…}`. */
export function bas2tapBytes(text: string): number[] | undefined {
  if (/^\(c\)$/i.test(text)) return [COPYRIGHT];
  if (/^[a-u]$/i.test(text)) return [backslashByte(text)!];
  if (/^[\da-f]{2}$/i.test(text)) return [Number.parseInt(text, 16)];
  if (/^-[1-8]$/.test(text)) return [CODE.firstBlock + (Number(text[1]) % 8)];
  if (/^\+[1-8]$/.test(text)) return [CODE.firstUdg - 1 - (Number(text[1]) % 8)];
  return inRange(namedControl(text));
}

/** An escape that gives this byte wherever it stands. */
export function escapeByte(byte: number, dialect: Dialect): string {
  if (byte === CODE.space) return KEPT_SPACE;
  const keyword = byte >= CODE.firstUdg ? keywordAt(byte, dialect) : undefined;
  if (keyword) return `\\{${keyword.name}}`;
  const isUdg = byte >= CODE.firstUdg && byte < TOKEN.RND;
  return isUdg ? `\\${String.fromCharCode("a".charCodeAt(0) + byte - CODE.firstUdg)}` : `\\{${byte}}`;
}

/** A byte as itself if it has a character of its own, or else as an escape. */
export function spellByte(byte: number, dialect: Dialect): string {
  const hasCharacter = byte >= CODE.space && byte < CODE.firstUdg && byte !== CODE.firstBlock;
  return hasCharacter ? toUnicode(byte)!.replace("\\", "\\\\") : escapeByte(byte, dialect);
}

/** A colour or position code with its arguments, if these bytes begin with one that makes sense. */
export function spellControl([code = 0, first, second]: Uint8Array): string | undefined {
  const name = CONTROLS[code - CODE.ink];
  if (!name || first === undefined) return undefined;
  if (code <= CODE.over) return first <= 9 ? `\\{${name} ${first}}` : undefined;
  if (second === undefined || first > 31 || second > 31) return undefined;
  return code === CODE.at ? `\\{AT ${first},${second}}` : `\\{TAB ${first + 256 * second}}`;
}

/** Any bytes in quotes: a file's name, or the value of a string. */
export function spellString(bytes: Uint8Array): string {
  const spell = (byte: number): string => {
    if (byte === CODE.quote) return '""';
    return byte === "{".charCodeAt(0) ? escapeByte(byte, "48") : spellByte(byte, "48");
  };
  return `"${Array.from(bytes, spell).join("")}"`;
}
