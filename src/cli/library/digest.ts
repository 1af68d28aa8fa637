import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { osPath } from "../paths.ts";

const finish = (hash: Hash): string => hash.digest("hex").slice(0, 24);

/** A name for some data that no other data will have. */
export function digest(...parts: readonly (string | Uint8Array)[]): string {
  return finish(
    parts.reduce((hash, part) => hash.update(`${Buffer.byteLength(part)}:`).update(part), createHash("sha256")),
  );
}

export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(osPath(path), { highWaterMark: 2 ** 18 })) hash.update(chunk);
  return finish(hash);
}
