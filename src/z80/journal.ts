import { JOURNAL_ENTRIES, JOURNAL_ENTRY_SIZE, type JournalLayout } from "./layout.ts";
import type { CoreMemory } from "./memory.ts";

/** Of an entry's first word, the location. Of its second, the T-state at which the write's cycle ended. */
export function lowPart(word: number): number {
  return word & 0xff_ffff;
}

/** Of an entry's first word, the byte before. Of its second, the byte after. */
export function highByte(word: number): number {
  return word >>> 24;
}

/** The writes to marked locations over some span of time, oldest first. */
export class JournalPage {
  length: number = 0;
  /** Two for each entry. */
  readonly words: Int32Array;

  constructor(
    memory: Int32Array,
    readonly address: number,
  ) {
    this.words = memory.subarray(address >> 2, (address + JOURNAL_ENTRIES * JOURNAL_ENTRY_SIZE) >> 2);
  }
}

/** Two pages of writes: the one that is being filled, and the one before. Picture and sound are made from them. */
export class Journal {
  previous: JournalPage;
  private open: JournalPage;
  private readonly end: number;

  constructor(
    private readonly memory: CoreMemory,
    { end, pages }: JournalLayout,
  ) {
    this.end = end;
    this.open = new JournalPage(memory.words, pages[0]);
    this.previous = new JournalPage(memory.words, pages[1]);
    memory.set(this.end, this.open.address);
  }

  get current(): JournalPage {
    this.open.length = (this.memory.get(this.end) - this.open.address) / JOURNAL_ENTRY_SIZE;
    return this.open;
  }

  get isHalfFull(): boolean {
    return this.current.length > JOURNAL_ENTRIES / 2;
  }

  turnPage(): void {
    const filled = this.current;
    this.open = this.previous;
    this.previous = filled;
    this.memory.set(this.end, this.open.address);
  }

  /** Makes a write on the host's behalf, and enters it. */
  write(location: number, byte: number, tstate: number): void {
    const { memory } = this;
    const end = memory.get(this.end);
    memory.set(end, (memory.bytes[location]! << 24) | location);
    memory.set(end + 4, (byte << 24) | tstate);
    memory.set(this.end, end + JOURNAL_ENTRY_SIZE);
    memory.bytes[location] = byte;
  }
}
