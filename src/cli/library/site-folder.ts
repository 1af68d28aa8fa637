import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { JszxError } from "../../index.ts";
import type { Addresses } from "../../internal.ts";
import { digest } from "./digest.ts";

/** The folder in a site where a build keeps what it needs for the next. */
export const WORK_FOLDER = ".jszx";
const RECORD_VERSION = 1;

/** What the builds so far have left in a site. */
interface SiteRecord {
  readonly version: number;
  /** Stands for all that went into the site. Empty while its files are being replaced. */
  readonly edition: string;
  /** Each file that a build wrote, with its digest; while it is being replaced, with the old one and the new. */
  readonly files: Readonly<Record<string, readonly string[]>>;
  readonly addresses: Addresses;
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/**
 * The folder that a site is built into. New files wait in the work folder until all are ready, and are then moved
 * into place. No file is replaced or deleted unless a build wrote it.
 */
export class SiteFolder {
  readonly path: string;
  readonly record: SiteRecord;
  /** Files that a build wrote and somebody then changed, and that this build replaces. */
  readonly edited: string[] = [];
  readonly #work: string;
  readonly #files: Map<string, string> = new Map();
  readonly #waiting: string[] = [];

  constructor(path: string) {
    this.path = path;
    this.#work = join(path, WORK_FOLDER);
    this.record = this.#readRecord();
    this.#refuseIfOthers("index.html");
    fs.mkdirSync(this.#work, { recursive: true });
    const lock = join(this.#work, "lock");
    if (fs.existsSync(lock) && isRunning(Number(fs.readFileSync(lock, "utf8")))) {
      throw new JszxError(`Another build is writing ${path}. Wait for it, or if there is none, delete ${lock}.`);
    }
    fs.writeFileSync(lock, String(process.pid));
  }

  /** Whether the site is already of this edition, with none of its files missing. */
  holds(edition: string): boolean {
    return (
      this.record.edition === edition &&
      Object.keys(this.record.files).every((name) => fs.existsSync(join(this.path, name)))
    );
  }

  add(name: string, data: string | Uint8Array): void {
    const [known, ...others] = this.record.files[name] ?? [];
    const own = digest(data);
    this.#files.set(name, own);
    if (known === own && others.length === 0 && fs.existsSync(join(this.path, name))) return;
    if (!this.#isUnchanged(name, [own, ...(this.record.files[name] ?? [])])) {
      this.#refuseIfOthers(name);
      if (fs.existsSync(join(this.path, name))) this.edited.push(join(this.path, name));
    }
    if (this.#waiting.length === 0) fs.mkdirSync(join(this.#work, "new"), { recursive: true });
    fs.writeFileSync(this.#waitingPath(this.#waiting.push(name) - 1), data);
  }

  /** Puts in place all that was added, and removes what earlier builds wrote and this one did not. */
  commit(edition: string, addresses: Addresses): { written: number; removed: number } {
    const old = this.record.files;
    const files = Object.fromEntries([...this.#files].map(([name, own]) => [name, [own]]));
    const changing = Object.fromEntries(this.#waiting.map((name) => [name, [...(old[name] ?? []), ...files[name]!]]));
    this.#writeRecord({ version: RECORD_VERSION, edition: "", files: { ...old, ...changing }, addresses });
    // New names first, so that even after a power cut no page links to a file that is not there.
    for (const isNew of [true, false]) {
      for (const [index, name] of this.#waiting.entries()) {
        if (Object.hasOwn(old, name) === isNew) continue;
        fs.mkdirSync(dirname(join(this.path, name)), { recursive: true });
        fs.renameSync(this.#waitingPath(index), join(this.path, name));
      }
    }
    const stale = Object.keys(old).filter((name) => !this.#files.has(name) && this.#isUnchanged(name, old[name]!));
    for (const name of stale) this.#remove(name);
    this.#writeRecord({ version: RECORD_VERSION, edition, files, addresses });
    return { written: this.#waiting.length, removed: stale.length };
  }

  close(): void {
    for (const name of ["new", "lock"]) fs.rmSync(join(this.#work, name), { recursive: true, force: true });
  }

  #waitingPath(index: number): string {
    return join(this.#work, "new", String(index));
  }

  #isUnchanged(name: string, digests: readonly string[]): boolean {
    const path = join(this.path, name);
    return (
      Boolean(fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) &&
      digests.includes(digest(fs.readFileSync(path)))
    );
  }

  #refuseIfOthers(name: string): void {
    const path = join(this.path, name);
    if (Object.hasOwn(this.record.files, name) || !fs.lstatSync(path, { throwIfNoEntry: false })) return;
    throw new JszxError(
      `${path} was not written by jszx, and would be overwritten. Move it, or choose another folder.`,
      {
        code: "exists",
      },
    );
  }

  #remove(name: string): void {
    fs.rmSync(join(this.path, name));
    for (
      let folder = dirname(name);
      folder !== "." && fs.readdirSync(join(this.path, folder)).length === 0;
      folder = dirname(folder)
    ) {
      fs.rmdirSync(join(this.path, folder));
    }
  }

  #readRecord(): SiteRecord {
    const path = join(this.#work, "site.json");
    if (!fs.existsSync(path)) return { version: RECORD_VERSION, edition: "", files: {}, addresses: {} };
    let record: SiteRecord | undefined;
    try {
      record = JSON.parse(fs.readFileSync(path, "utf8"));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
    if (record && record.version > RECORD_VERSION)
      throw new JszxError(`${this.path} was built by a newer jszx. Update to rebuild it.`);
    const isInSite = (name: string): boolean => !name.split(/[\\/]/).includes("..");
    if (record?.files && record.addresses && Object.keys(record.files).every(isInSite)) return record;
    throw new JszxError(
      `${path} is damaged, so jszx cannot tell its own files from yours. Build into an empty folder.`,
    );
  }

  #writeRecord(record: SiteRecord): void {
    const path = join(this.#work, "site.json");
    fs.writeFileSync(`${path}.new`, JSON.stringify(record));
    fs.renameSync(`${path}.new`, path);
  }
}
