import { type Block, createTape, readTape, type Tape, writeTape } from "../../src/index.ts";
import type { Session } from "../session/session.ts";
import type { Database } from "../storage/database.ts";
import type { SavedFile as Take } from "../storage/records.ts";
import { messageOf } from "../ui/format.ts";
import { newId } from "../ui/id.ts";

export interface OwnFile {
  readonly take: Take;
  readonly tape: Tape;
}

/** The user's own tape, which is whatever any tab has saved, in the order that it was saved. */
export class OwnTape {
  files: readonly OwnFile[] = [];
  /** What the running machine saved last, if it has saved anything. */
  justSaved: OwnFile | undefined;
  readonly #session: Session;
  readonly #database: Database;
  /** Not yet in the database, perhaps because it is full. They stay on the tape meanwhile. */
  readonly #unstored: Set<Take> = new Set();

  constructor(session: Session, database: Database) {
    this.#session = session;
    this.#database = database;
    session.player.follow((machine) => [machine.on("saved", () => this.#record(machine.deck.ownTape))]);
    session.player.on("machine", () => {
      this.justSaved = undefined;
    });
    database.on("takes", () => this.refresh());
    database.on("health", () => database.trouble === undefined && this.#store());
  }

  async refresh(): Promise<void> {
    const takes = new Map([...(await this.#database.all("takes")), ...this.#unstored].map((take) => [take.id, take]));
    const files = [...takes.values()].sort((a, b) => a.time - b.time).flatMap((take) => this.#read(take) ?? []);
    const ids = (list: readonly OwnFile[]): string => list.map(({ take }) => take.id).join();
    if (ids(files) !== ids(this.files)) this.#set(files);
  }

  async remove(take: Take): Promise<void> {
    this.#unstored.delete(take);
    await this.#database.delete("takes", take.id);
    await this.refresh();
  }

  async putBack(take: Take): Promise<void> {
    this.#unstored.add(take);
    await this.#store();
    await this.refresh();
  }

  #record(grown: Tape): void {
    const tape = createTape(grown.blocks.slice(this.#blocks().length));
    if (tape.blocks.length === 0) return;
    // Later than the last one even if the clock has been put back, since the order matters to a loader.
    const time = Math.max(Date.now(), (this.files.at(-1)?.take.time ?? 0) + 1);
    const take = { id: newId(), time, bytes: writeTape(tape, "tzx").bytes };
    this.#unstored.add(take);
    this.justSaved = { take, tape };
    this.files = [...this.files, this.justSaved];
    this.#session.ownTape = grown;
    this.#store();
  }

  async #store(): Promise<void> {
    const takes = [...this.#unstored];
    if (takes.length === 0) return;
    const stored = await this.#database.put(...takes.map((record) => ({ store: "takes" as const, record })));
    if (stored) for (const take of takes) this.#unstored.delete(take);
  }

  #read(take: Take): OwnFile | undefined {
    try {
      return this.files.find((file) => file.take.id === take.id) ?? { take, tape: readTape(take.bytes) };
    } catch (error) {
      this.#database.reportDamage("takes", take.id, `A file on your own tape is damaged. ${messageOf(error)}`);
      return undefined;
    }
  }

  #blocks(): Block[] {
    return this.files.flatMap(({ tape }) => tape.blocks);
  }

  #set(files: readonly OwnFile[]): void {
    this.files = files;
    this.#session.ownTape = createTape(this.#blocks());
  }
}
