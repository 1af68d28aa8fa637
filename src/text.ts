import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { chardet } from "jschardet";

/** A listing has too few letters beyond ASCII to tell one 8-bit code page from another, so only one is offered. */
const ENCODINGS: string[] = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"];

/** The text of a file in UTF-8, UTF-16 or Windows-1252. The detector is large: reach this through `import()`. */
export function decodeText(bytes: Uint8Array): string {
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 });
  // It names no encoding for what it takes to be binary, and spells UTF-16LE with a second hyphen.
  return legacyHookDecode(bytes, encoding?.replace("16-", "16") ?? "windows-1252");
}
