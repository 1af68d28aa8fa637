/** Every length of time on a tape is in T-states of this clock, whatever machine plays it. */
export const TAPE_CLOCK_HZ: number = 3_500_000;
export const T_STATES_PER_MS: number = TAPE_CLOCK_HZ / 1000;

export type Level = 0 | 1;

/** Where a block or a finding lies in the file that it came from. */
export interface Origin {
  /** In an image: bytes from the start of the file. */
  readonly offset?: number;
  /** In a recording: time from its start. */
  readonly seconds?: number;
}

/** How bytes become pulses: a pilot tone, sync pulses, then two equal pulses for each bit. */
export interface Timing {
  readonly pilot: number;
  readonly pilotCount: number;
  readonly sync: readonly number[];
  readonly zero: number;
  readonly one: number;
}

/** Bytes in the ROM's scheme, at any speed: a TAP block, or TZX's standard, turbo and pure data blocks. */
export interface DataBlock extends Origin {
  readonly kind: "data";
  /** As on the tape, so with the flag and the checksum if it has them. */
  readonly data: Uint8Array;
  readonly timing: Timing;
  /** How many of the last byte's top bits are played, 0 to 8. */
  readonly usedBits: number;
  readonly pauseMs: number;
  /** How many more bytes the file promised before it was cut off. */
  readonly missing?: number;
}

/** Bare pulses: TZX's tone and pulse sequence, PZX's PULS. A pulse of length 0 only flips the level. */
export interface PulsesBlock extends Origin {
  readonly kind: "pulses";
  readonly lengths: Uint32Array;
  /** How often each length is played; once if absent. */
  readonly repeats?: Uint16Array;
  /** The first pulse's level; if absent, the signal carries on from the block before. */
  readonly level?: Level;
}

export interface TapeSymbol {
  /** What happens to the level as the symbol begins. */
  readonly start: "edge" | "same" | "low" | "high";
  readonly pulses: readonly number[];
}

/** Codes that each stand for a few pulses: TZX's generalized data, PZX's DATA. */
export interface SymbolsBlock extends Origin {
  readonly kind: "symbols";
  readonly pilotSymbols: readonly TapeSymbol[];
  readonly pilot: readonly { readonly symbol: number; readonly repeats: number }[];
  readonly symbols: readonly TapeSymbol[];
  /** How many codes `data` holds, each of ceil(log2(symbols.length)) bits, top bit first. */
  readonly count: number;
  readonly data: Uint8Array;
  /** One more pulse after the codes, or 0. */
  readonly tail: number;
  readonly level?: Level;
  readonly pauseMs: number;
  readonly missing?: number;
}

/** One bit for each sample of the level: TZX's direct recording. */
export interface SamplesBlock extends Origin {
  readonly kind: "samples";
  readonly sampleTStates: number;
  readonly data: Uint8Array;
  readonly usedBits: number;
  readonly pauseMs: number;
}

/** Pulses counted in samples: a CSW file, or TZX's CSW block. */
export interface CswBlock extends Origin {
  readonly kind: "csw";
  readonly sampleRate: number;
  /** A byte for each pulse; 0 means that a 32-bit length follows. */
  readonly data: Uint8Array;
  readonly level?: Level;
  readonly pauseMs: number;
}

/** Silence. With a level (PZX) it holds that level; without (TZX) it closes the last pulse and goes low. */
export interface PauseBlock extends Origin {
  readonly kind: "pause";
  readonly tstates: number;
  readonly level?: Level;
}

/** Blocks that steer the player. An offset counts blocks from the one that holds it, so 1 is the next. */
export type ControlBlock = Origin &
  (
    | { readonly kind: "stop"; readonly only48K: boolean }
    | { readonly kind: "level"; readonly level: Level }
    | { readonly kind: "jump"; readonly by: number }
    | { readonly kind: "loop"; readonly passes: number }
    | { readonly kind: "loop-end" }
    | { readonly kind: "call"; readonly by: readonly number[] }
    | { readonly kind: "return" }
    | { readonly kind: "select"; readonly choices: readonly { readonly by: number; readonly text: string }[] }
  );

/** One line of TZX's hardware list. Type 0 is a computer; `use` is 0 runs, 1 uses, 2 does not use, 3 does not run. */
export interface HardwareEntry {
  readonly type: number;
  readonly id: number;
  readonly use: number;
}

export interface InfoField {
  /** "Title", "Publisher", "Author", "Year", "Comment" and so on. */
  readonly name: string;
  readonly text: string;
}

/** Blocks that make no sound. */
export type NoteBlock = Origin &
  (
    | { readonly kind: "group"; readonly text: string }
    | { readonly kind: "group-end" }
    | { readonly kind: "text"; readonly text: string }
    | { readonly kind: "message"; readonly text: string; readonly showSeconds: number }
    | { readonly kind: "info"; readonly fields: readonly InfoField[] }
    | { readonly kind: "hardware"; readonly entries: readonly HardwareEntry[] }
    /** Kept byte for byte, id and length included, so that it can be written back to the same format. */
    | { readonly kind: "other"; readonly format: "tzx" | "pzx"; readonly text: string; readonly raw: Uint8Array }
  );

export type SoundBlock = DataBlock | PulsesBlock | SymbolsBlock | SamplesBlock | CswBlock | PauseBlock;
export type Block = (SoundBlock | ControlBlock | NoteBlock) & {
  /** For a block that its format can spell in several ways: how its file did, so that it is written back the same. */
  readonly source?: { readonly format: "tzx" | "pzx"; readonly bytes: Uint8Array };
};

/** How many bits a block of bytes plays. */
export function bitCount(block: { readonly data: Uint8Array; readonly usedBits: number }): number {
  return block.data.length === 0 ? 0 : (block.data.length - 1) * 8 + block.usedBits;
}

export function bitsPerCode(symbolCount: number): number {
  return symbolCount <= 1 ? 0 : 32 - Math.clz32(symbolCount - 1);
}

export function isSound(block: Block): block is SoundBlock {
  return "pauseMs" in block || block.kind === "pulses" || block.kind === "pause";
}

/** Whether a block says something to a person or an emulator. */
export function isInformation(block: Block): boolean {
  return "text" in block || block.kind === "hardware" || (block.kind === "info" && block.fields.length > 0);
}
