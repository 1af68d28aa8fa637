import type { Report } from "../basic-rom/index.ts";
import type { Block } from "../tape/index.ts";
import type { Input } from "./inputs.ts";

/** What can be listened for, and what each listener is given. */
export interface MachineEvents {
  /** A frame has ended. */
  frame: [];
  /** Something from outside is about to be applied. Applying it again at the same moment repeats the run. */
  input: [input: Input];
  report: [report: Report];
  /** Something was done for the user that they should be told of. */
  note: [text: string];
  /** The block of the file that was being started has loaded. */
  loaded: [];
  /** A whole file has been added to `deck.ownTape`. These are its blocks. */
  saved: [blocks: readonly Block[]];
  /** The deck has put another side in, so `deck.tape` has changed. */
  side: [];
  /** `deck.question` needs an answer. */
  question: [];
  /** The state has been replaced, by `restore` or by a reset. */
  restore: [];
  /** A tape routine has been skipped, so memory and registers changed without any instruction. */
  bypass: [];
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
