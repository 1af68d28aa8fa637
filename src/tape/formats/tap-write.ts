import { type Block, isInformation } from "../blocks.ts";
import { ByteWriter } from "../bytes.ts";
import { STANDARD_PAUSE_MS } from "../rom-format.ts";
import type { Tape } from "../tape.ts";
import type { Losses } from "./losses.ts";

const LONGEST_BLOCK: number = 0xffff;
/** Pauses from here up are only gaps between files, and any of them is as good as TAP's one second. */
const SHORTEST_GAP_MS: number = STANDARD_PAUSE_MS / 2;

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
    case "jump":
    case "loop":
    case "call":
    case "select":
      return "a jump, loop, call or choice";
    default:
      return isInformation(block) ? "text and information" : undefined;
  }
}

/** A TAP holds only bytes, so it gets the tape's records. */
export function writeTap(tape: Tape, losses: Losses): Uint8Array {
  const out: ByteWriter = new ByteWriter();
  const written: Set<number> = new Set();
  for (const { data, missing, standard, start, block, usedBits } of tape.records) {
    for (let index = start.block; index <= block; index++) written.add(index);
    if (data.length > LONGEST_BLOCK) {
      losses.add("more than 65,535 bytes in a block", block);
      continue;
    }
    if (!standard && missing === 0) losses.add(usedBits < 8 ? "a part of a byte" : "custom timing", block);
    out.sized(data, 2);
  }
  tape.blocks.forEach((block, index) => {
    const isRecording: boolean = block.kind === "samples" || block.kind === "csw";
    const loss: string | undefined = written.has(index) && !isRecording ? undefined : lossOf(block);
    if (loss) losses.add(written.has(index) ? "the exact pulses of a recording" : loss, index);
    const isLast: boolean = index === tape.blocks.length - 1;
    const isOddPause: boolean = block.kind === "data" && !isLast && block.pauseMs !== STANDARD_PAUSE_MS;
    // A recording's gaps are measured, so they are never exactly a second.
    const matters: boolean = tape.format !== "wav" || (block.kind === "data" && block.pauseMs < SHORTEST_GAP_MS);
    if ((isOddPause || (block.kind === "pause" && !written.has(index - 1))) && matters)
      losses.add("the length of a pause", index);
  });
  return out.finish();
}
