import { decodeText } from "../../text.ts";
import { checkSourceSize, withLineFeeds } from "./line-ends.ts";

/** Reads a text in UTF-8, UTF-16 or Windows-1252, and turns any system's line ends into line feeds. */
export function decodeListing(source: string | Uint8Array, name: string): string {
  checkSourceSize(source.length, name);
  return withLineFeeds(typeof source === "string" ? source : decodeText(source));
}
