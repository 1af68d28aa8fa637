import { joinBytes } from "../bytes.ts";
import type { Header, Health } from "../tape/index.ts";
import { NO_AUTOSTART } from "./text/directives.ts";

/** A program or an array, as it is on tape. */
export interface BasicFile {
  readonly header: Header;
  readonly data: Uint8Array;
  /** If it is "damaged", its listing marks the lines that show signs of that. */
  readonly health?: Health;
  /** The stretches of `data` that a recording lost or left in doubt, each from its first byte to just past its last. */
  readonly unheard?: readonly (readonly [from: number, to: number])[];
  /** Sentences about how it was repaired, for the top of its listing. */
  readonly remarks?: readonly string[];
}

/** The file that SAVE would make of a program in memory. */
export function programFile(
  { program, variables }: { program: Uint8Array; variables: Uint8Array },
  name = "program",
  autostart: number = NO_AUTOSTART,
): BasicFile {
  const data = joinBytes([program, variables]);
  return {
    header: { type: "program", name, length: data.length, parameter1: autostart, parameter2: program.length },
    data,
  };
}
