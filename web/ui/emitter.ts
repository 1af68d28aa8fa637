export class Emitter<Event extends string> {
  // Each list is replaced rather than changed, so that a listener may remove itself while it is being called.
  readonly #listeners: Partial<Record<Event, readonly (() => void)[]>> = {};

  on(event: Event, listener: () => void): () => void {
    this.#listeners[event] = [...(this.#listeners[event] ?? []), listener];
    return (): void => {
      this.#listeners[event] = this.#listeners[event]?.filter((other) => other !== listener);
    };
  }

  protected emit(event: Event): void {
    for (const listener of this.#listeners[event] ?? []) listener();
  }
}
