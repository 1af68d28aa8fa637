import type { Block } from "./blocks.ts";
import { createTape } from "./create.ts";
import { withBytesDecoded, withNotes } from "./editing/file-parts.ts";
import { replaceBlocks } from "./editing/splice.ts";
import { isFindingNote } from "./finding-notes.ts";
import type { Tape, TapeRecord } from "./tape.ts";

function recordsOf({ files, records }: Tape, file: number): TapeRecord[] {
  const { headerRecord = -1, dataRecord = -1 } = files[file]!;
  return [records[headerRecord], records[dataRecord]].filter((record) => record !== undefined);
}

/** A tape with other blocks in place of some of its files, by index. What was noted of those files goes with them. */
export function replaceFiles(original: Tape, replacements: ReadonlyMap<number, readonly Block[]>): Tape {
  if (replacements.size === 0) return original;
  const noted: Tape = withNotes(original);
  const touched: number[] = [...replacements.keys()].flatMap((file) =>
    recordsOf(noted, file).map(({ block }) => block),
  );
  const tape: Tape = withBytesDecoded(noted, new Set(touched));
  const changes: Map<number, readonly Block[]> = new Map();
  for (const [file, blocks] of replacements) {
    const records: TapeRecord[] = recordsOf(tape, file);
    for (const { start, block } of records) {
      let first: number = Math.min(start.block, block);
      while (first > 0 && isFindingNote(tape.blocks[first - 1]!)) first--;
      for (let index = first; index <= block; index++) {
        const old: Block = tape.blocks[index]!;
        if (index === block || old.kind === "pulses" || isFindingNote(old)) changes.set(index, []);
      }
    }
    changes.set(records[0]!.block, blocks);
  }
  return createTape(replaceBlocks(tape.blocks, ({ offset: _, ...block }, index) => changes.get(index) ?? [block]));
}
