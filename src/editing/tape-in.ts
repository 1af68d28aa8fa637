import { JszxError } from "../errors.ts";
import type { Contents } from "../files/index.ts";
import type { Tape } from "../tape/index.ts";
import { screenTape } from "./code-tape.ts";

/** What a file puts on a tape, if it is a tape, a recording, a disk, a listing or a screen. A screen gets `name`. */
export function tapeIn(contents: Contents, name: string): Tape {
  if ("tape" in contents) return contents.tape;
  if (contents.kind === "snapshot" && contents.snapshot.kind === "scr") return screenTape(name, contents.bytes);
  throw new JszxError("This is not a tape, a listing or a screen, so it cannot go on a tape.", { code: "not-a-tape" });
}
