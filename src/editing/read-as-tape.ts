import { JszxError } from "../errors.ts";
import { type AnyFileOptions, type Contents, readAnyFile } from "../files/index.ts";
import type { Tape, TapeInput } from "../tape/index.ts";
import { screenTape } from "./code-tape.ts";

/** Reads whatever can be put on a tape: a tape, a recording, a disk, a listing or a screen. */
export async function readAsTape(input: TapeInput, options: AnyFileOptions): Promise<{ tape: Tape; notes: string[] }> {
  const contents: Contents = await readAnyFile(input, options);
  if ("tape" in contents) return contents;
  if (contents.kind !== "snapshot" || contents.snapshot.kind !== "scr") {
    throw new JszxError("This is not a tape, a listing or a screen, so it cannot go on a tape.", {
      code: "not-a-tape",
    });
  }
  const name: string = (contents.name ?? options.fileName ?? "").replace(/^.*[/\\]|\.[^.]*$/gs, "");
  return { tape: screenTape(name, contents.bytes), notes: contents.notes };
}
