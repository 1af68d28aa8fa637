import type { Key } from "../../ula/index.ts";
import type { Chord } from "./layout.ts";

/** What a held key stands for: a character to be typed, or keys of the Spectrum. `exact` keys skip the queue. */
export type FingerKey = { text: string } | { keys: Key[]; exact?: boolean };

export type TypingInput =
  | { kind: "type"; text: string }
  | { kind: "press"; chord: string }
  /** These keys are down until the next such input, whatever else is being typed. */
  | { kind: "keys"; keys: Key[] }
  /** `repeat` is the PC's own auto-repeat, which only editors get. */
  | { kind: "key-down"; id: string; key: FingerKey; repeat?: boolean }
  /** With no `id`, every held key is let go. */
  | { kind: "key-up"; id?: string }
  | { kind: "cancel-typing" };

/** In text, these stand for the keys of a PC. */
export const BACKSPACE = "\b";
export const ESCAPE = "\x1b";

/** Something waiting to be typed. */
export interface Entry {
  what: string | Chord;
  /** Typed by a person at the machine. Such a key is forgotten if nothing wants it for a few seconds. */
  live: boolean;
  /** The `id` of its key-down input, for as long as that key stays down. Saved machines hold it under this name. */
  finger: string | null;
}

/** One step of a plan: a chord, a character code that is still to be turned into chords, or a deletion. */
export type Step = Chord | number | "erase";

/** The part of the command line before the cursor, as it was spelt. */
export interface Draft {
  /** The bytes that were there before the spelling began. */
  kept: number[];
  typed: string;
  /** The bytes that stand for `typed` at present. */
  shown: number[];
}

/** One chord on its way to the program. */
export interface Stroke {
  keys: Chord;
  /** Who is expected to take it: see stroke.ts. */
  reader: "editor" | "last-key" | "poll" | "ports" | "break" | "unknown";
  down: boolean;
  /** Frames since it began. */
  age: number;
  /** Once it has been taken: the age at which it ends. */
  endsAt: number | null;
  /** The places in a BASIC program that have read it. */
  readAt: number[];
  /** The age at which one of them last did. */
  lastRead: number;
  /** The TS2068's DELETE: hold on until the cursor is before this address. */
  eraseBefore: number | null;
  /** For an unknown reader: what the ROM made of the key. */
  lastKey: number | null;
  /** For an unknown reader: it did not answer the last key either. */
  expectsSilence: boolean;
}

/** Keys that are down because a person is holding them. */
export interface Hold {
  /** The `id` of the key-down input. */
  finger: string;
  keys: Chord;
  exact: boolean;
  /** The machine has run for a frame with them down. */
  felt: boolean;
}

/** What the program has been seen to do since the last key was let go. */
export interface Lull {
  frames: number;
  /** The places in a BASIC program that have found no key down. */
  polledAt: number[];
  /** The frame of the lull in which machine code first read the keyboard's ports. */
  firstPortRead: number | null;
  /** The frame in which BASIC last ended a statement, or 0. */
  lastStatement: number;
  /** A BASIC loop is looking at the ROM's record of the last key. */
  peeksLastKey: boolean;
  /** It has dealt with the last key, and wants another. */
  waiting: boolean;
  /** It has been doing so for a while, or has had no key yet, so the first poll may have the next one. */
  stale: boolean;
}

/** The sum that tells a program's own reads of the keyboard from the ROM's. */
export interface ReadTally {
  /** Reads by the ROM in this frame. */
  explained: number;
  /** This frame is not to be judged: it was not watched from its start, or the tape was in use. */
  spoilt: boolean;
  /** How often the ROM's keyboard routine has run in this frame. */
  scans: number;
  /** When a trap last ran, and where in a BASIC program. One visit can be reported twice. */
  lastTime: number;
  lastPlace: number;
  lastPlaceTime: number;
}

/** Everything that the typist knows, as plain data. */
export interface TypistState {
  queue: Entry[];
  /** The rest of the steps for what was last taken from the queue, and that entry's `finger`. */
  plan: Step[];
  finger: string | null;
  draft: Draft | null;
  stroke: Stroke | null;
  holds: Hold[];
  raw: Key[];
  /** Null when the typist is not watching the program. */
  lull: Lull | null;
  tally: ReadTally;
  /** The last key went to one of the ROM's editors. */
  editing: boolean;
  /** The program reads the matrix for itself, so it can tell several keys apart. */
  readsPorts: boolean;
  /** The program takes keys from LAST_K, though it cannot be seen waiting for them. Some clear it in answer. */
  unseen: "answers" | "silent" | null;
}

export function newLull(stale: boolean): Lull {
  return { frames: 0, polledAt: [], firstPortRead: null, lastStatement: 0, peeksLastKey: false, waiting: false, stale };
}

export function restingState(): TypistState {
  return {
    queue: [],
    plan: [],
    finger: null,
    draft: null,
    stroke: null,
    holds: [],
    raw: [],
    lull: null,
    tally: { explained: 0, spoilt: true, scans: 0, lastTime: -1, lastPlace: -1, lastPlaceTime: -1 },
    editing: false,
    readsPorts: false,
    unseen: null,
  };
}

/** Has every queued key been let go? */
export function isIdle(state: TypistState): boolean {
  return state.stroke === null && state.plan.length === 0 && state.queue.length === 0;
}
