type Listener = (...values: never) => void;

/** Listeners by event. A list is replaced, never changed, so it is safe to add or remove during a call. */
export class Emitter<Events extends { [Name in keyof Events]: unknown[] }> {
  readonly #lists: Map<keyof Events, readonly Listener[]> = new Map();

  /** Gives the function that removes it again, which says whether there was anything left to remove. */
  on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): () => boolean {
    let isLive = true;
    const entry = (...values: Events[Name]): void => {
      if (isLive) listener(...values);
    };
    this.#lists.set(name, [...(this.#lists.get(name) ?? []), entry]);
    return (): boolean => {
      if (!isLive) return false;
      isLive = false;
      const rest = this.#lists.get(name)!.filter((other) => other !== entry);
      if (rest.length > 0) this.#lists.set(name, rest);
      else this.#lists.delete(name);
      return true;
    };
  }

  emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    const list = this.#lists.get(name);
    if (list) for (const listener of list) listener(...(values as never));
  }
}
