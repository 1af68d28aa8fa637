import type { Block } from "./blocks.ts";
import { withCaptures } from "./capture.ts";
import { type BareFile, findFiles } from "./files.ts";
import { notedFindings } from "./finding-notes.ts";
import { blockFindings, fileFindings } from "./findings.ts";
import { otherComputerFindings } from "./other-computers.ts";
import { findRecords, recordsAlong } from "./records.ts";
import { routeOf } from "./route.ts";
import type { Finding, Health, ParsedTape, Tape, TapeRecord } from "./tape.ts";

/** Finds the records and files in a reader's blocks, and what is wrong with them. */
export function assemble(format: Tape["format"], parsed: ParsedTape): Tape {
  const { blocks } = parsed;
  const records: TapeRecord[] = findRecords(blocks);
  const { reached, unreached } = routeOf(blocks);
  const files: BareFile[] = findFiles(records, recordsAlong(records, [...reached, ...unreached]));
  const noted: Finding[] = notedFindings({ blocks, records, files });
  const known: Finding[] = [...parsed.findings, ...noted];
  const fileOfBlock: Map<number | undefined, number> = new Map();
  if (known.length > 0) {
    files.forEach(({ headerRecord = -1, dataRecord = -1 }, file) => {
      for (const record of [records[headerRecord], records[dataRecord]])
        if (record) fileOfBlock.set(record.block, file);
    });
  }
  // A reader that has found a block's damage knows more of its cause than the bytes can tell.
  const explained: Set<number | undefined> = new Set(
    [...parsed.findings.filter(({ toRecord }) => toRecord), ...noted]
      .filter(({ severity }) => severity === "error")
      .map(({ block }) => block),
  );
  const findings: Finding[] = [
    ...otherComputerFindings(blocks, records, files),
    ...fileFindings(blocks, records, files).filter(({ block }) => !explained.has(block)),
    ...blockFindings(blocks, records),
    ...known.map((each) => (fileOfBlock.has(each.block) ? { ...each, file: fileOfBlock.get(each.block) } : each)),
  ].sort((a, b) => (a.offset ?? a.seconds ?? 0) - (b.offset ?? b.seconds ?? 0));
  const health: Health[] = files.map(() => "good");
  for (const { file, severity } of findings) {
    if (file !== undefined && severity === "error") health[file] = "damaged";
    if (file !== undefined && severity === "repair" && health[file] === "good") health[file] = "repaired";
  }
  return {
    format,
    blocks,
    records,
    files: withCaptures(
      files.map((file, i) => ({ ...file, health: health[i]! })),
      records,
    ),
    findings,
  };
}

/** A tape of these blocks. */
export function createTape(blocks: readonly Block[]): Tape {
  return assemble("tzx", { blocks, findings: [] });
}
