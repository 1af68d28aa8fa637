import { parseHeader } from "../tape/index.ts";
import { checkVersionAndModel, type MachineState, STATE_VERSION } from "./state.ts";

/** The fields that a version added, by path, each with the value for an older state or a function that gives it. */
type Additions = Readonly<Record<string, object | string | number | boolean | ((old: MachineState) => unknown)>>;

/** A field that may be undefined needs no row. Every version has its fixtures in tests/machine/fixtures. */
const ADDED_IN: Readonly<Record<number, Additions>> = {
  2: {
    "board.devices": (old: MachineState) => (old.kempston ? { kempston: true } : {}),
    addOns: {},
    // Between the two blocks of a SAVE, the header was only at the end of the user's tape.
    "deck.recorder.header": ({ deck, report }: MachineState) => {
      const last = deck?.recorder?.fresh > 0 && !report ? deck.ownTape?.blocks?.at(-1) : undefined;
      return last?.kind === "data" && parseHeader(last.data) ? last : undefined;
    },
  },
};

/** A copy with the field, if it lacked it. Where the way to the field is missing, there is nothing to add it to. */
function withField(holder: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return holder ?? value;
  if (typeof holder !== "object" || holder === null) return holder;
  return { ...holder, [key]: withField((holder as Record<string, unknown>)[key], rest, value) };
}

/** A state of any version, as one of today's. The state that is given stays as it is. */
export function migrateState(stored: MachineState): MachineState {
  checkVersionAndModel(stored);
  let state = stored;
  for (let version = stored.version + 1; version <= STATE_VERSION; version++) {
    for (const [path, value] of Object.entries(ADDED_IN[version]!)) {
      const added = typeof value === "function" ? value(state) : structuredClone(value);
      state = withField(state, path.split("."), added) as MachineState;
    }
    state = { ...state, version };
  }
  return state;
}
