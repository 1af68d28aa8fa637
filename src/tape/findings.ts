import { type Block, type Origin, TAPE_CLOCK_HZ } from "./blocks.ts";
import type { BareFile } from "./files.ts";
import { isWild } from "./flow.ts";
import { DATA_FLAG, HEADER_BLOCK_LENGTH, HEADER_FLAG, xorOf } from "./rom-format.ts";
import { routeOf } from "./route.ts";
import type { Finding, TapeRecord } from "./tape.ts";
import { atPlace, counted, grouped, hex } from "./text.ts";

/** A finding that has yet to be placed. Its message reads "Block 4 (data of X) `cause`; `consequence`." */
type Fault = readonly [severity: Finding["severity"], code: string, cause: string, consequence: string];

const MEMORY_SIZE: number = 0x10000;
const LOADING_ERROR: string = "LOAD stops with R Tape loading error";

/** "data of HANGMAN". */
export function roleOf(file: BareFile, record: number): string {
  if (!file.header) return "headerless data";
  return `${record === file.headerRecord ? "header" : "data"} of ${file.name || "a file with no name"}`;
}

function headerFault(record: TapeRecord, file: BareFile): Fault | undefined {
  if (xorOf(record.data.subarray(0, HEADER_BLOCK_LENGTH)) !== 0) {
    return ["error", "checksum", "has a bad checksum", "LOAD passes over this file"];
  }
  if (file.dataRecord !== undefined) return undefined;
  return ["error", "no-data", `is not followed by its ${counted(file.length, "byte")} of data`, "the file is lost"];
}

function dataFault({ data, missing, checksumOk, standard }: TapeRecord, { length }: BareFile): Fault | undefined {
  const held: number = Math.max(0, data.length - 1);
  if (data.length < length + 2 && (missing > 0 || !checksumOk)) {
    const where: string =
      held === length ? "just before its checksum" : `after ${grouped(held)} of ${counted(length, "byte")}`;
    return ["error", "cut-off", `ends ${where}`, LOADING_ERROR];
  }
  // Protected tapes give a header that does not describe its data, and read the data with a loader of their own.
  const customOnly: string = "only a loader of the program's own can read it";
  if (data[0] !== DATA_FLAG) return ["warning", "flag", `has the flag ${hex(data[0]!)} in place of FF`, customOnly];
  const sizes: string = `holds ${counted(data.length - 2, "byte")} where its header says ${grouped(length)}`;
  if (data.length < length + 2) return ["error", "length", sizes, LOADING_ERROR];
  if (xorOf(data.subarray(0, length + 2)) === 0) {
    return data.length === length + 2 ? undefined : ["note", "length", sizes, "LOAD ignores the rest"];
  }
  if (checksumOk) return ["warning", "length", sizes, customOnly];
  if (!standard) return ["warning", "checksum", "does not have the ROM's checksum", "its loader may use another"];
  return ["error", "checksum", "has a bad checksum", `at least one byte is wrong, and ${LOADING_ERROR}`];
}

/** LOAD does not check the address, so the bytes past the top of memory are lost in the ROM. */
function addressFault(_record: TapeRecord, { address = 0, length }: BareFile): Fault | undefined {
  const over: number = address + length - MEMORY_SIZE;
  if (over <= 0) return undefined;
  const cause: string = `puts ${counted(length, "byte")} at ${address}, which runs past the end of memory at 65535`;
  return ["warning", "address", cause, `it is ${counted(over, "byte")} too long, unless LOAD is given another address`];
}

function headerlessFault({ data, missing, checksumOk, standard }: TapeRecord, { length }: BareFile): Fault | undefined {
  if (missing > 0) {
    const cause: string = `ends after ${grouped(Math.max(0, data.length - 1))} of ${counted(length, "byte")}`;
    return ["error", "cut-off", cause, "whatever loads it will fail"];
  }
  // Custom loaders check their blocks in their own ways, or not at all.
  if (checksumOk || !standard) return undefined;
  const isRomFlag: boolean = data[0] === DATA_FLAG || data[0] === HEADER_FLAG;
  const consequence: string = "it is damaged, unless its loader has a check of its own";
  return [isRomFlag ? "warning" : "note", "checksum", "does not have the ROM's checksum", consequence];
}

function placed(fault: Fault, block: number, origin: Origin, role: string): Finding {
  const [severity, code, cause, consequence] = fault;
  const { offset, seconds } = origin;
  const place: string = atPlace(origin);
  const message: string = `Block ${block + 1} (${role}) ${cause}; ${consequence}.${place && ` It is${place}.`}`;
  return {
    severity,
    code,
    block,
    ...(offset === undefined ? {} : { offset }),
    ...(seconds === undefined ? {} : { seconds }),
    consequence,
    message,
  };
}

/** What is wrong with the bytes of each file. */
export function fileFindings(
  blocks: readonly Block[],
  records: readonly TapeRecord[],
  files: readonly BareFile[],
): Finding[] {
  const findings: Finding[] = [];
  files.forEach((file, fileIndex) => {
    const check = (index: number | undefined, faultOf: typeof dataFault): void => {
      const record: TapeRecord | undefined = records[index ?? -1];
      const fault: Fault | undefined = record && faultOf(record, file);
      if (!record || !fault) return;
      const block: Block = blocks[record.block]!;
      // In a long recording, the block's offset says little and the time says much.
      const isRecording: boolean = block.kind === "csw" || block.kind === "samples";
      const seconds: number = (block.seconds ?? 0) + record.start.elapsed / TAPE_CLOCK_HZ;
      const origin: Origin = isRecording ? { offset: block.offset, seconds } : block;
      findings.push({ ...placed(fault, record.block, origin, roleOf(file, index!)), file: fileIndex });
    };
    check(file.headerRecord, headerFault);
    check(file.headerRecord, addressFault);
    check(file.dataRecord, file.header ? dataFault : headerlessFault);
  });
  return findings;
}

function flowFault(block: Block, index: number, count: number, inLoop: boolean, endlessAt?: number): Fault | undefined {
  const strays = (by: number): boolean => isWild(index, by, count);
  const wild: Fault = ["warning", "wild-jump", "leads to itself or off the tape", "the tape plays on instead"];
  switch (block.kind) {
    case "jump":
      if (strays(block.by)) return wild;
      return index === endlessAt ? ["note", "jump-back", "leads backwards", "the tape never ends"] : undefined;
    case "call":
      return block.by.some(strays) ? wild : undefined;
    case "select":
      return block.choices.some((choice) => strays(choice.by)) ? wild : undefined;
    case "loop":
      return inLoop ? ["warning", "loop", "is inside another loop", "only the inner one repeats"] : undefined;
    case "loop-end":
      return inLoop ? undefined : ["warning", "loop", "ends a loop that never began", "it is ignored"];
    default:
      return undefined;
  }
}

/** What is wrong with the blocks that steer the player, and with any cut-off block that is part of no file. */
export function blockFindings(blocks: readonly Block[], records: readonly TapeRecord[]): Finding[] {
  const findings: Finding[] = [];
  const cutRecords: Set<number> = new Set(records.filter((record) => record.missing).map((record) => record.block));
  const { endlessAt, unreached } = routeOf(blocks);
  let inLoop: boolean = false;
  blocks.forEach((block, index) => {
    const missing: number = "missing" in block && !cutRecords.has(index) ? (block.missing ?? 0) : 0;
    const fault: Fault | undefined = missing
      ? ["error", "cut-off", `lacks its last ${counted(missing, "byte")}`, "whatever loads it will fail"]
      : flowFault(block, index, blocks.length, inLoop, endlessAt);
    if (fault) findings.push(placed(fault, index, block, block.kind));
    if (block.kind === "loop" || block.kind === "loop-end") inLoop = block.kind === "loop";
  });
  for (const index of unreached.filter((each) => "data" in blocks[each]!)) {
    const block: Block = blocks[index]!;
    const consequence: string = "it plays only if the tape is wound to it";
    findings.push(
      placed(["note", "unreached", "is passed by the tape's jumps", consequence], index, block, block.kind),
    );
  }
  return findings;
}
