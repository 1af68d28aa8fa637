import { checkBytes } from "../arguments.ts";
import { JszxError } from "../errors.ts";
import { unpadded } from "../files/index.ts";
import { decodeText } from "../text.ts";
import { parseTrainers, type Trainer } from "./pokes.ts";

const LARGEST_POK = 1_000_000;

/** Reads a POK file, in UTF-8, UTF-16 or Windows-1252. */
export function readPok(file: Uint8Array): Trainer[] {
  const bytes = checkBytes("The file of readPok", file);
  if (bytes.length > LARGEST_POK) throw new JszxError("This is too big to be a POK file.", { code: "limit" });
  return parseTrainers(decodeText(unpadded(bytes)));
}
