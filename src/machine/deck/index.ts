export { Deck } from "./deck.ts";
export type { DeckInput, LoadSpeed, Question } from "./inputs.ts";
export { type DeckState, Operator } from "./operator.ts";
export { isReadingHeader } from "./rom-routines.ts";
