export { DeckController, type DeckState } from "./controller.ts";
export { Deck } from "./deck.ts";
export type { DeckInput, LoadSpeed, Question } from "./inputs.ts";
export { type FileRequest, fileRequest, isReadingHeader } from "./rom-routines.ts";
export type { Side } from "./sides.ts";
