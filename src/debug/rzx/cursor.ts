import type { Machine } from "../../machine/index.ts";

/** A place in a recording. */
export interface Cursor {
  /** The index of the frame that is being played. */
  frame: number;
  /** The opcode fetches and the port reads that it has made so far. */
  fetches: number;
  reads: number;
  /** Nothing has run since it began, so an interrupt may be taken. */
  mayInterrupt: boolean;
  /** The ULA's own frame has already ended during it. */
  isOverdue: boolean;
}

/** For each machine that has been given a replay, its place. It is kept here so that `History` can turn it back too. */
export const cursors: WeakMap<Machine, Cursor> = new WeakMap();

export function cursorOf(machine: Machine): Cursor | undefined {
  const cursor = cursors.get(machine);
  return cursor && { ...cursor };
}

export function moveCursor(machine: Machine, to: Cursor | undefined): void {
  const cursor = cursors.get(machine);
  if (cursor && to) Object.assign(cursor, to);
}
