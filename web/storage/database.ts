import { type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { Emitter } from "../ui/emitter.ts";
import { messageOf } from "../ui/format.ts";
import { checked, RECORD_VERSION, type Records, STORE_NAMES, type StoreName } from "./records.ts";

const NAME = "jszx";
const SCHEMA_VERSION = 1;

export type Write = { [Store in StoreName]: { store: Store; record: Records[Store] } }[StoreName];

/** Told of a record that cannot be read, once. The record stays where it is unless `discard` is called. */
type DamageHandler = (message: string, discard: () => void) => void;

/**
 * IndexedDB, for all tabs at once. It emits a store's name when any tab changes that store, and "health" when
 * `trouble` changes. Nothing here throws when storage is full or refused: reads find nothing, and writes say false.
 */
export class Database extends Emitter<StoreName | "health"> {
  /** Why work is not being kept, if it is not. */
  trouble: string | undefined;
  readonly #onDamage: DamageHandler;
  readonly #tabs: BroadcastChannel = new BroadcastChannel(NAME);
  readonly #reported: Set<string> = new Set();
  #connection: IDBPDatabase | undefined;

  constructor(onDamage: DamageHandler) {
    super();
    this.#onDamage = onDamage;
    this.#tabs.onmessage = ({ data }: MessageEvent<StoreName>): void => this.emit(data);
  }

  async open(): Promise<void> {
    try {
      this.#connection = await openDB(NAME, SCHEMA_VERSION, {
        upgrade: (database) => {
          for (const store of STORE_NAMES) database.createObjectStore(store, { keyPath: "id" });
        },
        blocking: () => this.#connection?.close(),
      });
    } catch (error) {
      this.#setTrouble(causeOf(error));
    }
  }

  async all<Store extends StoreName>(store: Store): Promise<Records[Store][]> {
    const records = await this.#read((connection) => connection.getAll(store));
    return (records ?? []).flatMap((record) => this.#checked(store, record) ?? []);
  }

  async get<Store extends StoreName>(store: Store, id: string): Promise<Records[Store] | undefined> {
    const record = await this.#read((connection) => connection.get(store, id));
    return record && this.#checked(store, record);
  }

  /** Writes all of the records or none. It is committed before it returns, so that it survives the page closing. */
  put(...writes: Write[]): Promise<boolean> {
    // Some browsers ask the user about this, so it waits until they have saved something on purpose.
    if (writes.some(({ store }) => store === "takes" || store === "saves"))
      navigator.storage?.persist().catch(() => false);
    return this.#change([...new Set(writes.map(({ store }) => store))], (transaction) =>
      writes.map(({ store, record }) => transaction.objectStore(store).put({ ...record, version: RECORD_VERSION })),
    );
  }

  delete(store: StoreName, id: string): Promise<boolean> {
    return this.#change([store], (transaction) => [transaction.objectStore(store).delete(id)]);
  }

  /** Deletes the files that neither a desk nor the shelf refers to. */
  async sweep(): Promise<void> {
    await this.#read(async (connection) => {
      const transaction = connection.transaction(["desks", "shelf", "files"], "readwrite");
      const desks = await transaction.objectStore("desks").getAll();
      const used = new Set([
        ...(await transaction.objectStore("shelf").getAllKeys()),
        ...desks.map((desk) => desk.tape?.id),
      ]);
      const files = transaction.objectStore("files");
      const unused = (await files.getAllKeys()).filter((id) => !used.has(id));
      await Promise.all([...unused.map((id) => files.delete(id)), transaction.done]);
    });
  }

  reportDamage(store: StoreName, id: string, message: string): void {
    if (this.#reported.has(id)) return;
    this.#reported.add(id);
    this.#onDamage(message, () => this.delete(store, id));
  }

  #checked<Store extends StoreName>(store: Store, record: { id: string }): Records[Store] | undefined {
    try {
      return checked(store, record);
    } catch (error) {
      this.reportDamage(store, record.id, messageOf(error));
      return undefined;
    }
  }

  async #read<Result>(work: (connection: IDBPDatabase) => Promise<Result>): Promise<Result | undefined> {
    try {
      return this.#connection && (await work(this.#connection));
    } catch (error) {
      this.#setTrouble(causeOf(error));
      return undefined;
    }
  }

  async #change(stores: StoreName[], request: (transaction: Writing) => Promise<unknown>[]): Promise<boolean> {
    if (!this.#connection) return false;
    try {
      const transaction = this.#connection.transaction(stores, "readwrite");
      const requests = request(transaction);
      transaction.commit();
      await Promise.all([transaction.done, ...requests]);
    } catch (error) {
      this.#setTrouble(causeOf(error));
      return false;
    }
    this.#setTrouble(undefined);
    for (const store of stores) {
      this.#tabs.postMessage(store);
      this.emit(store);
    }
    return true;
  }

  #setTrouble(trouble: string | undefined): void {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.emit("health");
  }
}

type Writing = IDBPTransaction<unknown, StoreName[], "readwrite">;

function causeOf(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") return "This browser's storage is full";
  if (name === "VersionError") return "This browser's storage belongs to a newer jszx";
  return "This browser has refused to store anything";
}
