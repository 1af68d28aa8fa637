import type { Block } from "./blocks.ts";
import type { BareRecord } from "./records.ts";

export function isSampled(block: Block): boolean {
  return block.kind === "samples" || block.kind === "csw";
}

export function sampledRecords(_blocks: readonly Block[], _from: number, _to: number): BareRecord[] {
  return [];
}
