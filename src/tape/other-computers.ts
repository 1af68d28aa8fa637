import type { Block, SymbolsBlock } from "./blocks.ts";
import type { BareFile } from "./files.ts";
import type { Finding, TapeRecord } from "./tape.ts";

// Other computers' tapes are kept as TZX too: the Amstrad's under the name CDT, and the MSX's as TSX.

const CPC: string = "an Amstrad CPC";
const C64: string = "a Commodore 64";
/** By their numbers in TZX's list of hardware. */
const COMPUTERS: ReadonlyMap<number, string> = new Map([
  [0x09, "a SAM Coupé"],
  [0x0c, "a ZX80"],
  [0x0d, "a ZX81"],
  ...[0x15, 0x16, 0x17, 0x18, 0x19].map((id): [number, string] => [id, CPC]),
  [0x1a, "a Jupiter Ace"],
  [0x1b, "an Enterprise"],
  [0x1c, C64],
]);
/** By the ids of the TZX blocks that only they use. */
const OWN_BLOCKS: ReadonlyMap<number | undefined, string> = new Map([
  [0x16, C64],
  [0x17, C64],
  [0x4b, "an MSX"],
]);
const DOES_NOT_RUN: number = 3;
const CPC_SYNC_BYTES: readonly (number | undefined)[] = [0x2c, 0x16];
const CPC_SEGMENT: number = 256;

/** The computer that a hardware list is for, unless a Spectrum or one of its clones is on it too. */
function listedComputer(blocks: readonly Block[]): string | undefined {
  const named: (string | undefined)[] = blocks
    .flatMap((block) => (block.kind === "hardware" ? block.entries : []))
    .filter(({ type, use }) => type === 0 && use !== DOES_NOT_RUN)
    .map(({ id }) => COMPUTERS.get(id));
  return named.includes(undefined) ? undefined : named[0];
}

/** A bit is four cycles for 0 and nine for 1. */
function isZx81Signal({ symbols }: SymbolsBlock): boolean {
  return symbols.length === 2 && symbols[0]!.pulses.length === 8 && symbols[1]!.pulses.length === 18;
}

/** The Amstrad's pilot is a run of 1 bits, and is followed by a sync byte and whole segments. */
function isCpcRecord({ data, timing: { pilot, one } }: TapeRecord): boolean {
  return CPC_SYNC_BYTES.includes(data[0]) && data.length > CPC_SEGMENT && Math.abs(pilot - one) < one / 10;
}

function computerOfBlock(block: Block): string | undefined {
  if (block.kind === "symbols") return isZx81Signal(block) ? "a ZX81" : undefined;
  return block.kind === "other" && block.format === "tzx" ? OWN_BLOCKS.get(block.raw[0]) : undefined;
}

/** Says so if the tape is for another computer. One that has a Spectrum's file on it as well is not. */
export function otherComputerFindings(
  blocks: readonly Block[],
  records: readonly TapeRecord[],
  files: readonly BareFile[],
): Finding[] {
  if (files.some(({ headerRecord = -1 }) => records[headerRecord]?.standard)) return [];
  const computer: string | undefined =
    listedComputer(blocks) ?? (records.some(isCpcRecord) ? CPC : blocks.map(computerOfBlock).find(Boolean));
  if (!computer) return [];
  return [
    { severity: "error", code: "other-computer", message: `This is ${computer} tape, which no Spectrum can load.` },
  ];
}
