import type { MachineState, ModelChoice, ModelId, Tape } from "../../src/index.ts";
import type { LinkOrigin, Showing } from "../session/workspace.ts";

/** A tape's label. Its contents are the `StoredFile` of that id. */
export interface TapeRef {
  id: string;
  name: string;
  choice?: ModelChoice;
}

/** Where one tab left off. */
export interface SessionRecord extends Showing {
  id: string;
  time: number;
  thumbnail: string;
  /** Without its tapes, which are large and rarely change. It has a version of its own. */
  state: MachineState;
  tape?: TapeRef;
  /** Every side of a title that has several. */
  sides?: TapeRef[];
  /** The files that came with a saved machine. */
  brought?: Tape;
  wantedModel?: ModelId;
  paused: boolean;
  link?: LinkOrigin;
  /** What would be lost with it: something that the user wrote, or their progress in a program. */
  holds?: "work" | "progress";
  /** The kept work that is text, by key. */
  texts: Record<string, string>;
  /** The keys of the rest, each of which has a `Part`. */
  parts: string[];
}

/** A piece of a session's kept work. It may be large, so it is written only when it changes. */
export interface Part {
  /** From `partId`. */
  id: string;
  value: unknown;
}

export function partId(session: string, key: string): string {
  return `${session}/${key}`;
}

/** A tape, or the bytes of any other file, for as long as a session or the shelf refers to it. */
export interface StoredFile {
  id: string;
  contents: Tape | Uint8Array;
}

export interface ShelfEntry {
  /** The same as its file's. */
  id: string;
  time: number;
  name: string;
  detail: string;
  /** The model that its file named, which a parsed tape has no place for. */
  choice?: ModelChoice;
}

/** What one SAVE added to the user's own tape, as a TZX image. Tabs only ever add these, so none overwrites another. */
export interface SavedFile {
  id: string;
  time: number;
  bytes: Uint8Array;
}

export interface NamedSave {
  id: string;
  time: number;
  name: string;
  thumbnail: string;
  /** A .jszx file. */
  bytes: Uint8Array;
  /** An imported save has neither of these. */
  showing?: Showing;
  tapeName?: string;
}

export interface OwnRom {
  /** The model. */
  id: string;
  name: string;
  bytes: Uint8Array;
}

/** A text that was once in the editor. */
export interface EarlierDraft {
  id: string;
  time: number;
  text: string;
}

/** An RZX recording that was made here. */
export interface Recording {
  id: string;
  time: number;
  name: string;
  seconds: number;
  bytes: Uint8Array;
  /** The user's own ROMs, if it was made with them. RZX has no place for them. */
  roms?: readonly Uint8Array[];
}

/** The database's stores. They keep the names that version 1 gave them. */
export interface Records {
  desks: SessionRecord;
  parts: Part;
  files: StoredFile;
  shelf: ShelfEntry;
  takes: SavedFile;
  saves: NamedSave;
  roms: OwnRom;
  drafts: EarlierDraft;
  recordings: Recording;
}

export type StoreName = keyof Records;
