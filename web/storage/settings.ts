import { Emitter } from "../../src/internal.ts";

const KEY = "jszx.settings";
const VERSION = 1;

/** Preferences. They are small and wanted before the first paint, so they live in localStorage, not in the database. */
export class Settings extends Emitter<{ change: [] }> {
  readonly #kept: boolean;
  #values: Record<string, unknown>;
  /** A newer jszx has stored its own, which must not be written over. */
  areNewer: boolean = false;

  /** An embedded machine does not keep them: the site's storage is not ours to write in. */
  constructor(kept: boolean) {
    super();
    this.#kept = kept;
    this.#values = this.#read();
  }

  get<T>(key: string, fallback: T): T {
    const value = this.#values[key];
    return value !== undefined && (fallback === undefined || typeof value === typeof fallback)
      ? (value as T)
      : fallback;
  }

  set(key: string, value: unknown): void {
    this.#values[key] = value;
    try {
      // Read afresh, so as not to undo what another tab has set.
      const values = { ...this.#read(), [key]: value };
      if (this.#kept && !this.areNewer) localStorage.setItem(KEY, JSON.stringify({ version: VERSION, values }));
    } catch {
      // The preference still holds for this visit, and the database says that storage is refused.
    }
    this.emit("change");
  }

  #read(): Record<string, unknown> {
    try {
      const stored = this.#kept ? JSON.parse(localStorage.getItem(KEY) ?? "{}") : {};
      this.areNewer = stored.version > VERSION;
      return stored.version === VERSION ? { ...stored.values } : {};
    } catch {
      return {};
    }
  }
}
