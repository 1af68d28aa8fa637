import type { Block } from "./blocks.ts";
import { steer } from "./flow.ts";
import { MAX_BLOCKS } from "./limits.ts";
import { startOfBlock, type TapePosition } from "./position.ts";

/** The loop and the call that a player is in. */
export type FlowState = Pick<TapePosition, "loopBlock" | "passesLeft" | "callBlock" | "callIndex">;

/** The way that a player takes through a tape's jumps, calls and loops. All numbers are indexes of blocks. */
export interface Route {
  /** From the start, playing on at every choice. A block is here once for each time that it plays. */
  readonly played: readonly number[];
  /** `played`, and then the blocks that only a choice leads to. */
  readonly reached: readonly number[];
  /** The blocks that nothing leads to. */
  readonly unreached: readonly number[];
  /** The block that leads back to where the player has already been, if the tape never ends. */
  readonly endlessAt?: number;
  /** Whether `played` was cut short at the limit of blocks. What it had not come to is then all in `reached`. */
  readonly isTooLong: boolean;
  /** For a block inside a loop or a call, the player's state when it first gets there. */
  readonly arrivals: ReadonlyMap<number, FlowState>;
}

export const FLOW_KINDS: readonly Block["kind"][] = ["jump", "loop", "loop-end", "call", "return"];

const routes: WeakMap<readonly Block[], Route> = new WeakMap();

/** Any endless route passes one of these blocks again and again. */
function landings(blocks: readonly Block[]): Set<number> {
  const found: Set<number> = new Set();
  blocks.forEach((block, index) => {
    if (block.kind === "jump") found.add(index + block.by);
    if (block.kind === "call") for (const by of [1, ...block.by]) found.add(index + by);
  });
  return found;
}

function flowState({ loopBlock, passesLeft, callBlock, callIndex }: TapePosition): FlowState {
  return {
    loopBlock: passesLeft > 0 ? loopBlock : -1,
    passesLeft,
    callBlock,
    callIndex: callBlock < 0 ? 0 : callIndex,
  };
}

function findRoute(blocks: readonly Block[]): Route {
  const reached: number[] = [];
  const arrivals: Map<number, FlowState> = new Map();
  /** For each block, the first road that led to it: 1 from the start, and from 2 up for the choices. */
  const roads: Uint32Array = new Uint32Array(blocks.length);
  const watched: Set<number> = landings(blocks);
  const states: Set<string> = new Set();
  const choices: number[] = [];
  let isTooLong: boolean = false;

  /** Gives the block at which the tape turned back for ever, if it did. A side road ends where it joins another. */
  const follow = (start: number, road: number): number | undefined => {
    for (const at: TapePosition = startOfBlock(start); at.block < blocks.length; ) {
      const [index, block] = [at.block, blocks[at.block]!];
      if (roads[index] && roads[index] !== road && at.callBlock < 0) break;
      if (watched.has(index)) {
        const state: string = [index, ...Object.values(flowState(at))].join();
        if (states.has(state)) return reached.at(-1);
        states.add(state);
      }
      isTooLong = reached.length >= Math.max(MAX_BLOCKS, blocks.length);
      if (isTooLong) break;
      if (!roads[index]) {
        roads[index] = road;
        if (at.passesLeft > 0 || at.callBlock >= 0) arrivals.set(index, flowState(at));
        if (block.kind === "select") for (const { by } of block.choices) choices.push(index + by);
      }
      reached.push(index);
      at.block = steer(block, at, blocks);
    }
    return undefined;
  };

  const endlessAt: number | undefined = follow(0, 1);
  const played: number[] = [...reached];
  const isCutShort: boolean = isTooLong;
  // A choice may lead to further choices, which join the list while it is walked.
  for (const [i, start] of choices.entries()) if (start >= 0 && !isTooLong) follow(start, 2 + i);
  const rest: number[] = [...blocks.keys()].filter((index) => !roads[index]);
  return isTooLong
    ? { played, reached: [...reached, ...rest], unreached: [], endlessAt, isTooLong: isCutShort, arrivals }
    : { played, reached, unreached: rest, endlessAt, isTooLong, arrivals };
}

export function routeOf(blocks: readonly Block[]): Route {
  if (!routes.has(blocks)) routes.set(blocks, findRoute(blocks));
  return routes.get(blocks)!;
}
