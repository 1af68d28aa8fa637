/**
 * Where everything lies in the core's WebAssembly memory. Generated code and the host both read it from here.
 *
 * A *location* is one byte of a particular ROM or RAM bank. The bus maps the CPU's addresses to locations.
 */

/** Each register, with the bits that it can hold. */
export const REGISTER_BITS = {
  a: 0xff,
  f: 0xff,
  bc: 0xffff,
  de: 0xffff,
  hl: 0xffff,
  sp: 0xffff,
  pc: 0xffff,
  ix: 0xffff,
  iy: 0xffff,
  /** The interpreter's copy of IX or IY, so that one piece of code serves both prefixes. */
  index: 0xffff,
  altAf: 0xffff,
  altBc: 0xffff,
  altDe: 0xffff,
  altHl: 0xffff,
  i: 0xff,
  im: 3,
  iff1: 1,
  iff2: 1,
  memptr: 0xffff,
  q: 0xff,
  halted: 1,
  /** Opcode fetches so far. R's low seven bits are these plus `rBase`, so a fetch costs one addition. */
  fetches: -1,
  rBase: 0xff,
  /** The T-state at which an interrupt is refused. Storing the time saves every other instruction clearing a flag. */
  blockedAt: -1,
  /** Likewise, the T-state at which LD A,I or LD A,R ended. */
  loadAirAt: -1,
} as const;

export type RegisterName = keyof typeof REGISTER_BITS;
const REGISTER_NAMES = Object.keys(REGISTER_BITS) as readonly RegisterName[];

const CELL_NAMES = [
  ...REGISTER_NAMES,
  "tstate",
  "limit",
  "journalEnd",
  "soundJournalEnd",
  "alerted",
  "warmth",
  "margin",
  "isEager",
  "warmEnd",
  "handBacks",
] as const;

/**
 * The address of each 32-bit cell. Lowering `limit` to 0 ends the run after the instruction in progress.
 * Each interpreted instruction adds `warmth` to its heat. Translations do not run within `margin` of the limit.
 * `handBacks` counts down as translations hand instructions back to the interpreter.
 */
export const CELL = Object.fromEntries(CELL_NAMES.map((name, i) => [name, i * 4])) as Readonly<
  Record<(typeof CELL_NAMES)[number], number>
>;

/** How many locations a bus may use. */
export const LOCATIONS = 0x3_8000;

/** More writes than one frame of any Spectrum can make. */
export const JOURNAL_ENTRIES = 0x8000;
/** An entry is two words: the location with the old byte above it, and the T-state with the new byte above it. */
export const JOURNAL_ENTRY_SIZE = 8;

let allocated = 0x100;

/** The gap keeps the same index in different tables out of the same cache set. */
function allocate(size: number): number {
  const start = allocated;
  allocated += size + 0x240;
  return start;
}

export const FLAG_TABLES = allocate(0x800);
/** The byte at each location. */
export const BYTES = allocate(LOCATIONS);
/** The `MARK` bits of each location. A write to a marked one is journalled. */
export const MARKS = allocate(LOCATIONS);
/** For each location, 32 bits: how often the interpreter has run the instruction there, or a `HEAT` code. */
export const HEATS = allocate(LOCATIONS * 4);
export const MOST_WARM = 0x8000;
/** Up to the cell `warmEnd`, two words for each instruction whose heat has left 0: its location and its address. */
export const WARM = allocate(MOST_WARM * 8);

/** The cell that says where a journal's next entry goes, and its two pages. */
export interface JournalLayout {
  readonly end: number;
  readonly pages: readonly [number, number];
}

function allocateJournal(end: number): JournalLayout {
  const size = JOURNAL_ENTRIES * JOURNAL_ENTRY_SIZE;
  return { end, pages: [allocate(size), allocate(size)] };
}

/** Writes to marked locations, and whatever else changes the picture. */
export const JOURNAL = allocateJournal(CELL.journalEnd);
/** Writes that can be heard. They are kept apart so that neither picture nor sound has to read the other's. */
export const SOUND_JOURNAL = allocateJournal(CELL.soundJournalEnd);
/** From here up, memory is the bus's. */
export const BUS_MEMORY = allocated;

export const MARK = {
  readOnly: 1,
  journalled: 2,
  translated: 4,
  watched: 8,
  /** The next address may be in another bank, or another kind of memory. */
  lastOfPage: 16,
  /** The instruction that ends here has met one of the marks above, so its translation must be ready for them. */
  needsCare: 32,
} as const;
/** A write to these ends the run, so that the host can look at the journal. */
export const ALERTING_MARKS = MARK.translated | MARK.watched;
/** A write to these is more than a store. */
export const WRITE_MARKS = MARK.readOnly | MARK.journalled | ALERTING_MARKS;

/** From `stop` up, a heat is a code and not a count. One with the top bit set is an `ENTRY`. */
export const HEAT = { stop: 0x4000_0000 } as const;

/**
 * The heat code of a way into a translation. From the top it has a set bit, the top three bits of the address that it
 * was made for if memory is paged, the translation's slot in the table, and which of its entries this is.
 */
export const ENTRY = { flag: 1 << 31, addressBits: 0xe000, addressShift: 15, slotShift: 12, slotMask: 0xffff } as const;
/** What a translation returns, in place of the next heat, to have the interpreter run the instruction at PC. */
export const HAND_BACK = -1;

/** Why the generated `run` came back. */
export const OUTCOME = { limit: 0, stop: 1, newCode: 2, handBacks: 3 } as const;
