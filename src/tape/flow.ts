import type { Block } from "./blocks.ts";
import type { TapePosition } from "./position.ts";

/** A jump to itself would hang, and one off the tape leads nowhere. The player ignores both, and plays on. */
export function isWild(from: number, by: number, blockCount: number): boolean {
  return by === 0 || from + by < 0 || from + by > blockCount;
}

/** Obeys a block that makes no sound, and returns the block to go to. */
export function steer(block: Block, at: TapePosition, blocks: readonly Block[]): number {
  const target = (from: number, by: number): number => from + (isWild(from, by, blocks.length) ? 1 : by);
  switch (block.kind) {
    case "level":
      at.nextLevel = block.level;
      break;
    case "jump":
      return target(at.block, block.by);
    case "loop":
      at.loopBlock = at.block;
      at.passesLeft = block.passes;
      break;
    case "loop-end":
      if (at.passesLeft > 0 && --at.passesLeft > 0) return at.loopBlock + 1;
      break;
    case "call":
      if (block.by.length === 0) break;
      at.callBlock = at.block;
      at.callIndex = 0;
      return target(at.block, block.by[0]!);
    case "return": {
      const from: number = at.callBlock;
      const call: Block | undefined = blocks[from];
      if (call?.kind !== "call") break;
      const by: number | undefined = call.by[++at.callIndex];
      if (by !== undefined) return target(from, by);
      at.callBlock = -1;
      return from + 1;
    }
  }
  return at.block + 1;
}
