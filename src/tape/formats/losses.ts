const MOST_NAMED: number = 6;

/** Collects what a format cannot hold, one sentence for each kind of thing. */
export class Losses {
  readonly #blocks: Map<string, number[]> = new Map();

  add(what: string, block: number): void {
    const blocks: number[] = this.#blocks.get(what) ?? [];
    if (blocks.at(-1) !== block + 1) blocks.push(block + 1);
    this.#blocks.set(what, blocks);
  }

  sentences(format: string): string[] {
    return [...this.#blocks].map(([what, blocks]) => {
      const more: string = blocks.length > MOST_NAMED ? ` and ${blocks.length - MOST_NAMED} more` : "";
      const where: string = `block${blocks.length > 1 ? "s" : ""} ${blocks.slice(0, MOST_NAMED).join(", ")}${more}`;
      return `${format.toUpperCase()} cannot hold ${what} (${where}).`;
    });
  }
}
