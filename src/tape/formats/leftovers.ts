import { paddingStart } from "../bytes.ts";
import type { Finding } from "../tape.ts";
import { atPlace, counted } from "../text.ts";

/** What to say of bytes after the last block that make no block themselves. */
export function leftoverFinding(bytes: Uint8Array, offset: number): Finding {
  const what: string = counted(bytes.length - offset, "byte");
  if (offset >= paddingStart(bytes)) {
    const message: string = `The file ends with ${what} of padding${atPlace({ offset })}; nothing is lost.`;
    return { severity: "note", code: "padding", offset, message };
  }
  const message: string = `The file ends with ${what} of junk${atPlace({ offset })}; the blocks before it are kept.`;
  return { severity: "warning", code: "junk", offset, message };
}

export function skippedFinding(offset: number, next: number): Finding {
  const message: string = `Junk${atPlace({ offset })} is skipped for ${counted(next - offset, "byte")}; the tape goes on after it.`;
  return { severity: "warning", code: "junk", offset, message };
}

/** What to say of a block, other than one of bytes, that the end of the file cuts short. */
export function cutOffFinding(block: number, offset: number, kept: boolean): Finding {
  const outcome: string = kept ? "what there is of it is kept" : "too little of it is left to use";
  const message: string = `Block ${block + 1}${atPlace({ offset })} is cut off by the end of the file; ${outcome}.`;
  return { severity: "error", code: "cut-off", block: kept ? block : undefined, offset, message };
}
