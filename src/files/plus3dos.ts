import { viewOf } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import { createTape, type FileType, fileBlocks } from "../tape/index.ts";
import type { Contents, FileOptions } from "./format.ts";
import { tapeNameOf } from "./source.ts";

// The 128 bytes that a +3, a Next or esxDOS puts before a file on disk. They hold the fields of a tape's header.
const HEADER = { type: 15, length: 16, parameter1: 18, parameter2: 20, size: 128 } as const;
const TYPES: readonly FileType[] = ["program", "numbers", "characters", "code"];

/** The file as a tape that holds it alone. */
export function plus3dosContents(bytes: Uint8Array, { fileName }: FileOptions): Contents {
  const type = TYPES[bytes[HEADER.type]!];
  if (!type || bytes.length < HEADER.size) {
    throw new JszxError("This +3DOS file is not a program, an array or CODE, or its header is cut off.");
  }
  const word = (at: number): number => viewOf(bytes).getUint16(at, true);
  const data = bytes.subarray(HEADER.size, HEADER.size + word(HEADER.length));
  if (data.length < word(HEADER.length)) {
    throw new JszxError(`This +3DOS file is cut off: it has ${data.length} of its ${word(HEADER.length)} bytes.`);
  }
  const [parameter1, parameter2] = [word(HEADER.parameter1), word(HEADER.parameter2)];
  const header = { type, name: tapeNameOf(fileName), parameter1, parameter2 };
  return { kind: "tape", tape: createTape(fileBlocks(header, data)), notes: [] };
}
