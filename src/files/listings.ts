import { buildListing, decodeListing, describeProblem, isListing } from "../basic/index.ts";
import { JszxError } from "../errors.ts";
import { readTapeImage } from "../tape/index.ts";
import type { Contents, FileOptions } from "./format.ts";

const MOST_WARNINGS = 5;

export function isListingFile(head: Uint8Array): boolean {
  return isListing(decodeListing(head, ""));
}

export async function listingContents(bytes: Uint8Array, { fileName, machine }: FileOptions): Promise<Contents> {
  const build = await buildListing([{ name: fileName || "listing", text: bytes }], { machine });
  const said = (severity: string): string[] =>
    build.problems.filter((problem) => problem.severity === severity).map(describeProblem);
  if (!build.tape) {
    const [first, ...others] = said("error");
    const more = others.length > 0 ? ` (and ${others.length} more)` : "";
    throw new JszxError(`${first}${more}`, { code: "listing-errors" });
  }
  const notes = said("warning").slice(0, MOST_WARNINGS);
  return { kind: "listing", bytes, tape: readTapeImage(build.tape), model: build.machine, notes };
}
