/** Small enough that a game's busy corners leave most of memory shared, and large enough to compare quickly. */
const PAGE_WORDS = 512;
const PAGE_BYTES = 4 * PAGE_WORDS;
/** A generous allowance for the objects around a page's bytes. */
const PAGE_OVERHEAD = 256;

export interface Page {
  readonly words: Int32Array;
  users: number;
}

function isSame(page: Int32Array, words: Int32Array, start: number): boolean {
  for (let i = 0; i < PAGE_WORDS; i++) if (page[i] !== words[start + i]) return false;
  return true;
}

/** Keeps copies of memory, in pages. A page that has not changed since the copy before is shared with it. */
export class PageStore {
  #pages: number = 0;

  get bytes(): number {
    return this.#pages * (PAGE_BYTES + PAGE_OVERHEAD);
  }

  keep(areas: readonly Uint8Array[], previous: readonly Page[] = []): Page[] {
    const pages: Page[] = [];
    for (const area of areas) {
      const words = new Int32Array(area.buffer, area.byteOffset, area.length / 4);
      for (let start = 0; start < words.length; start += PAGE_WORDS) {
        let page = previous[pages.length];
        if (!page || !isSame(page.words, words, start)) {
          page = { words: words.slice(start, start + PAGE_WORDS), users: 0 };
          this.#pages++;
        }
        page.users++;
        pages.push(page);
      }
    }
    return pages;
  }

  release(pages: readonly Page[]): void {
    for (const page of pages) if (--page.users === 0) this.#pages--;
  }
}

/** Gives the function that hands back each area in turn, when told its length. */
export function areasOf(pages: readonly Page[]): (length: number) => Uint8Array {
  let next = 0;
  return (length: number): Uint8Array => {
    const words = new Int32Array(length / 4);
    for (let start = 0; start < words.length; start += PAGE_WORDS) words.set(pages[next++]!.words, start);
    return new Uint8Array(words.buffer);
  };
}
