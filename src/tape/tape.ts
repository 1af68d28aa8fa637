import type { Block, Origin, Timing } from "./blocks.ts";
import type { AudioFormat, RecordingReport } from "./recording/report.ts";

/** The disk systems of the Timex clubs, whose images are read as a tape of their files. */
export type DiskFormat = "larken" | "oliger" | "aerco";
export type TapeFormat = "tap" | "tzx" | "pzx" | "csw" | DiskFormat | AudioFormat;

/** A tape, whatever file it came from. It is plain data, and is never changed. */
export interface Tape {
  /** "dsk" is the files of a +3 disk, which jszx offers as a tape. */
  readonly format: TapeFormat | "dsk";
  /** One for each block of the image, of any kind. */
  readonly blocks: readonly Block[];
  /** These and the files are in the order that they first play, which follows any jumps and calls. */
  readonly records: readonly TapeRecord[];
  readonly files: readonly TapeFile[];
  readonly findings: readonly Finding[];
  /** For a recording: how each block was heard, with the waveform around each fault. */
  readonly recording?: RecordingReport;
}

/** A moment on a tape: a block, and the T-states since it began. */
export interface TapePoint {
  readonly block: number;
  readonly elapsed: number;
}

/** The bytes that one call of a loader would hear, however the image spells them: in one block, several, or samples. */
export interface TapeRecord {
  /** Flag, payload and checksum, if it has them. */
  readonly data: Uint8Array;
  readonly timing: Timing;
  readonly usedBits: number;
  /** Whether the ROM's loader can read it: whole bytes, at near enough its speed, after a long enough pilot. */
  readonly standard: boolean;
  /** Whether the XOR of all its bytes is 0. */
  readonly checksumOk: boolean;
  /** How many more bytes the file promised before it was cut off. */
  readonly missing: number;
  /** The index of the block that holds its bytes. */
  readonly block: number;
  readonly start: TapePoint;
  readonly pilotEnd: TapePoint;
  /** Absent when the record is a whole data block, and so ends with that block's last bit. */
  readonly end?: TapePoint;
}

/** A record before it has been judged. */
export type BareRecord = Omit<TapeRecord, "standard" | "checksumOk">;

export type FileType = "program" | "numbers" | "characters" | "code";

/** The 17 bytes that the ROM saves ahead of a file. */
export interface Header {
  readonly type: FileType;
  /** Ten bytes, padded with spaces. As a string, one character for each byte. */
  readonly name: string;
  readonly length: number;
  /** A program's autostart line (none from 16384 up), CODE's address, or an array's name in the high byte. */
  readonly parameter1: number;
  /** A program's length without its variables. */
  readonly parameter2: number;
}

export type Health = "good" | "repaired" | "damaged";

/** A machine's memory, as a disk system saved it while a program was running. */
export interface Capture {
  readonly address: number;
  readonly memory: Uint8Array;
}

/** A header with its data, or data that has no header. */
export interface TapeFile {
  /** Fit to print: no padding and no control codes. Empty if there is no header. */
  readonly name: string;
  readonly type: FileType | "headerless";
  /** In bytes, as the header gives it; without a header, as found. */
  readonly length: number;
  readonly autostart?: number;
  readonly address?: number;
  /** The array's name when it was saved, such as "w$". */
  readonly variable?: string;
  readonly header?: Header;
  /** What there is of the contents, without flag and checksum. */
  readonly data: Uint8Array;
  /** For a memory capture, which LOAD cannot read. If it holds BASIC, the header and the data are that program's. */
  readonly capture?: Capture;
  /** Indexes into the tape's records. */
  readonly headerRecord?: number;
  readonly dataRecord?: number;
  /** The index of the block where it begins. */
  readonly block: number;
  readonly health: Health;
}

export type ByteRange = readonly [from: number, to: number];

/** Something that the tape's owner should know. */
export interface Finding extends Origin {
  /** "error": something will not load. "warning": it may not. "note": nothing is lost. "repair": we changed bytes. */
  readonly severity: "error" | "warning" | "note" | "repair";
  /** The cause, for programs: "cut-off", "checksum", "junk" and so on. */
  readonly code: string;
  /** An index into the tape's blocks. Messages count blocks from 1. */
  readonly block?: number;
  /** An index into the tape's files. */
  readonly file?: number;
  /** A sentence that names the place, the cause and the consequence. */
  readonly message: string;
  /** The part of the message that gives the consequence, for a caller that knows the contents and can say more. */
  readonly consequence?: string;
  /** The bytes of the block that were lost or are in doubt, where the flag is byte 0. */
  readonly unheard?: readonly ByteRange[];
  /** If the bytes cannot show this: what a TZX or PZX of the tape is to record of the block, as "is a repair…". */
  readonly toRecord?: string;
  /** For a repair that is offered: the finding that the block gets when it is applied. */
  readonly ifAccepted?: Finding;
}

/** What a reader makes of a file, before records and files are looked for. */
export interface ParsedTape {
  readonly blocks: readonly Block[];
  readonly findings: readonly Finding[];
}
