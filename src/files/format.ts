import type { Disk } from "../disk/index.ts";
import type { MachineState } from "../machine/index.ts";
import type { Snapshot } from "../snapshot/index.ts";
import type { ByteSource, ReadOptions, Tape } from "../tape/index.ts";
import type { ModelId } from "../ula/index.ts";

/** What there is to judge a file by. */
export interface Sample {
  /** The file's first 256 KB, which is the whole of any snapshot or cartridge. */
  readonly head: Uint8Array;
  /** In lower case and without its dot; empty if the file's name has none. */
  readonly extension: string;
  readonly name: string;
  readonly size: number;
}

export interface FileOptions extends Omit<ReadOptions, "name"> {
  /** Used in messages, and when the contents leave the format in doubt. */
  readonly fileName?: string;
  /** The model to build a listing for, or to move a snapshot to. */
  readonly machine?: ModelId;
  /** Takes the tape of another computer, such as an Amstrad CPC, which can be listed and converted but not loaded. */
  readonly anyComputer?: boolean;
}

/** A file as it was read. It is plain data, so a worker can send it. */
export type Contents = {
  /** What its user should know about the way that it was read. */
  notes: string[];
  /** Its path, if it came out of a ZIP. */
  name?: string;
} & (
  | { kind: "tape"; tape: Tape; model?: ModelId; sides?: Side[] }
  // `bytes` is the file itself, out of any ZIP, for a host that keeps it.
  | { kind: "listing"; bytes: Uint8Array; tape: Tape; model: ModelId }
  // Its `tape` holds the disk's files, for whatever lists or extracts a tape's.
  | { kind: "disk"; bytes: Uint8Array; disk: Disk; tape: Tape }
  | { kind: "snapshot"; bytes: Uint8Array; snapshot: Snapshot }
  | { kind: "state"; bytes: Uint8Array; state: MachineState }
  // These act on a machine and do not make one. They go to `Replay`, `parseTrainers` and the option `roms`.
  | { kind: "replay"; bytes: Uint8Array }
  | { kind: "pokes"; text: string }
  | { kind: "rom"; bytes: Uint8Array }
);

/** A later side or tape of the same title, from the same ZIP. */
export interface Side {
  readonly name: string;
  readonly tape: Tape;
}

/** One row of the table of formats. */
export interface Format {
  readonly id: string;
  /** With its article: "a TZX tape". */
  readonly name: string;
  /**
   * The kind of contents that it gives. One that we cannot open holds "programs" for some machine, or "nothing".
   * A ZIP holds "files".
   */
  readonly holds: Contents["kind"] | "files" | "programs" | "nothing";
  /** Whether it takes long to read, as audio does, so that it is not read merely to look inside. */
  readonly isSlow?: boolean;
  /** A file with such a name was meant to be of this format, even if it proves not to be. */
  readonly extensions?: readonly string[];
  /** For a format that we cannot open, what the message adds to its name: ": unpack it first". */
  readonly advice?: string;
  sniff(file: Sample): boolean | Promise<boolean>;
  /** Absent for a format that we can name and not open. It loads its reader with `import()`. */
  read?(file: ByteSource, options: FileOptions): Promise<Contents>;
}
