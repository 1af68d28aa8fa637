import * as fs from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { Copy, CopyContent, Examined } from "../../internal.ts";

/**
 * What was learnt of each tape, in files named after all that went into learning it. A build that is interrupted
 * therefore goes on from where it stopped. Anything here can be made again.
 */
export class Cache {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
    fs.mkdirSync(folder, { recursive: true });
  }

  write(name: string, value: unknown): void {
    const path = join(this.folder, name);
    fs.writeFileSync(`${path}.new`, serialize(value));
    fs.renameSync(`${path}.new`, path);
  }

  /** Undefined if it is absent or spoilt. */
  read<T>(name: string): T | undefined {
    try {
      return deserialize(fs.readFileSync(join(this.folder, name)));
    } catch {
      return undefined;
    }
  }

  store(key: string, examined: readonly Examined[]): void {
    for (const [index, [, content]] of examined.entries()) this.write(`${key}-${index}`, content);
    // Written last, since it vouches for the others.
    this.write(
      key,
      examined.map(([copy]) => copy),
    );
  }

  copies(key: string): Copy[] | undefined {
    const copies = this.read<Copy[]>(key);
    if (!copies?.every((_, index) => fs.existsSync(join(this.folder, `${key}-${index}`)))) return undefined;
    // As they are read, the hashes would keep the whole of their file in memory.
    return copies.map((copy) => ({ ...copy, lineHashes: copy.lineHashes.slice() }));
  }

  content(key: string, index: number): CopyContent | undefined {
    return this.read(`${key}-${index}`);
  }

  remove(isUnwanted: (key: string) => boolean): void {
    for (const name of fs.readdirSync(this.folder)) {
      if (isUnwanted(name.replace(/-\d+$/, ""))) fs.rmSync(join(this.folder, name), { force: true });
    }
  }
}
