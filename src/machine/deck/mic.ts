import { type Block, decodePulses, TAPE_CLOCK_HZ } from "../../tape/index.ts";
import { type Board, frameTStates, MIC_BIT } from "../../ula/index.ts";

/** A signal that is coming out of the MIC socket. Times are in T-states of the tape's clock. */
export interface Take {
  level: number;
  /** The time from the last edge to the start of this frame. */
  sinceEdge: number;
  /** The pulse of the steady tone with which it began, and how many of them there have been. */
  pilot: number;
  pilotCount: number;
  /** What has followed the pilot, a frame's worth at a time. The pieces are never changed, so states share them. */
  pieces: Uint32Array[];
}

export interface MicState {
  take: Take | undefined;
  /** The value and the T-state of each write so far in this frame, since a restored board has forgotten them. */
  writes: readonly (readonly [number, number])[];
}

/** Writes in one frame. Outside these bounds it is a border colour or music, and not worth a look. */
const PILOT_WRITES = { fewest: 8, most: 200 } as const;
const MOST_DATA_WRITES = 600;
const SHORTEST_PILOT = 200;
const PILOT_TOLERANCE = 0.15;
/** A pulse this many times as long as the pilot's is the silence after a block. */
const GAP = 2.5;
/** Twenty minutes: longer than any block. */
const MOST_PIECES = 60_000;
const PAUSE = TAPE_CLOCK_HZ;

const copyOf = (take: Take | undefined): Take | undefined => take && { ...take, pieces: [...take.pieces] };

/** Catches what a program saves by working the MIC bit for itself. */
export class Mic {
  #take: Take | undefined;
  #earlier: MicState["writes"] = [];
  readonly #board: Board;
  readonly #frame: number;
  readonly #scale: number;

  constructor(board: Board) {
    this.#board = board;
    this.#scale = TAPE_CLOCK_HZ / board.model.clockHz;
    this.#frame = frameTStates(board.model) * this.#scale;
  }

  capture(): MicState {
    const writes = [...this.#earlier];
    this.#board.forEachWriteSoFar((device, _register, value, tstate) => {
      if (device === "fe" && writes.length <= MOST_DATA_WRITES) writes.push([value, tstate]);
    });
    return { take: copyOf(this.#take), writes };
  }

  restore({ take, writes }: MicState): void {
    this.#take = copyOf(take);
    this.#earlier = writes;
  }

  forget(): void {
    this.#take = undefined;
    if (this.#earlier.length > 0) this.#earlier = [];
  }

  /** Listens to the frame that has just ended. Gives the blocks that ended in it, if any did. */
  listen(): Block[] | undefined {
    const { lastFrame } = this.#board;
    const earlier = this.#earlier;
    const writes = earlier.length + lastFrame.ulaWrites;
    if (earlier.length > 0) this.#earlier = [];
    if (!this.#take) {
      if (writes < PILOT_WRITES.fewest || writes > PILOT_WRITES.most) return undefined;
      this.#take = { level: 0, sinceEdge: PAUSE, pilot: 0, pilotCount: 0, pieces: [] };
    }
    if (writes > MOST_DATA_WRITES || this.#take.pieces.length > MOST_PIECES) {
      this.#take = undefined;
      return undefined;
    }
    const take = this.#take;
    const blocks: Block[] = [];
    const pulses: number[] = [];
    let lastEdge = -take.sinceEdge;
    const hear = (value: number, tstate: number): void => {
      if ((value & MIC_BIT) === take.level) return;
      take.level = value & MIC_BIT;
      const pulse = tstate * this.#scale - lastEdge;
      lastEdge += pulse;
      const inPilot = pulses.length === 0 && take.pieces.length === 0;
      if (inPilot && Math.abs(pulse - take.pilot) <= take.pilot * PILOT_TOLERANCE) {
        take.pilot += (pulse - take.pilot) / ++take.pilotCount;
      } else if (take.pilotCount >= SHORTEST_PILOT && pulse < take.pilot * GAP) pulses.push(Math.round(pulse));
      else {
        blocks.push(...decode(take, pulses.splice(0)));
        Object.assign(take, { pilot: pulse, pilotCount: 1, pieces: [] });
      }
    };
    for (const [value, tstate] of earlier) hear(value, tstate);
    lastFrame.forEachWrite((device, _register, value, tstate) => {
      if (device === "fe") hear(value, tstate);
    });
    take.sinceEdge = this.#frame - lastEdge;
    if (take.sinceEdge >= this.#frame) {
      blocks.push(...decode(take, pulses));
      this.#take = undefined;
    } else if (pulses.length > 0) take.pieces.push(Uint32Array.from(pulses));
    return blocks.length > 0 ? blocks : undefined;
  }
}

function decode(take: Take, last: readonly number[]): Block[] {
  const pieces = [...take.pieces, last];
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (length === 0) return [];
  const pulses = new Uint32Array(take.pilotCount + length + 1).fill(Math.round(take.pilot), 0, take.pilotCount);
  let at = take.pilotCount;
  for (const piece of pieces) {
    pulses.set(piece, at);
    at += piece.length;
  }
  pulses[at] = PAUSE;
  return decodePulses(pulses, { dataOnly: true });
}
