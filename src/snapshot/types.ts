import type { Tape } from "../tape/index.ts";
import type { BoardState, ModelId } from "../ula/index.ts";

/** The formats that can be written. */
export type SnapshotFormat = "sna" | "z80" | "szx";

/** The formats that can be read: snapshots, screens and Timex cartridges. */
export type SnapshotKind = SnapshotFormat | "scr" | "dck";

export interface Snapshot {
  kind: SnapshotKind;
  state: BoardState;
  /** What the file asked for that is done differently here. */
  notes: string[];
  /** The bytes that `writeSnapshot` was given to keep. */
  attachment?: Uint8Array;
  /** The ROMs that the file carries, in place of the model's. */
  roms?: Uint8Array[];
  /** The tape that another emulator saved in it, and the block that it had come to. */
  deck?: { tape: Tape; block: number };
}

export interface ReadOptions {
  /** The model to run it on, in place of the one that the file names. */
  machine?: ModelId;
  /** The 48K ROM. A 48K SNA keeps PC on the stack, and the stack may be in ROM. */
  rom?: Uint8Array;
}

export interface WriteOptions {
  /** Bytes to keep beside the machine. Only SZX has room for them. */
  attachment?: Uint8Array;
  /** Default 3, the only version that keeps the T-state. */
  z80Version?: 1 | 2 | 3;
}
