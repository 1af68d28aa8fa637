import type { Report } from "../basic-rom/index.ts";
import type { DeviceId } from "../ula/index.ts";
import type { Input } from "./inputs.ts";
import type { DeckEvents } from "./wiring.ts";

/** What can be listened for, and what each listener is given. */
export interface MachineEvents extends DeckEvents {
  /** A frame has ended. */
  frame: [];
  /** Something from outside is about to be applied. Applying it again at the same moment repeats the run. */
  input: [input: Input];
  report: [report: Report];
  /** The state has been replaced, by `restore` or by a reset. */
  restore: [];
  /** An add-on has been attached or detached, or a device has something new to show, as the printer has. */
  device: [device: DeviceId];
}

export const EVENT_NAMES = Object.keys({
  ...{ frame: 0, input: 0, report: 0, restore: 0, device: 0 },
  ...{ note: 0, loaded: 0, saved: 0, side: 0, question: 0, bypass: 0 },
} satisfies Record<keyof MachineEvents, number>) as readonly (keyof MachineEvents)[];
