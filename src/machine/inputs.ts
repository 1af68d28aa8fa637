import { badArgument, checkType } from "../arguments.ts";
import { JszxError } from "../errors.ts";
import { ADD_ON_IDS, type AddOnId, type DeviceId, type JoystickInput } from "../ula/index.ts";
import type { CpuState } from "../z80/index.ts";
import type { DeckInput } from "./deck/index.ts";
import { parseChord, type TypingInput, typable } from "./typing/index.ts";

/** A BASIC program, as SAVE would put it on tape. */
export interface Program {
  /** Its lines, then its variables. */
  bytes: Uint8Array;
  /** Where the variables begin; by default there are none. */
  variablesAt?: number;
  /** The line to run from. Without one it is only loaded. */
  autostart?: number;
  name?: string;
  /** Keep RAMTOP and all above it, where the old program's graphics and machine code are. */
  keepMemory?: boolean;
}

/** Everything that can reach a machine from outside, as plain data. */
export type Input =
  | TypingInput
  | DeckInput
  | { kind: "joystick"; inputs: JoystickInput[]; stick: 0 | 1 }
  | { kind: "kempston"; attached: boolean }
  | { kind: "attach"; device: AddOnId; attached: boolean | "auto" }
  /** What `input` holds is the device's own affair. */
  | { kind: "device"; device: DeviceId; input: unknown }
  /** With a `bank`, the address counts within that RAM bank, paged in or not. */
  | { kind: "poke"; address: number; bytes: Uint8Array; bank?: number }
  | { kind: "registers"; values: Partial<CpuState> }
  /** With `usr0`, a 128K starts in 48 BASIC with its paging left open, as after `USR 0`. */
  | { kind: "reset"; usr0?: boolean }
  /** `file` is an index into the inserted tape's files. Without one, the tape is played from its start. */
  | { kind: "load"; file: number | undefined; usr0?: boolean }
  | { kind: "load-program"; program: Program };

// biome-ignore format: one line for each group
const KINDS: Readonly<Record<Input["kind"], true>> = {
  type: true, press: true, keys: true, "key-down": true, "key-up": true, "cancel-typing": true,
  "deck-insert": true, "deck-insert-sides": true, "deck-choose": true, "deck-own-tape": true, "deck-play": true,
  "deck-stop": true, "deck-seek": true, "deck-speed": true, "deck-exact-names": true, "deck-play-as": true,
  "deck-answer": true,
  joystick: true, kempston: true, attach: true, device: true,
  poke: true, registers: true, reset: true, load: true, "load-program": true,
};

/** Throws for an input that would be refused, so that it never gets into a recording. */
export function checkInput(input: Input): void {
  if (!Object.hasOwn(KINDS, checkType("The input of apply", input, "object").kind)) {
    throw badArgument("The kind of an input", `one of ${Object.keys(KINDS).join(", ")}`, input.kind);
  }
  if (input.kind === "type") typable(input.text);
  else if (input.kind === "press") parseChord(input.chord);
  else if (input.kind === "key-down" && "text" in input.key) typable(input.key.text);
  else if (input.kind === "attach" && !ADD_ON_IDS.includes(input.device)) {
    throw new JszxError(`There is no add-on "${input.device}". Use ${ADD_ON_IDS.join(", ")}.`, { code: "no-device" });
  } else if (input.kind === "load-program" && input.program.bytes.length > 0xffff) {
    throw new JszxError("The program is too big: a Spectrum has 64K of addresses.");
  }
}
