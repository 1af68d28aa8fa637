import type { Contents } from "../files/index.ts";
import type { LoadSpeed, Machine, MachineOptions, MachineState } from "../machine/index.ts";
import type { Tape, TapeInput } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";

/** A file as bytes, as a Blob or as a stream; or a tape or a state that has been read already. */
export type Openable = ArrayBuffer | TapeInput | Tape | MachineState | Contents;

/** What a file turned out to be. */
export type FileKind = "empty" | "tape" | "disk" | "snapshot" | "screen" | "cartridge" | "listing" | "state";

export interface OpenOptions extends MachineOptions {
  /** Used in messages, and when the contents leave the format in doubt. */
  fileName?: string;
  /** By default the model is chosen from the file. */
  machine?: ModelId;
  /** The model for a program that gives no reason for another; by default the 48K. */
  prefer?: ModelId;
  /** Starts a 128K in 48 BASIC with its paging left open. By default that is done where a loader needs it. */
  usr0?: boolean;
  /** The tape's file to start, by name or by index; by default its first program. False only inserts the tape. */
  load?: string | number | false;
  /** False resolves before any frame has run, for a host that wants to show the loading. */
  wait?: boolean;
  loadSpeed?: LoadSpeed;
  /** The file to play when a wanted name is on neither tape and several files would fit. */
  playAs?: string;
  /** Never play a file under another name. */
  exactNames?: boolean;
  /** Emulated seconds that one step may take. */
  timeout?: number;
  /** What the user has saved before. */
  ownTape?: Tape;
  /** Picks one of the files in a ZIP, by index. By default it is the first. */
  choose?(names: string[]): number | Promise<number>;
  /** Take the repairs that a damaged recording offers. */
  repair?: boolean;
  /** Follows the decoding of a recording, from 0 to 1. */
  onProgress?(fraction: number): void;
  signal?: { readonly aborted: boolean; readonly reason?: unknown };
  /** Called before the first frame runs: the place to attach listeners. */
  prepare?(machine: Machine): void;
}
