import { JszxError } from "../../errors.ts";

const LARGEST_SOURCE = 4 * 1024 * 1024;

export function checkSourceSize(size: number, name: string): void {
  if (size <= LARGEST_SOURCE) return;
  throw new JszxError(`${name} is larger than the limit of 4 MB for a listing. No Spectrum could hold it.`, {
    code: "limit",
  });
}

/** Turns any system's line ends into line feeds. */
export function withLineFeeds(text: string): string {
  // DOS and CP/M end a text with Ctrl-Z.
  return text.replaceAll("\u001a", "").replace(/\r\r?\n|[\r\u0085\u2028\u2029]/g, "\n");
}
