import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import Encoding from "encoding-japanese";

/**
 * The text of a file in UTF-8, UTF-16 or Windows-1252. The detector is asked about Unicode only: a listing has too few
 * letters beyond ASCII for any guess between code pages, and a wrong one turns its pound signs into something else.
 */
export function decodeText(bytes: Uint8Array): string {
  const encoding = Encoding.detect(bytes, ["UTF16LE", "UTF16BE", "UTF8"]) || "windows-1252";
  return legacyHookDecode(bytes, encoding.replace("UTF", "UTF-"));
}
