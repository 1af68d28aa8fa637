import type { RomFacts, TapeRoutines } from "../basic-rom/index.ts";
import type { Block } from "../tape/index.ts";
import type { Board } from "../ula/index.ts";

/** What the deck and the starter announce. */
export interface DeckEvents {
  /** Something was done for the user that they should be told of. */
  note: [text: string];
  /** The block of the file that was being started has loaded. */
  loaded: [];
  /** A whole file has been added to `deck.ownTape`. These are its blocks. */
  saved: [blocks: readonly Block[]];
  /** The deck has put another side in, so `deck.tape` has changed. */
  side: [];
  /** `deck.question` needs an answer. */
  question: [];
  /** A tape routine has been skipped, so memory and registers changed without any instruction. */
  bypass: [];
}

/** What the machine gives each of its parts. */
export interface Wiring {
  readonly board: Board;
  readonly roms: readonly Uint8Array[];
  readonly facts: RomFacts;
  /** Undefined when the user's own ROM has other code in their place. */
  readonly tapeRoutines: TapeRoutines | undefined;
  trap(location: number, handler: () => void): () => void;
  emit<Name extends keyof DeckEvents>(name: Name, ...values: DeckEvents[Name]): void;
}
