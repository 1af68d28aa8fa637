import type { RomFacts, TapeRoutines } from "../basic-rom/index.ts";
import type { Board } from "../ula/index.ts";
import type { MachineEvents } from "./events.ts";

/** What the machine gives each of its parts. */
export interface Wiring {
  readonly board: Board;
  readonly roms: readonly Uint8Array[];
  readonly facts: RomFacts;
  /** Undefined when the user's own ROM has other code in their place. */
  readonly tapeRoutines: TapeRoutines | undefined;
  trap(location: number, handler: () => void): () => void;
  emit<Name extends keyof MachineEvents>(name: Name, ...values: MachineEvents[Name]): void;
}
