import {
  describeBlock,
  describeFile,
  diagnose,
  type Finding,
  type Tape,
  type TapeFile,
  tapeSeconds,
} from "../../index.ts";
import { isFromDisk } from "../../internal.ts";
import { FELL_SHORT, print, printJson, raiseStatus, safe } from "../terminal.ts";
import { type InputFlags, openInput } from "./input.ts";
import { isDamaged } from "./output.ts";
import { table } from "./table.ts";

function minutes(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** For each block that holds the header or the data of a file, which. */
function roles(tape: Tape): Map<number | undefined, string> {
  const found: Map<number | undefined, string> = new Map();
  const add = (record: number | undefined, role: string): void => {
    const block: number | undefined = tape.records[record ?? -1]?.block;
    found.set(block, found.has(block) ? "several records" : role);
  };
  for (const file of tape.files.filter(({ header }) => header)) {
    add(file.headerRecord, `header of ${file.name || "(no name)"}`);
    add(file.dataRecord, `data of ${file.name || "(no name)"}`);
  }
  return found;
}

function blockTime(tape: Tape, block: number): number {
  return tape.blocks[block]!.seconds ?? tapeSeconds(tape, { block, elapsed: 0 });
}

function diskAsText({ files }: Tape, findings: readonly Finding[]): string {
  const rows = files.map((file, i) => [i + 1, file.name, describeFile(file), file.length, file.health]);
  const listing: string = rows.length > 0 ? table([["No.", "File", "Type", "Bytes", "Health"], ...rows]) : "No files.";
  return ["+3 disk", listing, findingsAsText(findings)].join("\n\n");
}

function findingsAsText(findings: readonly Finding[]): string {
  return (
    findings.map(({ severity, message }) => `${severity}: ${safe(message)}`).join("\n") || "Nothing is wrong with it."
  );
}

function asText(tape: Tape, findings: readonly Finding[]): string {
  const role: Map<number | undefined, string> = roles(tape);
  const files = tape.files.map((file, i) => [
    i + 1,
    file.block + 1,
    file.name,
    describeFile(file),
    file.length,
    file.health,
  ]);
  const blocks = tape.blocks.map((block, i) => [
    i + 1,
    ...(tape.recording ? [] : [block.offset ?? 0]),
    minutes(blockTime(tape, i)).padStart(5),
    describeBlock(tape, i) + (role.has(i) ? ` (${role.get(i)})` : ""),
  ]);
  return [
    `${tape.format.toUpperCase()} ${isFromDisk(tape) ? "disk, read as a tape" : "tape"}, ${minutes(tape.recording?.seconds ?? tapeSeconds(tape))} long`,
    files.length > 0 ? table([["No.", "Block", "File", "Type", "Bytes", "Health"], ...files]) : "No files.",
    blocks.length > 0
      ? table([["Block", ...(tape.recording ? [] : ["Offset"]), " Time", "Contents"], ...blocks])
      : "No blocks.",
    findingsAsText(findings),
  ].join("\n\n");
}

function asJson(tape: Tape, findings: readonly Finding[]): unknown {
  // Blocks are counted from 1 here, as in the messages.
  const file = ({ name, type, length, autostart, address, variable, block, health }: TapeFile): unknown => {
    return { name, type, length, autostart, address, variable, block: block + 1, health };
  };
  return {
    format: tape.format,
    blocks: tape.blocks.map((block, i) => ({
      block: i + 1,
      kind: block.kind,
      offset: block.offset,
      seconds: Number(blockTime(tape, i).toFixed(3)),
      length: "data" in block ? block.data.length : undefined,
      description: describeBlock(tape, i),
    })),
    files: tape.files.map(file),
    findings: findings.map(({ severity, code, block, offset, seconds, message }) => {
      return { severity, code, block: block === undefined ? undefined : block + 1, offset, seconds, message };
    }),
  };
}

export async function list(path: string, flags: InputFlags & { json?: boolean }): Promise<void> {
  const tape: Tape = await openInput(path, flags);
  const findings: Finding[] = diagnose(tape);
  if (flags.json) printJson(asJson(tape, findings));
  else print((tape.format === "dsk" ? diskAsText : asText)(tape, findings));
  if (isDamaged(tape)) raiseStatus(FELL_SHORT);
}
