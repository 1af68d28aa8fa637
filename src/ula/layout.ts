/** What the ULA keeps in the core's memory, where generated code can reach it. */
import { BUS_MEMORY, LOCATIONS, type WaitTables } from "../z80/index.ts";

/** Port latches are locations, so that a write to one goes in the journal as a write to the screen does. */
export const LATCH = {
  palette: LOCATIONS - 128,
  paletteMode: LOCATIONS - 64,
  fe: LOCATIONS - 32,
  p7ffd: LOCATIONS - 31,
  ff: LOCATIONS - 30,
  ay: LOCATIONS - 16,
} as const;
export const PALETTE_SIZE = 64;

export const ULA_CELL = {
  /** Bit 6 of port FE as the tape leaves it, and the address of the time at which it next flips. */
  earLevel: BUS_MEMORY,
  nextEdge: BUS_MEMORY + 4,
  /** The bits of the last write to FE that come back as EAR. */
  echoMask: BUS_MEMORY + 8,
  reads: BUS_MEMORY + 12,
  writes: BUS_MEMORY + 16,
  /** The address of the `PAGINGS` for the present value of port 1FFD. */
  pagings: BUS_MEMORY + 20,
  /** On the +2A: the location in contended RAM that the CPU last read or wrote, and when. */
  lastAccess: BUS_MEMORY + 24,
  lastAccessAt: BUS_MEMORY + 28,
} as const;

/** For each page of the address space, 32 bits: its location less its address. */
export const PAGE_OFFSETS = BUS_MEMORY + 0x20;
/** The four `PAGE_OFFSETS` that each value of port 7FFD's low five bits gives, for each of 1FFD's low three. */
export const PAGINGS = PAGE_OFFSETS + 0x20;
export const PAGING_SIZE = 16;
export const PAGINGS_SIZE = 32 * PAGING_SIZE;
/** What port FE reads, but for EAR, for each high byte. */
export const KEY_READINGS = PAGINGS + 8 * PAGINGS_SIZE;

/** What the port map tells the generated code. The first three have a byte for each low byte of a port. */
export const HOOKED = {
  read: KEY_READINGS + 0x100,
  write: KEY_READINGS + 0x200,
  /** The port makes the CPU wait as the ULA's own does. */
  contended: KEY_READINGS + 0x300,
  /** Writes to the paging port have one byte of their own, since the AY shares their low byte and must not slow them. */
  paging: KEY_READINGS + 0x400,
} as const;

export const MOST_EDGES = 8192;
/** The T-states of this frame's tape edges, 32 bits each, and then one that never comes. */
export const EDGES = HOOKED.paging + 4;

/** Longer than any frame and the instruction that overruns it. */
export const PHASES_SIZE = 72_000;
/** Runs of contended cycles that instructions make at one place, each as the T-states at which its cycles start. */
const WAIT_RUNS: readonly (readonly number[])[] = [
  // Idle T-states, and I/O.
  ...[2, 3, 4, 5, 7].map((length) => Array.from({ length }, (_, tstate) => tstate)),
  // A word, a read that is written back, an offset that is added, and a turn of LDIR.
  [0, 3],
  [0, 3, 4],
  [0, 3, 4, 5, 6, 7],
  [0, 3, 4, 5, 6, 7, 8, 9],
  // Instructions of two and three bytes.
  [0, 4],
  [0, 4, 7],
];
const PHASES = EDGES + (MOST_EDGES + 1) * 4;
const RUN_TABLES = PHASES + PHASES_SIZE;

export const WAIT_TABLES: WaitTables = {
  phases: PHASES,
  byRun: new Map(
    WAIT_RUNS.map((starts, index) => [
      starts.reduce((run, start) => run | (1 << start), 0),
      RUN_TABLES + index * 0x100,
    ]),
  ),
};

export const ULA_MEMORY_SIZE = RUN_TABLES + WAIT_RUNS.length * 0x100 - BUS_MEMORY;
