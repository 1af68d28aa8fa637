import type { TapeInput } from "../source.ts";

export type AudioFormat = "wav" | "aiff" | "flac" | "mp3" | "ogg";

/** What a decoder needs to know of a compressed file's sound. */
export interface AudioStream {
  readonly codec: "flac" | "mp3" | "vorbis" | "opus";
  readonly rate: number;
  readonly channels: number;
  readonly bits: number;
  /** The packets that come before the sound: FLAC's STREAMINFO, Vorbis's three, Opus's first. */
  readonly headers: readonly Uint8Array[];
}

/** Gives each channel's samples for some whole frames. A call usually carries on from the one before. */
export type PacketDecoder = (packets: Uint8Array[]) => Promise<Float32Array[]>;
export type AudioDecoder = (stream: AudioStream) => Promise<PacketDecoder>;

export interface RecordingOptions {
  /** Called with a share of the work, from 0 to 1, that never falls. */
  onProgress?(fraction: number): void;
  /** An AbortSignal. When it is aborted, reading stops and throws its reason. */
  readonly signal?: { readonly aborted: boolean; readonly reason?: unknown };
  /** Turns the recording upside down, for a custom loader that minds which way up it is. */
  readonly invert?: boolean;
  /** Applies the repairs that are otherwise only offered. Each gets a finding that says so. */
  readonly repair?: boolean;
  /** Recordings of further playings of the same side. Each block comes out once, from its best reading. */
  readonly takes?: readonly TapeInput[];
  /** For FLAC, MP3 and Ogg. jszx's own `openTape` has one; the tape parser alone has none. */
  readonly decoder?: AudioDecoder;
}

/** A cassette recording, or the first of several takes, and how each block was heard. */
export interface RecordingReport {
  readonly sampleRate: number;
  readonly channels: number;
  readonly bitsPerSample: number;
  readonly seconds: number;
  /** One for each data block. */
  readonly reports: readonly BlockReport[];
}

export type RecordingChannel = "left" | "right" | "sum" | "difference";

/** How one block was heard. Times are in seconds from the start of its take. */
export interface BlockReport {
  /** An index into the tape's blocks. */
  readonly block: number;
  /** Which recording it came from: 0 is the first, and 1 the first of `takes`. */
  readonly take: number;
  readonly start: number;
  readonly end: number;
  /** As it was heard, before any repair. "unchecked": another loader's block, without the ROM's checksum. */
  readonly health: "good" | "damaged" | "unchecked";
  /** A mono recording has only "left". */
  readonly channel: RecordingChannel;
  /** The pitch of its pilot tone, where 1 is the ROM's. */
  readonly speed: number;
  /** In order of time. A damaged block has at least one. */
  readonly faults: readonly RecordingFault[];
  readonly repair?: RecordingRepair;
}

export interface RecordingFault {
  readonly kind: "dropout" | "doubtful-bit" | "cut-off" | "checksum";
  readonly time: number;
  readonly duration: number;
  /** The first byte that it may have harmed, where the flag is byte 0. */
  readonly byte: number;
  /** A clause, such as "the signal is lost for 40 ms at 1:23.456, in byte 1,203". */
  readonly message: string;
  readonly waveform?: Waveform;
}

/** A piece of the recording, as the lowest and highest sample in each column, scaled to ±127. */
export interface Waveform {
  readonly start: number;
  readonly duration: number;
  readonly min: Int8Array;
  readonly max: Int8Array;
}

/** Bytes that we worked out and did not simply hear. Wherever they are used, they must be labelled as a repair. */
export interface RecordingRepair {
  readonly method: "two-copies" | "doubtful-bit" | "lost-sync";
  /** The whole block, with flag and checksum. */
  readonly bytes: Uint8Array;
  /** A clause that says how, such as "piecing it together with the copy at 3:10.0". */
  readonly message: string;
}
