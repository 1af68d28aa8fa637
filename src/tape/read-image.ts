import { assemble } from "./create.ts";
import { DISK_READERS } from "./disks/index.ts";
import { TapeError } from "./error.ts";
import { cannotOpen, type ForeignFormat, foreignFormat } from "./foreign.ts";
import { readCsw } from "./formats/csw.ts";
import { readPzx } from "./formats/pzx-read.ts";
import { readTap } from "./formats/tap.ts";
import { readTzx } from "./formats/tzx-read.ts";
import { identify } from "./identify.ts";
import { checkImageSize, MAX_IMAGE_BYTES } from "./limits.ts";
import { isAudioFormat, type RecordingOptions } from "./recording/index.ts";
import type { ParsedTape, Tape, TapeFormat } from "./tape.ts";

export interface ReadOptions extends RecordingOptions {
  /** The file's name. It matters only when the contents leave the format in doubt. */
  readonly name?: string;
}

const IMAGE_READERS = { tap: readTap, tzx: readTzx, pzx: readPzx, csw: readCsw, ...DISK_READERS } as const;

export function notATape(start: Uint8Array, size: number = start.length): TapeError {
  const foreign: ForeignFormat | undefined = foreignFormat(start);
  if (foreign) return cannotOpen(foreign);
  if (size === 0) return new TapeError("The file is empty.", { code: "empty" });
  const limit: string = size > MAX_IMAGE_BYTES ? ", and is past the limit of 64 MB for a tape image" : "";
  return new TapeError(`This is not a tape${limit}: TAP, TZX, PZX, CSW, recordings and ZIP can be read.`, {
    code: "unknown-format",
  });
}

/** `readTape` without recordings, so that a bundle which needs only this leaves their code out. */
export function readTapeImage(bytes: Uint8Array, options: ReadOptions = {}): Tape {
  const format: TapeFormat | "zip" | undefined = identify(bytes, options.name);
  if (!format) throw notATape(bytes);
  if (format === "zip") throw new TapeError("This is a ZIP archive: open it with openTape.", { code: "needs-open" });
  if (isAudioFormat(format)) throw new TapeError("This is a recording: open it with openTape.", { code: "needs-open" });
  if (options.takes?.length)
    throw new TapeError("This is no recording, so it cannot have further takes.", { code: "not-audio" });
  checkImageSize(bytes.length);
  // Blocks are views of these bytes, and a subclass such as Node's Buffer would pass its own ways on to them.
  const parsed: ParsedTape = IMAGE_READERS[format](new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
  if (parsed.blocks.length === 0 && parsed.findings.length > 0) {
    throw new TapeError(`The ${format.toUpperCase()} file is cut off or damaged before its first block.`);
  }
  return assemble(format, parsed);
}
