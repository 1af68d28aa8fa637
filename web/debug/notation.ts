/** The machine-code view shows every address and value in hexadecimal, so it reads them that way too. */
import { hex, JszxError, type Names } from "../../src/index.ts";

const HEX = /^(?:\$|#|&|0x)?([\da-f]+)h?$/i;
/** One digit means the same in either base, and may be the end of a name such as PO-ALL-6. */
const OFFSET = /(?<=[+-] *)\d[\da-f]+$/i;

/** A name such as "STRMS+12", with its offset in hexadecimal. */
export function withHexOffset(name: string | undefined): string | undefined {
  return name?.replace(/(?<=\+)\d\d+$/, (offset) => hex(Number(offset), 2));
}

/** A byte or a word, with or without a `$`. Throws if it does not fit. */
export function readHex(text: string, digits: 2 | 4): number {
  const shown = text.trim().slice(0, 20);
  const value = Number.parseInt(HEX.exec(text.trim())?.[1] ?? "", 16);
  const most = 16 ** digits - 1;
  if (value <= most) return value;
  const range = `Numbers here are hexadecimal, from ${hex(0, digits)} to ${hex(most, digits)}`;
  const decimal =
    /^\d+$/.test(shown) && Number(shown) <= most ? `: ${shown} in decimal is ${hex(Number(shown), digits)}` : "";
  throw new JszxError(`“${shown}” ${Number.isNaN(value) ? "is not a number" : "does not fit"}. ${range}${decimal}.`);
}

/** An address in hexadecimal, or by name. A symbol that looks like a number, such as `add`, is the symbol. */
export function readPlace(text: string, names: Names): { address: number; rom?: number } {
  if (!names.hasSymbol(text.trim()) && HEX.test(text.trim())) return { address: readHex(text, 4) };
  try {
    if (/^\s*[\d%]/.test(text)) return { address: readHex(text, 4) };
    return names.parse(text.trim().replace(OFFSET, "$$$&"));
  } catch (error) {
    if (!(error instanceof JszxError) || error.code !== "unknown-name") throw error;
    throw new JszxError(
      `Nothing is named “${text.trim().slice(0, 40)}”. Give an address as 8000, or a name such as CLS.`,
    );
  }
}
