import type { Tape } from "../../tape/index.ts";

export type LoadSpeed = "instant" | "real";

/** Something that a person does to the deck. */
export type DeckInput =
  | { kind: "deck-insert"; tape: Tape | undefined }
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
  /** The likeliest choice, if one is: the file that was saved last, or the menu's first entry. */
  readonly suggested?: number;
}
