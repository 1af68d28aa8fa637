import type { Board } from "../../ula/index.ts";
import { type Chord, isShift } from "./layout.ts";
import { findListener, isEditor, isInOwnCode } from "./listener.ts";
import { chordFor, typable } from "./planning.ts";
import { type Entry, ESCAPE, type FingerKey, isIdle, type TypistState } from "./state.ts";

// A person's keys serve two ends. Typing goes through the queue, so that none is lost however fast it comes. A game
// wants them on the matrix at once, together, for as long as they are held.

function chordOf(what: Entry["what"]): Chord | undefined {
  return typeof what === "string" ? chordFor(what) : what;
}

/** Is the keyboard in the hands of a program that reads it for itself? */
function isGame(state: TypistState, board: Board): boolean {
  return isInOwnCode(board) || (state.readsPorts && !findListener(board));
}

export function forgetQueue(state: TypistState): void {
  Object.assign(state, { queue: [], plan: [], finger: null, stroke: null });
}

export function keyDown(state: TypistState, board: Board, id: string, key: FingerKey, repeat: boolean): void {
  const what = "text" in key ? typable(key.text) : [...key.keys];
  const isHeld = state.holds.some((hold) => hold.finger === id);
  if (what.length === 0 || (repeat && (isHeld || !isIdle(state) || !isEditor(findListener(board))))) return;
  if (what === ESCAPE) forgetQueue(state);
  keyUp(state, id);
  const exact = "keys" in key && key.exact === true;
  const keys = chordOf(what);
  // A shift must not wait its turn, as it belongs with the keys that come while it is down.
  if (keys && (exact || isGame(state, board)) && (isIdle(state) || (exact && keys.every(isShift)))) {
    state.holds.push({ finger: id, keys, exact, felt: false });
    return;
  }
  // The ROM and INKEY$ see nothing while two keys are down, so the newer one takes over.
  if (!exact && !isGame(state, board)) state.holds = state.holds.filter((hold) => hold.exact);
  state.queue.push({ what: exact ? withShifts(state, what as Chord) : what, live: true, finger: id });
}

function withShifts(state: TypistState, keys: Chord): Chord {
  return [...new Set([...state.holds.flatMap((hold) => (hold.exact ? hold.keys.filter(isShift) : [])), ...keys])];
}

export function keyUp(state: TypistState, id: string | undefined): void {
  const isReleased = (other: string | null): boolean => id === undefined || other === id;
  for (const entry of state.queue) if (isReleased(entry.finger)) entry.finger = null;
  if (isReleased(state.finger)) state.finger = null;
  for (const hold of state.holds) {
    // A tap that came and went between two frames is typed instead.
    if (!isReleased(hold.finger) || hold.felt || id === undefined || hold.keys.every(isShift)) continue;
    state.queue.unshift({ what: withShifts(state, hold.keys), live: true, finger: null });
  }
  state.holds = state.holds.filter((hold) => !isReleased(hold.finger));
}

/** After a frame: keys that were queued before the program showed itself to be a game are given to it now. */
export function updateHeldKeys(state: TypistState, board: Board): void {
  for (const hold of state.holds) hold.felt = true;
  while (!state.stroke && state.plan.length === 0 && state.queue[0]?.finger && isGame(state, board)) {
    const { what, finger } = state.queue[0];
    const keys = chordOf(what);
    if (!keys) return;
    state.holds.push({ finger, keys, exact: false, felt: false });
    state.queue.shift();
  }
}
