import fc from "fast-check";
import { test } from "vitest";
import { decodeText } from "../../src/text.ts";

const ascii = fc.string({ maxLength: 30 });
const textWith = (letters) =>
  fc
    .array(fc.oneof(ascii, fc.constantFrom(...letters, "\n", "\t", "\f", "\x1a")), { maxLength: 12 })
    .map((parts) => `10 ${parts.join("")}`);
const WINDOWS = { "“": 0x93, "”": 0x94, "’": 0x92, "–": 0x96, "€": 0x80 };
const ANY = "£©↑▀█▐“”áñИ";

test.each([
  ["UTF-8", ANY, (text) => Buffer.from(text)],
  ["UTF-8 with a mark", ANY, (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", ANY, (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", ANY, (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["UTF-16 with no mark", ANY, (text) => Buffer.from(text, "utf16le")],
  ["big-endian UTF-16 with no mark", ANY, (text) => Buffer.from(text, "utf16le").swap16()],
  ["Windows-1252", "£©ü“”’–€", (text) => Uint8Array.from(text, (letter) => WINDOWS[letter] ?? letter.charCodeAt(0))],
])("%s is read, however short and whatever few letters it has beyond ASCII", (_, letters, encode) => {
  fc.assert(
    fc.property(textWith(letters), (text) => decodeText(encode(text)) === text),
    { seed: 1, numRuns: 300 },
  );
});
