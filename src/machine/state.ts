import type { Report } from "../basic-rom/index.ts";
import { JszxError } from "../errors.ts";
import { type AddOnChoices, type BoardState, firstMismatch, type JoystickInput, MODEL_IDS } from "../ula/index.ts";
import type { DeckState } from "./deck/index.ts";
import type { Start } from "./starter.ts";
import type { TypistState } from "./typing/index.ts";

export const STATE_VERSION = 2;

/** A whole machine at one moment, as plain data. Tapes and ROMs are shared with it, not copied: never change them. */
export interface MachineState {
  /** A state of an earlier version is taken wherever a state is. */
  version: number;
  board: BoardState;
  /** Reads of the ULA so far in this frame, by which the deck and the typist tell what the program is doing. */
  reads: number;
  /** Only if they are the user's own. */
  roms: readonly Uint8Array[] | undefined;
  /** The add-ons that were attached or refused by hand. */
  addOns: AddOnChoices;
  /** Whether a Kempston interface is attached, by hand or not. */
  kempston: boolean;
  joysticks: readonly [readonly JoystickInput[], readonly JoystickInput[]];
  deck: DeckState;
  typist: TypistState;
  start: Start | undefined;
  report: Report | undefined;
}

export const damagedState = (what: string): JszxError =>
  new JszxError(`The saved machine is damaged: ${what}.`, { code: "damaged" });

/** The checks that must pass before a machine can be built for a state. */
export function checkVersionAndModel(state: MachineState): void {
  if (!(Number.isInteger(state?.version) && state.version >= 1)) throw damagedState("it has no version");
  if (state.version > STATE_VERSION)
    throw new JszxError("The machine was saved by a newer jszx. Update to open it.", { code: "newer-version" });
  if (!MODEL_IDS.includes(state.board?.model)) throw damagedState("it names no model that we have");
  if (state.roms && !(Array.isArray(state.roms) && state.roms.every((rom) => rom instanceof Uint8Array))) {
    throw damagedState("its ROM is unreadable");
  }
}

/** Checks a state from storage against that of a new machine of the same model. */
export function checkState(state: MachineState, fresh: MachineState): void {
  const mismatch = firstMismatch({ ...fresh, board: { ...fresh.board, devices: undefined } }, state, "");
  const { tape, ownTape } = state.deck ?? {};
  if (mismatch) throw damagedState(`${mismatch} is missing or wrong`);
  if (tape && firstMismatch(fresh.deck.ownTape, tape, "tape")) throw damagedState("its tape is unreadable");
  const { doubt } = state.deck.finder;
  if (doubt?.files.some(({ own, index }) => !(own ? ownTape : tape)?.files[index])) {
    throw damagedState("it refers to a file that its tape lacks");
  }
}
