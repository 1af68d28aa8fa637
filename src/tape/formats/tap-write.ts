import { type Block, isInformation } from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { bodyTStates, leadTStates, tapeSeconds } from "../duration.ts";
import { isFindingNote } from "../finding-notes.ts";
import { MAX_IMAGE_BYTES, tooLargeAs } from "../limits.ts";
import { recordsAlong } from "../records.ts";
import { STANDARD_PAUSE_MS } from "../rom-format.ts";
import type { Tape, TapePoint, TapeRecord } from "../tape.ts";
import type { Losses } from "./losses.ts";
import { unrolled } from "./unroll.ts";

const LONGEST_BLOCK: number = 0xffff;
const GAP_SECONDS: number = STANDARD_PAUSE_MS / 1000;

/** The time from a record's last bit to the next one's pilot. */
function gapBetween(tape: Tape, record: TapeRecord, next: TapeRecord): number {
  const end: TapePoint = record.end ?? {
    block: record.block,
    elapsed: leadTStates(record.timing) + bodyTStates(record),
  };
  return tapeSeconds(tape, next.start) - tapeSeconds(tape, end);
}

function lossOf(block: Block): string | undefined {
  switch (block.kind) {
    case "data":
    case "pulses":
    case "symbols":
    case "level":
      return "a custom signal";
    case "samples":
    case "csw":
      return "a recorded signal";
    case "stop":
      return "a stop";
    default:
      return isInformation(block) && !isFindingNote(block) ? "text and information" : undefined;
  }
}

/** A TAP holds only bytes, so it gets the tape's records, as they play. */
export function writeTap(tape: Tape, losses: Losses): Uint8Array {
  const out: ByteWriter = new ByteWriter();
  const written: Set<number> = new Set();
  const records: TapeRecord[] = recordsAlong(tape.records, unrolled(tape.blocks, losses).reached).map(
    (index) => tape.records[index]!,
  );
  for (const { data, missing, standard, start, block, usedBits } of records) {
    for (let index = start.block; index <= block; index++) written.add(index);
    if (data.length > LONGEST_BLOCK) {
      losses.add("more than 65,535 bytes in a block", block);
      continue;
    }
    if (!standard && missing === 0) losses.add(usedBits < 8 ? "a part of a byte" : "custom timing", block);
    if (out.sized(data, 2).length > MAX_IMAGE_BYTES) throw tooLargeAs("TAP");
  }
  tape.blocks.forEach((block, index) => {
    const isRecording: boolean = block.kind === "samples" || block.kind === "csw";
    const loss: string | undefined = written.has(index) && !isRecording ? undefined : lossOf(block);
    if (loss) losses.add(written.has(index) ? "a recorded signal, apart from the bytes found in it" : loss, index);
  });
  tape.records.slice(1).forEach((next, index) => {
    const record: TapeRecord = tape.records[index]!;
    const gap: number = gapBetween(tape, record, next);
    // A recording's gaps are as long as somebody took to press a key, so only a short one means anything.
    const differs: boolean =
      tape.blocks[record.block]!.seconds !== undefined ? gap < GAP_SECONDS / 2 : Math.abs(gap - GAP_SECONDS) > 0.002;
    if (differs) losses.add("the length of a pause", record.block);
  });
  return out.finish();
}
