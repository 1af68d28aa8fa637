import { uint } from "../bytes.ts";
import { crc32 } from "./crc.ts";

/** The upper half of code page 437, which the ZIP format gives to names that are not Unicode. */
const CP437: string =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";
const UNICODE_PATH: number = 0x7075;

/** The body of one of the fields that follow a file's name. */
export function extraField(extra: Uint8Array, id: number): Uint8Array | undefined {
  for (let at = 0; at < extra.length; at += 4 + uint(extra, at + 2, 2)) {
    if (uint(extra, at, 2) === id) return extra.subarray(at + 4, at + 4 + uint(extra, at + 2, 2));
  }
  return undefined;
}

/** A file's name, with "/" between folders and with accents composed, as they are typed. */
export function entryName(stored: Uint8Array, extra: Uint8Array): string {
  const field: Uint8Array | undefined = extraField(extra, UNICODE_PATH);
  // The field has the checksum of the name that it stands for, in case a later program changed only that.
  const bytes: Uint8Array = field?.[0] === 1 && uint(field, 1, 4) === crc32(stored) ? field.subarray(5) : stored;
  // macOS and Linux write UTF-8 without setting the flag that says so.
  const utf8: string = new TextDecoder().decode(bytes);
  const name: string = utf8.includes("\ufffd")
    ? Array.from(bytes, (byte) => CP437[byte - 0x80] ?? String.fromCharCode(byte)).join("")
    : utf8;
  return name.normalize().replaceAll("\\", "/");
}
