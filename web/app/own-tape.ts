import { type Block, createTape, type Tape, writeTape } from "../../src/index.ts";
import { readTapeImage } from "../../src/internal.ts";
import type { Session } from "../session/session.ts";
import type { Database } from "../storage/database.ts";
import type { SavedFile } from "../storage/records.ts";
import { messageOf } from "../ui/format.ts";
import { newId } from "../ui/id.ts";

export interface OwnFile {
  readonly record: SavedFile;
  /** What one SAVE wrote. */
  readonly tape: Tape;
}

const CUT_SHORT = "The SAVE had not finished, so its file was not stored.";

/** Keeps the user's own tape in the database. It is whatever any tab has saved, in the order that it was saved. */
export class OwnTape {
  files: readonly OwnFile[] = [];
  readonly #session: Session;
  readonly #database: Database;
  /** Not yet in the database, perhaps because it is full. They stay on the tape meanwhile. */
  readonly #unstored: Set<SavedFile> = new Set();
  #justSaved: string | undefined;
  /** Counts refreshes and additions, so that a reading of the database that either has overtaken is not believed. */
  #changes: number = 0;

  constructor(session: Session, database: Database) {
    this.#session = session;
    this.#database = database;
    session.on("saved", (blocks) => {
      this.#justSaved = this.#add(blocks);
    });
    const moveOn = (): void => {
      this.#justSaved = undefined;
    };
    session.on("leaving", () => {
      moveOn();
      if (session.player.machine.deck.saving) session.player.notify(CUT_SHORT, { kind: "error" });
    });
    session.on("program", ({ program, cause }) => {
      // The last lines that were typed may be noticed only after the SAVE that holds them.
      const saved = this.justSaved?.tape.files[0];
      if (cause !== "loaded" || saved?.type !== "program" || saved.header!.parameter2 !== program.length) moveOn();
    });
    database.on("takes", () => this.refresh());
    database.on("health", () => database.trouble === undefined && this.#store());
    // A page that comes back from the browser's cache has missed what other tabs said meanwhile.
    addEventListener("pageshow", ({ persisted }) => persisted && this.refresh());
  }

  /** What the running program saved last, until the program changes. */
  get justSaved(): OwnFile | undefined {
    return this.files.find(({ record }) => record.id === this.#justSaved);
  }

  isStored({ record }: OwnFile): boolean {
    return !this.#unstored.has(record);
  }

  async refresh(): Promise<void> {
    const change = ++this.#changes;
    const stored = await this.#database.allIfReadable("takes");
    if (!stored || change !== this.#changes) return;
    const records = new Map([...stored, ...this.#unstored].map((record) => [record.id, record]));
    const known = new Map(this.files.map((file) => [file.record.id, file]));
    const inOrder = [...records.values()].sort((a, b) => a.time - b.time);
    const files = inOrder.flatMap((record) => known.get(record.id) ?? this.#read(record) ?? []);
    const ids = (list: readonly OwnFile[]): string => list.map(({ record }) => record.id).join();
    if (ids(files) !== ids(this.files)) this.#set(files);
  }

  /** Copies a file that came with a saved machine on to the user's own tape. */
  copy({ blocks }: Tape): void {
    this.#add(blocks);
    this.#set(this.files);
  }

  /** False if storage would not let it go. */
  async remove(file: OwnFile): Promise<boolean> {
    if (!this.#unstored.delete(file.record) && !(await this.#database.delete("takes", file.record.id))) return false;
    this.#set(this.files.filter((other) => other !== file));
    return true;
  }

  async putBack(file: OwnFile): Promise<void> {
    this.#unstored.add(file.record);
    this.#set([...this.files, file].sort((a, b) => a.record.time - b.record.time));
    await this.#store();
  }

  #add(blocks: readonly Block[]): string {
    const tape = createTape(blocks);
    // Later than the last one even if the clock has been put back, since the order matters to a loader.
    const time = Math.max(Date.now(), (this.files.at(-1)?.record.time ?? 0) + 1);
    const record = { id: newId(), time, bytes: writeTape(tape, "tzx").bytes };
    this.#changes++;
    this.#unstored.add(record);
    this.files = [...this.files, { record, tape }];
    this.#store();
    return record.id;
  }

  async #store(): Promise<void> {
    const records = [...this.#unstored];
    if (records.length === 0) return;
    const stored = await this.#database.put(...records.map((record) => ({ store: "takes" as const, record })));
    if (stored) for (const record of records) this.#unstored.delete(record);
    this.#session.emit("own-tape");
  }

  #read(record: SavedFile): OwnFile | undefined {
    try {
      return { record, tape: readTapeImage(record.bytes) };
    } catch (error) {
      this.#database.reportDamage("takes", record.id, `A file on your own tape is damaged. ${messageOf(error)}`);
      return undefined;
    }
  }

  #set(files: readonly OwnFile[]): void {
    this.files = files;
    this.#session.ownTape = createTape(files.flatMap(({ tape }) => tape.blocks));
  }
}
