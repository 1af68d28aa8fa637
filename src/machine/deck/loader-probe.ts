import { Board, type BoardState, frameTStates } from "../../ula/index.ts";

/** A loader reads the port about a thousand times a frame. BASIC, with its keyboard scans, stays below this. */
export const BUSY_READS = 128;

const TRIAL_TSTATES = 15_000;
/** Short enough to come before the fastest loader gives up waiting for an edge. */
const TONE_PULSE = 700;

const scratchBoards: WeakMap<readonly Uint8Array[], Board> = new WeakMap();

/** The path that a short run takes, with the EAR bit steady or with a tone on it. */
function outcome(board: Board, state: BoardState, hasTone: boolean): string {
  board.restore(state);
  if (state.tstate + TRIAL_TSTATES >= frameTStates(board.model)) board.run();
  const end = board.tstate + TRIAL_TSTATES;
  const edges: number[] = [];
  if (hasTone) for (let time = board.tstate + TONE_PULSE; time < end; time += TONE_PULSE) edges.push(time);
  board.setTapeSignal(0, edges);
  // Loaders balance their branches, so two paths often meet again. They are compared all along the way.
  let path = "";
  for (let time = end - TRIAL_TSTATES + TONE_PULSE; time <= end; time += TONE_PULSE) {
    board.run(time);
    path += `${board.cpu.pc} ${board.cpu.r} `;
  }
  return path;
}

/**
 * Whether the running program listens to the tape. A loader and a loop that waits for a key read the same port just
 * as busily, and loaders come in every shape. So we ask a copy of the machine: does a tone change what it does?
 */
export function hearsTape(board: Board, roms: readonly Uint8Array[]): boolean {
  let scratch = scratchBoards.get(roms);
  if (scratch?.model !== board.model) {
    scratch = new Board(board.model.id, roms, { translate: false });
    scratchBoards.set(roms, scratch);
  }
  const state = board.capture();
  return outcome(scratch, state, false) !== outcome(scratch, state, true);
}
