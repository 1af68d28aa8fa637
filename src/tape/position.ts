import type { Level } from "./blocks.ts";

/** All that a player knows of where it is. Plain numbers, so that it can be copied and stored. */
export interface TapePosition {
  block: number;
  /** T-states since this block began. */
  elapsed: number;
  /** Which part of the block is playing: one of the STAGE constants. */
  stage: number;
  /** Three counters, from the outermost in, whose meaning depends on the kind of block. */
  index: number;
  repeat: number;
  part: number;
  /** The level of the stretch last played, and the one at which an ordinary next pulse would be. */
  level: Level;
  nextLevel: Level;
  /** Whether the last thing played was a pulse that still needs an edge to end it. */
  open: boolean;
  loopBlock: number;
  passesLeft: number;
  /** The call block that a return goes back to, or -1, and which of its calls is under way. */
  callBlock: number;
  callIndex: number;
}

export const STAGE_START = 0;
export const STAGE_PILOT = 1;
export const STAGE_SYNC = 2;
export const STAGE_BODY = 3;
export const STAGE_TAIL = 4;
export const STAGE_CLOSING = 5;
export const STAGE_PAUSE = 6;
export const STAGE_DONE = 7;

export function startOfBlock(block: number): TapePosition {
  return {
    block,
    elapsed: 0,
    stage: STAGE_START,
    index: 0,
    repeat: 0,
    part: 0,
    level: 0,
    nextLevel: 0,
    open: false,
    loopBlock: -1,
    passesLeft: 0,
    callBlock: -1,
    callIndex: 0,
  };
}

export function enterStage(at: TapePosition, stage: number): void {
  at.stage = stage;
  at.index = at.repeat = at.part = 0;
}

export function enterBlock(at: TapePosition, block: number): void {
  at.block = block;
  at.elapsed = 0;
  enterStage(at, STAGE_START);
}

export function opposite(level: Level): Level {
  return (level ^ 1) as Level;
}

/** Enters a stage, and gives the length that says that no time has passed. */
export function moveOn(at: TapePosition, stage: number): number {
  enterStage(at, stage);
  return 0;
}
