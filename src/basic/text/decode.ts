import { JszxError } from "../../errors.ts";

const LARGEST_SOURCE = 4 * 1024 * 1024;

/** Windows-1252 from 0x80 to 0x9F. Some releases of Node decode it as Latin-1, which has control codes there. */
const WINDOWS_1252 = "€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008dŽ\u008f\u0090‘’“”•–—˜™š›œ\u009džŸ";

function utf16Encoding(bytes: Uint8Array): string | undefined {
  const [first, second, third, fourth] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && !second && third && !fourth && bytes.length > 3)) {
    return "utf-16le";
  }
  return (first === 0xfe && second === 0xff) || (!first && second && !third && fourth) ? "utf-16be" : undefined;
}

function decodeBytes(bytes: Uint8Array): string {
  const encoding = utf16Encoding(bytes);
  if (encoding) return new TextDecoder(encoding).decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const text = new TextDecoder("windows-1252").decode(bytes);
    return text.replace(/[\u0080-\u009f]/g, (character) => WINDOWS_1252[character.charCodeAt(0) - 0x80]!);
  }
}

/** Reads a text in UTF-8, UTF-16 or Windows-1252, and turns any system's line ends into line feeds. */
export function decodeListing(source: string | Uint8Array, name: string): string {
  if (source.length > LARGEST_SOURCE) {
    throw new JszxError(`${name} is larger than the limit of 4 MB for a listing. No Spectrum could hold it.`);
  }
  const text = typeof source === "string" ? source : decodeBytes(source);
  // DOS and CP/M end a text with Ctrl-Z.
  return text.replaceAll("\u001a", "").replace(/\r\r?\n|[\r\u0085\u2028\u2029]/g, "\n");
}
