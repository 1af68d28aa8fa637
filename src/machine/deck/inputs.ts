import type { Tape, TapeFile } from "../../tape/index.ts";
import type { FileRef } from "./search.ts";
import type { Side } from "./sides.ts";

export type LoadSpeed = "instant" | "real";

/** Something that a person does to the deck. */
export type DeckInput =
  | { kind: "deck-insert"; tape: Tape | undefined }
  | { kind: "deck-insert-sides"; sides: readonly Side[] }
  | { kind: "deck-choose"; file: TapeFile | undefined }
  | { kind: "deck-own-tape"; tape: Tape }
  | { kind: "deck-play" }
  | { kind: "deck-stop" }
  | { kind: "deck-seek"; block: number }
  | { kind: "deck-speed"; speed: LoadSpeed }
  | { kind: "deck-exact-names"; exact: boolean }
  /** Settles in advance which of several files stands in for a missing one. */
  | { kind: "deck-play-as"; name: string | undefined }
  | { kind: "deck-answer"; choice: number };

export interface Question {
  /** "name": several files could stand in for a missing one. "select": the tape itself offers a menu. */
  readonly kind: "name" | "select";
  readonly text: string;
  readonly choices: readonly string[];
  /** For a "name": the file that each choice is, since two may have one name. */
  readonly files?: readonly FileRef[];
  /** The likeliest choice, if one is: the file that was saved last, or the menu's first entry. */
  readonly suggested?: number;
}
