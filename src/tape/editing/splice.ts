import type { Block } from "../blocks.ts";
import { notesToRecord } from "../finding-notes.ts";
import type { Tape } from "../tape.ts";

/** Puts any number of blocks in the place of each. Jumps, calls and choices still lead where they did. */
export function replaceBlocks(
  blocks: readonly Block[],
  replace: (block: Block, index: number) => readonly Block[],
): Block[] {
  const parts: (readonly Block[])[] = blocks.map(replace);
  const starts: number[] = [0];
  for (const part of parts) starts.push(starts.at(-1)! + part.length);
  return parts.flatMap((part, index) =>
    part.map((block, i): Block => {
      // One that led off the tape still does.
      const moved = (by: number): number =>
        by === 0 ? 0 : (starts[index + by] ?? (by < 0 ? -1 : starts.at(-1)! + 1)) - (starts[index]! + i);
      if (block.kind === "jump") return { ...block, by: moved(block.by) };
      if (block.kind === "call") return { ...block, by: block.by.map(moved) };
      if (block.kind !== "select") return block;
      return { ...block, choices: block.choices.map((choice) => ({ ...choice, by: moved(choice.by) })) };
    }),
  );
}

/** A tape's blocks, with a note before each whose repair or damage would otherwise be forgotten. */
export function blocksWithNotes(tape: Pick<Tape, "blocks" | "findings">): readonly Block[] {
  const notes: Map<number, Block[]> = notesToRecord(tape);
  if (notes.size === 0) return tape.blocks;
  return replaceBlocks(tape.blocks, (block, index) => [...(notes.get(index) ?? []), block]);
}
