import type { Block } from "../blocks.ts";
import { TapeError } from "../error.ts";
import { steer } from "../flow.ts";
import { MAX_BLOCKS } from "../limits.ts";
import { startOfBlock, type TapePosition } from "../position.ts";
import { grouped } from "../text.ts";
import type { Losses } from "./losses.ts";

/** The indexes of a tape's blocks in the order that they play, for a format that has no jumps, loops or calls. */
export function playOrder(blocks: readonly Block[], losses: Losses): number[] {
  const order: number[] = [];
  const jumps: Set<string> = new Set();
  for (const at: TapePosition = startOfBlock(0); at.block < blocks.length; ) {
    const block: Block = blocks[at.block]!;
    if (block.kind === "select") losses.add("a choice of where to go on", at.block);
    if (block.kind === "jump" || block.kind === "call") {
      const state: string = [at.block, at.loopBlock, at.passesLeft, at.callBlock, at.callIndex].join();
      if (jumps.has(state)) {
        losses.add("an endless loop, which is cut short", at.block);
        break;
      }
      jumps.add(state);
    }
    if (order.push(at.block) > MAX_BLOCKS) {
      throw new TapeError(`With its loops written out, the tape passes the limit of ${grouped(MAX_BLOCKS)} blocks.`);
    }
    at.block = steer(block, at, blocks);
  }
  return order;
}
