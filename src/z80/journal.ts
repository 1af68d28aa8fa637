import { CELL, JOURNAL_ENTRIES, JOURNAL_ENTRY_SIZE, JOURNALS } from "./layout.ts";
import type { CoreMemory } from "./memory.ts";

/** The writes to marked locations over some span of time, oldest first. */
export class JournalPage {
  length: number = 0;
  private readonly first: number;

  constructor(
    private readonly words: Int32Array,
    readonly address: number,
  ) {
    this.first = address >> 2;
  }

  location(entry: number): number {
    return this.words[this.first + entry * 2]! & 0xff_ffff;
  }

  before(entry: number): number {
    return this.words[this.first + entry * 2]! >>> 24;
  }

  /** When the write's cycle ended. */
  tstate(entry: number): number {
    return this.words[this.first + entry * 2 + 1]! & 0xff_ffff;
  }

  after(entry: number): number {
    return this.words[this.first + entry * 2 + 1]! >>> 24;
  }
}

/** Two pages of writes: the one that is being filled, and the one before. Picture and sound are made from them. */
export class Journal {
  previous: JournalPage;
  private open: JournalPage;

  constructor(private readonly memory: CoreMemory) {
    this.open = new JournalPage(memory.words, JOURNALS[0]);
    this.previous = new JournalPage(memory.words, JOURNALS[1]);
    memory.set(CELL.journalEnd, this.open.address);
  }

  get current(): JournalPage {
    this.open.length = (this.memory.get(CELL.journalEnd) - this.open.address) / JOURNAL_ENTRY_SIZE;
    return this.open;
  }

  get isHalfFull(): boolean {
    return this.current.length > JOURNAL_ENTRIES / 2;
  }

  turnPage(): void {
    const filled = this.current;
    this.open = this.previous;
    this.previous = filled;
    this.memory.set(CELL.journalEnd, this.open.address);
  }

  /** Makes a write on the host's behalf, and enters it. */
  write(location: number, byte: number, tstate: number): void {
    const { memory } = this;
    const end = memory.get(CELL.journalEnd);
    memory.set(end, (memory.bytes[location]! << 24) | location);
    memory.set(end + 4, (byte << 24) | tstate);
    memory.set(CELL.journalEnd, end + JOURNAL_ENTRY_SIZE);
    memory.bytes[location] = byte;
  }
}
