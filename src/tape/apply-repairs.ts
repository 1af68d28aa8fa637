import type { Block } from "./blocks.ts";
import { assemble } from "./create.ts";
import type { Finding, Tape } from "./tape.ts";

/** A recording's tape with the repairs that it offers applied and labelled, without listening to it again. */
export function applyRepairs(tape: Tape): Tape {
  const accepted: Map<number | undefined, Finding> = new Map(
    tape.findings.flatMap(({ block, ifAccepted }) => (ifAccepted ? [[block, ifAccepted]] : [])),
  );
  const blocks: Block[] = [...tape.blocks];
  for (const { block, repair } of tape.recording?.reports ?? []) {
    const heard: Block = blocks[block]!;
    if (repair && accepted.has(block) && heard.kind === "data")
      blocks[block] = { ...heard, data: repair.bytes, usedBits: 8 };
  }
  // What the bytes themselves show is worked out again, and the rest is kept.
  const isFromListening = ({ file, toRecord }: Finding): boolean => file === undefined || toRecord !== undefined;
  const kept: Finding[] = tape.findings.filter((finding) => isFromListening(finding) && !accepted.has(finding.block));
  return { ...tape, ...assemble(tape.format, { blocks, findings: [...kept, ...accepted.values()] }) };
}
