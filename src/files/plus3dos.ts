import { HEADER_SIZE, plus3dosHeader } from "../disk/index.ts";
import { JszxError } from "../errors.ts";
import { createTape, fileBlocks } from "../tape/index.ts";
import type { Contents, FileOptions } from "./format.ts";
import { tapeNameOf } from "./source.ts";

/** A file from a disk, with its header, as a tape that holds it alone. */
export function plus3dosContents(bytes: Uint8Array, { fileName }: FileOptions): Contents {
  const header = plus3dosHeader(bytes);
  if (!header) throw new JszxError("This +3DOS file is not a program, an array or CODE, or its header is cut off.");
  const data = bytes.subarray(HEADER_SIZE, HEADER_SIZE + header.length);
  if (data.length < header.length) {
    throw new JszxError(`This +3DOS file is cut off: it has ${data.length} of its ${header.length} bytes.`);
  }
  return { kind: "tape", tape: createTape(fileBlocks({ ...header, name: tapeNameOf(fileName) }, data)), notes: [] };
}
