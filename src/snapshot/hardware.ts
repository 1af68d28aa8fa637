import { JszxError } from "../errors.ts";
import { type BoardState, frameTStates, MODELS, type ModelId, powerOnState } from "../ula/index.ts";
import { notEmulated } from "./errors.ts";
import { ALL_RAM, BASIC_ROM, HIGH_ROM, has128K, PAGING_LOCKED } from "./memory.ts";
import type { Snapshot } from "./types.ts";

/** What a format's machine number means: one of our models, or the name of something that we lack. */
export type Hardware = ModelId | { lacking: string };

const AY_VOLUMES: readonly number[] = [8, 9, 10];

export function modelFor(hardware: Hardware): ModelId {
  if (typeof hardware === "object") throw notEmulated(hardware.lacking);
  return hardware;
}

/** The note for add-ons that a snapshot has and we lack. Each name has its article. */
export function leftOut(names: readonly string[]): string {
  const list = names.length > 1 ? `${names.slice(0, -1).join(", ")} and ${names.at(-1)}` : names[0];
  return `The snapshot has ${list}, which ${names.length > 1 ? "are" : "is"} left out.`;
}

/** Files carry junk, or add-ons, in the fields of chips that their model lacks. */
export function dropAbsentChips({ state, notes }: Snapshot): void {
  const { paging, sound } = MODELS[state.model];
  if (!has128K(state)) state.ports.p7ffd = 0;
  if (paging !== "plus2a") state.ports.p1ffd = 0;
  if (paging !== "timex") Object.assign(state.ports, { f4: 0, ff: 0 });
  if (sound !== "beeper") return;
  if (AY_VOLUMES.some((register) => state.ay.registers[register] !== 0)) {
    notes.push("The snapshot uses an add-on AY sound chip, which is not emulated: only the beeper will sound.");
  }
  state.ay = { selected: 0, registers: new Uint8Array(16) };
}

/** Why the program in a snapshot could not carry on in another model, if it could not. */
function obstacle(state: BoardState, target: ModelId): string | undefined {
  const [from, to] = [MODELS[state.model], MODELS[target]];
  if (to.ramBanks.length < from.ramBanks.length) return "too little memory";
  if (from.rom === to.rom) return undefined;
  if (state.ports.p1ffd & ALL_RAM || state.ports.f4 !== 0 || state.ports.ff !== 0) return "different ports";
  // Every model but the 2068s has 48 BASIC at the same addresses. Each 128K editor is its own.
  const { p7ffd, p1ffd } = state.ports;
  const inEditor = has128K(state) && !(p7ffd & BASIC_ROM && (from.paging !== "plus2a" || p1ffd & HIGH_ROM));
  if (inEditor || from.basic === "ts2068" || to.basic === "ts2068") return "a different ROM";
  return undefined;
}

/** The same program in another model. One from a 16K or 48K finds a 128K locked in its 48K mode. */
export function moveToModel({ state, roms }: Snapshot, target: ModelId): BoardState {
  if (state.model === target) return state;
  const reason =
    roms && MODELS[state.model].rom !== MODELS[target].rom ? "no place for its own ROM" : obstacle(state, target);
  if (reason) {
    throw new JszxError(
      `This snapshot is of a ${MODELS[state.model].name}, and the ${MODELS[target].name} has ${reason}. ` +
        "Open it without choosing a machine.",
    );
  }
  const { ram, ports } = powerOnState(target);
  const moved = { ...state, model: target, ram: { ...ram, ...state.ram }, ports };
  moved.tstate = state.tstate % frameTStates(MODELS[target]);
  if (MODELS[state.model].rom === MODELS[target].rom) return { ...moved, ports: state.ports };
  moved.ports.fe = state.ports.fe;
  if (has128K(moved)) moved.ports.p7ffd = has128K(state) ? state.ports.p7ffd : BASIC_ROM | PAGING_LOCKED;
  if (MODELS[target].paging === "plus2a") moved.ports.p1ffd = HIGH_ROM;
  return moved;
}
