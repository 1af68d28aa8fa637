import { assemble } from "./create.ts";
import { TapeError } from "./error.ts";
import { readCsw } from "./formats/csw.ts";
import { readPzx } from "./formats/pzx-read.ts";
import { readTap } from "./formats/tap.ts";
import { readTzx } from "./formats/tzx-read.ts";
import { foreignKind, identify } from "./identify.ts";
import { checkImageSize } from "./limits.ts";
import type { ParsedTape, Tape, TapeFormat } from "./tape.ts";

export interface ReadOptions {
  /** The file's name. It matters only when the contents leave the format in doubt. */
  readonly name?: string;
}

const IMAGE_READERS = { tap: readTap, tzx: readTzx, pzx: readPzx, csw: readCsw } as const;

/** Reads a TAP, TZX, PZX, CSW or WAV file. Damage becomes findings; only a file with nothing to keep throws. */
export function readTape(bytes: Uint8Array, options: ReadOptions = {}): Tape {
  if (bytes.length === 0) throw new TapeError("The file is empty.");
  const format: TapeFormat | "zip" | undefined = identify(bytes, options.name);
  if (format === "zip" || format === "wav") throw new TapeError("This is a ZIP archive: open it with openTape.");
  checkImageSize(bytes.length);
  if (!format) {
    const kind: string | undefined = foreignKind(bytes);
    throw new TapeError(kind ? `This is ${kind}.` : "This is not a tape: TAP, TZX, PZX, CSW, WAV and ZIP can be read.");
  }
  // Blocks are views of these bytes, and a subclass such as Node's Buffer would pass its own ways on to them.
  const parsed: ParsedTape = IMAGE_READERS[format](new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  if (parsed.blocks.length === 0 && parsed.findings.length > 0) {
    throw new TapeError(`The ${format.toUpperCase()} file is cut off or damaged before its first block.`);
  }
  return assemble(format, parsed);
}
