import { createHash, type Hash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { osPath } from "../paths.ts";

/** A stream costs more to set up than a tape does to read, so only recordings get one. */
const MOST_READ_AT_ONCE = 2 ** 22;

const finish = (hash: Hash): string => hash.digest("hex").slice(0, 24);

/** A name for some data that no other data will have. */
export function digest(...parts: readonly (string | Uint8Array)[]): string {
  return finish(
    parts.reduce((hash, part) => hash.update(`${Buffer.byteLength(part)}:`).update(part), createHash("sha256")),
  );
}

export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  if (statSync(osPath(path)).size <= MOST_READ_AT_ONCE) return finish(hash.update(readFileSync(osPath(path))));
  for await (const chunk of createReadStream(osPath(path), { highWaterMark: 2 ** 18 })) hash.update(chunk);
  return finish(hash);
}
