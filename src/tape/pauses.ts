// The silences between pulses, played in the same way as the pulses themselves.

import { type CswBlock, type Level, type PauseBlock, type SamplesBlock, T_STATES_PER_MS } from "./blocks.ts";
import { moveOn, opposite, STAGE_CLOSING, STAGE_DONE, STAGE_PAUSE, type TapePosition } from "./position.ts";

/** TZX holds the level for a millisecond after the edge that ends the last pulse. */
const CLOSING_T_STATES: number = T_STATES_PER_MS;

/** Ends the last pulse with an edge. Without one, a loader never gets its last bit. */
export function closingEdge(at: TapePosition): number {
  if (at.open) at.nextLevel = opposite(at.level);
  at.level = at.nextLevel;
  at.open = false;
  return CLOSING_T_STATES;
}

/** Holds a level. It closes the pulse before it only if that was at the other level. */
function rest(at: TapePosition, level: Level, length: number): number {
  if (length <= 0) return 0;
  at.open &&= at.level === level;
  at.level = level;
  return length;
}

/** A pause of 0 adds nothing, not even an edge: protected loaders carry on into the next block. */
export function pausePulse(at: TapePosition, tstates: number): number {
  if (tstates === 0) return moveOn(at, STAGE_DONE);
  if (at.nextLevel === 1) {
    at.nextLevel = 0;
    at.stage = STAGE_PAUSE;
    return rest(at, 1, Math.min(tstates, CLOSING_T_STATES));
  }
  const played: number = at.stage === STAGE_PAUSE ? CLOSING_T_STATES : 0;
  at.stage = STAGE_DONE;
  return rest(at, 0, tstates - played);
}

/** A recording's last level stays, unless a pause follows: then its last pulse is closed like any other. */
export function recordingPause({ pauseMs }: SamplesBlock | CswBlock, at: TapePosition): number {
  if (at.elapsed > 0 && at.stage === STAGE_CLOSING) at.nextLevel = pauseMs > 0 ? opposite(at.level) : at.level;
  return pausePulse(at, pauseMs * T_STATES_PER_MS);
}

export function silence(block: PauseBlock, at: TapePosition): number {
  if (block.level === undefined || block.tstates === 0) return pausePulse(at, block.tstates);
  at.nextLevel = opposite(block.level);
  at.stage = STAGE_DONE;
  return rest(at, block.level, block.tstates);
}
