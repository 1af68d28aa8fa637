import { TapeError } from "../error.ts";
import { printable, printableName } from "../text.ts";

const NAME_LENGTH: number = 10;
const LONGEST_FILE_NAME: number = 60;
const FIRST_UDG: number = 0x90;
/** Windows takes these for devices, whatever extension follows. */
const DEVICE: RegExp = /^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))/i;

/** The Spectrum's code for a character, as a character. */
function codeOf(character: string): string | undefined {
  if (/^[ -~]$/.test(character)) return character;
  const codes: string[] = Array.from({ length: FIRST_UDG }, (_, code) => String.fromCharCode(code));
  return codes.find((code) => printableName(code) === character);
}

/** A name as a header spells it, with one character for each byte. */
export function headerName(name: string): string {
  const codes: (string | undefined)[] = [...name].map(codeOf);
  if (codes.length <= NAME_LENGTH && !codes.includes(undefined)) return codes.join("");
  const stranger: string | undefined = [...name][codes.indexOf(undefined)];
  const cause: string = stranger ? `the Spectrum has no "${printable(stranger)}"` : "it is longer than ten characters";
  throw new TapeError(`"${printable(name)}" cannot name a file on tape: ${cause}.`, { code: "bad-name" });
}

/** The nearest that a header can come to any text: no accents, and ten characters. */
export function nearestHeaderName(text: string): string {
  const plain: string = text.normalize("NFD").replace(/\p{M}/gu, "");
  return [...plain]
    .slice(0, NAME_LENGTH)
    .map((character) => codeOf(character) ?? "?")
    .join("");
}

function safeFileName(name: string): string {
  const kept: string = name
    .normalize()
    .replace(/[^\p{L}\p{N} .,()+_-]+/gu, "_")
    .replace(/ +/g, " ");
  const short: string = [...kept.replace(/^[ ._-]+/, "")].slice(0, LONGEST_FILE_NAME).join("");
  return short.replace(/[ ._]+$/, "").replace(DEVICE, "$&_");
}

/**
 * Names from a tape, as names for files, without extensions. Each is legal on any system, stays in its folder, and
 * differs from the others even where case is ignored. One with nothing usable in it is "untitled".
 */
export function safeFileNames(names: readonly string[]): string[] {
  const folded = (name: string): string => name.normalize("NFKC").toUpperCase();
  const bases: string[] = names.map((name) => safeFileName(name) || "untitled");
  const wanted: Set<string> = new Set(bases.map(folded));
  const copies: Map<string, number> = new Map();
  return bases.map((base) => {
    let copy: number = (copies.get(folded(base)) ?? 0) + 1;
    // A second GAME must not take the name of a program that is really called GAME-2.
    while (copy > 1 && wanted.has(folded(`${base}-${copy}`))) copy++;
    copies.set(folded(base), copy);
    return copy > 1 ? `${base}-${copy}` : base;
  });
}
