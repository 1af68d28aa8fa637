import type { Report } from "../basic-rom/index.ts";
import type { DeviceId } from "../ula/index.ts";
import type { Input } from "./inputs.ts";
import type { DeckEvents } from "./wiring.ts";

/** What can be listened for, and what each listener is given. */
export interface MachineEvents extends DeckEvents {
  /** A frame has ended. */
  frame: [];
  /** Something from outside is about to be applied. Applying it again at the same moment repeats the run. */
  input: [input: Input];
  report: [report: Report];
  /** The state has been replaced, by `restore` or by a reset. */
  restore: [];
  /** A device has something new to show, as the printer has when it has printed. */
  device: [device: DeviceId];
}

type Listener = (...values: never[]) => void;

/** Lists of functions by key. A list is replaced, never changed, so it is safe to add or remove during a call. */
export class Listeners<Key> {
  readonly #lists: Map<Key, readonly Listener[]> = new Map();

  /** Gives the function that removes it again, which says whether there was anything left to remove. */
  add(key: Key, listener: Listener): () => boolean {
    let isLive = true;
    const entry: Listener = (...values) => {
      if (isLive) listener(...values);
    };
    this.#lists.set(key, [...(this.#lists.get(key) ?? []), entry]);
    return (): boolean => {
      if (!isLive) return false;
      isLive = false;
      const rest = this.#lists.get(key)!.filter((other) => other !== entry);
      if (rest.length > 0) this.#lists.set(key, rest);
      else this.#lists.delete(key);
      return true;
    };
  }

  call(key: Key, ...values: unknown[]): void {
    const list = this.#lists.get(key);
    if (list) for (const listener of list) listener(...(values as never[]));
  }
}
