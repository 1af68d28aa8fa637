import type { Block } from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { latin1Bytes } from "../text.ts";
import { readPzx } from "./pzx-read.ts";
import { TZX_SIGNATURE } from "./tzx-layout.ts";
import { readTzx } from "./tzx-read.ts";

const TZX_START: Uint8Array = latin1Bytes(`${TZX_SIGNATURE}\x01\x14`);
/** These say where a block came from, and not what it is. */
const OF_ORIGIN: readonly string[] = ["offset", "seconds", "source"];

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  if ("length" in a && "length" in b) {
    const others = b as ArrayLike<unknown>;
    return a.length === b.length && Array.prototype.every.call(a, (each, i) => isSame(each, others[i]));
  }
  const keys: string[] = [...Object.keys(a), ...Object.keys(b)].filter((key) => !OF_ORIGIN.includes(key));
  return keys.every((key) => isSame(Reflect.get(a, key), Reflect.get(b, key)));
}

/** The very bytes that a block was read from, if they are of this format and it has not been changed since. */
export function asRead(block: Block, format: "tzx" | "pzx"): Uint8Array | undefined {
  if (block.source?.format !== format) return undefined;
  const { bytes } = block.source;
  const { blocks } =
    format === "pzx" ? readPzx(bytes) : readTzx(new ByteWriter().bytes(TZX_START).bytes(bytes).finish());
  return isSame(blocks[0], block) ? bytes : undefined;
}
