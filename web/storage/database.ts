import { type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { Emitter } from "../../src/internal.ts";
import { messageOf } from "../ui/format.ts";
import { migrate, STORE_NAMES, versionOf } from "./migrations.ts";
import { partId, type Records, type SessionRecord, type StoreName } from "./records.ts";

const NAME = "jszx";
/** Version 2 added the stores of parts, drafts and recordings. */
const SCHEMA_VERSION = 2;
const SAVED_ON_PURPOSE: readonly StoreName[] = ["takes", "saves"];
const HELD_BY_OLDER = "An older jszx in another tab is holding this browser's storage";

export type Write = { [Store in StoreName]: { store: Store; record: Records[Store] } }[StoreName];

/** Told of a record that cannot be read, once. The record stays where it is unless `discard` is called. */
type DamageHandler = (message: string, discard: () => void) => void;
type Writing = IDBPTransaction<unknown, StoreName[], "readwrite">;
/** What tabs tell each other: that a store has changed, or that files and parts have been deleted. */
type News = StoreName | "swept";

/**
 * IndexedDB, for all tabs at once. It emits any tab's `News`, and "health" when `trouble` changes. Nothing here
 * throws when storage is full or refused: reads find nothing, and writes say false.
 */
export class Database extends Emitter<Record<News | "health", []>> {
  /** Why work is not being kept, if it is not. */
  trouble: string | undefined;
  readonly #onDamage: DamageHandler;
  readonly #tabs: BroadcastChannel = new BroadcastChannel(NAME);
  readonly #reported: Set<string> = new Set();
  #connection: IDBPDatabase | undefined;
  #connecting: Promise<IDBPDatabase> | undefined;

  constructor(onDamage: DamageHandler) {
    super();
    this.#onDamage = onDamage;
    this.#tabs.onmessage = ({ data }: MessageEvent<News>): void => this.emit(data);
  }

  /** Every record of a store that can be read. */
  async all<Store extends StoreName>(store: Store): Promise<Records[Store][]> {
    return (await this.allIfReadable(store)) ?? [];
  }

  /** The same, but undefined if the store itself cannot be read just now. */
  async allIfReadable<Store extends StoreName>(store: Store): Promise<Records[Store][] | undefined> {
    const records = await this.#use((connection) => connection.getAll(store));
    return records?.flatMap((record) => this.#migrated(store, record) ?? []);
  }

  async get<Store extends StoreName>(store: Store, id: string): Promise<Records[Store] | undefined> {
    const record = await this.#use((connection) => connection.get(store, id));
    return record && this.#migrated(store, record);
  }

  /** False only if the record is known not to be there. One that cannot be read still is. */
  async mayHave(store: StoreName, id: string): Promise<boolean> {
    return (await this.#use((connection) => connection.count(store, id))) !== 0;
  }

  /** Writes all of the records or none. It is committed before it returns, so that it survives the page closing. */
  put(...writes: Write[]): Promise<boolean> {
    // Some browsers ask the user about this, so it waits until they have saved something on purpose.
    if (writes.some(({ store }) => SAVED_ON_PURPOSE.includes(store))) navigator.storage?.persist().catch(() => false);
    return this.#change([...new Set(writes.map(({ store }) => store))], (transaction) =>
      writes.map(({ store, record }) => transaction.objectStore(store).put({ ...record, version: versionOf(store) })),
    );
  }

  delete(store: StoreName, id: string): Promise<boolean> {
    return this.#change([store], (transaction) => [transaction.objectStore(store).delete(id)]);
  }

  /** Deletes the files and parts that neither a session nor the shelf refers to. */
  async sweep(): Promise<void> {
    const deleted = await this.#use(async (connection) => {
      const transaction = connection.transaction(["desks", "shelf", "files", "parts"], "readwrite");
      const sessions: Partial<SessionRecord>[] = await transaction.objectStore("desks").getAll();
      const used = new Set([...(await transaction.objectStore("shelf").getAllKeys()), ...sessions.flatMap(referredTo)]);
      const deletions: Promise<void>[] = [];
      for (const store of [transaction.objectStore("files"), transaction.objectStore("parts")]) {
        for (const id of await store.getAllKeys()) if (!used.has(id)) deletions.push(store.delete(id));
      }
      await Promise.all([...deletions, transaction.done]);
      return deletions.length;
    });
    if (deleted) this.#announce("swept");
  }

  reportDamage(store: StoreName, id: string, message: string): void {
    if (this.#reported.has(id)) return;
    this.#reported.add(id);
    this.#onDamage(message, () => this.delete(store, id));
  }

  #migrated<Store extends StoreName>(store: Store, record: { id: string }): Records[Store] | undefined {
    try {
      return migrate(store, record);
    } catch (error) {
      this.reportDamage(store, record.id, messageOf(error));
      return undefined;
    }
  }

  #connect(): Promise<IDBPDatabase> {
    let isNew = false;
    this.#connecting ??= openDB(NAME, SCHEMA_VERSION, {
      upgrade: (database, oldVersion) => {
        isNew = oldVersion === 0;
        const missing = STORE_NAMES.filter((store) => !database.objectStoreNames.contains(store));
        for (const store of missing) database.createObjectStore(store, { keyPath: "id" });
      },
      blocked: () => this.#setTrouble(HELD_BY_OLDER),
      blocking: () => this.#connection?.close(),
    })
      .then((connection) => {
        this.#connection = connection;
        if (this.trouble === HELD_BY_OLDER) this.#setTrouble(undefined);
        // The browser may have cleared the last one under a page that is still open.
        if (isNew) this.#announce("swept");
        return connection;
      })
      .finally(() => {
        this.#connecting = undefined;
      });
    return this.#connecting;
  }

  /**
   * With a connection at hand, `work` starts at once, as it must while the page is closing. A browser may close a
   * connection at any time, and each has its own error for that, so whatever fails is tried once more on a new one.
   */
  async #use<Result>(work: (connection: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> {
    const connection = this.#connection;
    try {
      if (connection) return await work(connection);
    } catch {
      connection?.close();
      if (this.#connection === connection) this.#connection = undefined;
    }
    try {
      return await work(this.#connection ?? (await this.#connect()));
    } catch (error) {
      this.#setTrouble(causeOf(error));
      return undefined;
    }
  }

  async #change(stores: StoreName[], request: (transaction: Writing) => Promise<unknown>[]): Promise<boolean> {
    const done = await this.#use((connection) => {
      const transaction = connection.transaction(stores, "readwrite");
      const requests = request(transaction);
      transaction.commit();
      return Promise.all([transaction.done, ...requests]);
    });
    if (!done) return false;
    this.#setTrouble(undefined);
    for (const store of stores) this.#announce(store);
    return true;
  }

  #announce(news: News): void {
    this.#tabs.postMessage(news);
    this.emit(news);
  }

  #setTrouble(trouble: string | undefined): void {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.emit("health");
  }
}

function causeOf(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") return "This browser's storage is full";
  if (name === "VersionError") return "This browser's storage belongs to a newer jszx";
  return "This browser has refused to store anything";
}

/** The ids of a session's files and parts. The record may be of any version, or damaged. */
function referredTo({ id, tape, sides, parts }: Partial<SessionRecord>): (string | undefined)[] {
  const tapes = [tape, sides].flat().map((each) => each?.id);
  return [...tapes, ...[parts ?? []].flat().map((key) => partId(id!, key))];
}
