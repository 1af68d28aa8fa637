import type { Block } from "../blocks.ts";
import { hasText, uint } from "../bytes.ts";
import { TapeError } from "../error.ts";
import { checkBlockCount, MAX_IMAGE_BYTES } from "../limits.ts";
import type { Finding, ParsedTape } from "../tape.ts";
import { atPlace, hex } from "../text.ts";
import { unpackCsw } from "./csw.ts";
import { cutOffFinding, leftoverFinding, skippedFinding } from "./leftovers.ts";
import { isHeaderAt } from "./tap.ts";
import { type BlockLayout, SIZED, TZX_BLOCKS } from "./tzx-blocks.ts";
import { TZX, TZX_HEADER_LENGTH, TZX_SIGNATURE } from "./tzx-layout.ts";

/** The ids of blocks that hold something which a Spectrum cannot be played. */
const UNPLAYED: readonly number[] = [TZX.c64Rom, TZX.c64Turbo, TZX.snapshot];
/** The ids of blocks that our writer might spell in another way. */
const RESPELT: readonly number[] = [
  TZX.turbo,
  TZX.tone,
  TZX.pulses,
  TZX.pureData,
  TZX.csw,
  TZX.generalized,
  TZX.archive,
];

function bodyLength(layout: Omit<BlockLayout, "read">, bytes: Uint8Array, at: number): number {
  const [countAt, width, unit = 1] = layout.count ?? [0, 0];
  return layout.fixed + uint(bytes, at + countAt, width) * unit;
}

/** After junk, the next place that is surely a block: another file's signature, or a standard block with a header. */
function nextSureBlock(bytes: Uint8Array, from: number): number | undefined {
  for (let at = from; at < bytes.length; at++) {
    if (bytes[at] === TZX.glue && bytes[at + 7] === 0x1a && hasText(bytes, at, TZX_SIGNATURE)) return at;
    if (bytes[at] === TZX.standard && isHeaderAt(bytes, at + 3)) return at;
  }
  return undefined;
}

export function readTzx(bytes: Uint8Array): ParsedTape {
  if (bytes.length < TZX_HEADER_LENGTH) throw new TapeError("The TZX file is cut off inside its header.");
  const { blocks, findings } = readBlocks(bytes);
  if (bytes[8]! <= 1) return { blocks, findings };
  // Some tools wrote the two numbers the wrong way round. Only blocks that fit the file exactly can show that.
  const version: string = `This is TZX version ${bytes[8]}.${bytes[9]}, and only 1.x is defined.`;
  if (findings.length > 0 || blocks.length === 0 || blocks.some((block) => "missing" in block))
    throw new TapeError(version);
  const message: string = `${version} Its blocks are all those of 1.20, and were read as such.`;
  return { blocks, findings: [{ severity: "note", code: "version", offset: 8, message }] };
}

function readBlocks(bytes: Uint8Array): ParsedTape {
  const blocks: Block[] = [];
  const findings: Finding[] = [];
  let offset: number = TZX_HEADER_LENGTH;
  let unpackedRoom: number = MAX_IMAGE_BYTES;

  const warn = (code: string, what: string, severity: Finding["severity"] = "warning"): void => {
    const message: string = `Block ${blocks.length + 1}${atPlace({ offset })} ${what}.`;
    findings.push({ severity, code, block: blocks.length, offset, message });
  };
  const recording = (body: Uint8Array): Block | string => {
    const sampleRate: number = uint(body, 6, 3);
    const { data, fault } = unpackCsw(body.subarray(14), body[9] ?? 0, sampleRate, unpackedRoom);
    unpackedRoom -= data.length;
    if (fault) warn("csw", fault, "error");
    return sampleRate > 0 ? { kind: "csw", sampleRate, data, pauseMs: uint(body, 4, 2) } : "Unreadable CSW recording";
  };

  while (offset < bytes.length) {
    const id: number = bytes[offset]!;
    const known: BlockLayout | undefined = id === TZX.csw ? { ...SIZED, read: recording } : TZX_BLOCKS[id];
    const layout: BlockLayout = known ?? { ...SIZED, read: `Unknown block, id ${hex(id)}` };
    const length: number = bodyLength(layout, bytes, offset + 1);
    const body: Uint8Array = bytes.subarray(offset + 1, offset + 1 + length);
    const isFalseGlue: boolean = id === TZX.glue && !hasText(bytes, offset, TZX_SIGNATURE);
    if (isFalseGlue || (!known && (body.length < length || id === 0))) {
      const next: number | undefined = nextSureBlock(bytes, offset + 1);
      checkBlockCount(
        findings.push(next === undefined ? leftoverFinding(bytes, offset) : skippedFinding(offset, next)),
      );
      offset = next ?? bytes.length;
      continue;
    }
    if (body.length < layout.fixed) {
      findings.push(cutOffFinding(blocks.length, offset, false));
      break;
    }
    const read: Block | string = typeof layout.read === "string" ? layout.read : layout.read(body);
    const raw: Uint8Array = bytes.subarray(offset, offset + 1 + length);
    let block: Block = typeof read === "string" ? { kind: "other", format: "tzx", text: read, raw } : read;
    if (!known) warn("unknown-block", `has the id ${hex(id)}, which TZX 1.20 does not define; it is skipped`);
    if (UNPLAYED.includes(id)) warn("unplayed", `(${layout.read}) is no Spectrum signal; it is skipped`);
    if (body.length < length) {
      if (block.kind === "data") block = { ...block, usedBits: 8, missing: length - body.length };
      else if (block.kind === "other") block = { ...block, raw: new Uint8Array() };
      if (!("missing" in block)) findings.push(cutOffFinding(blocks.length, offset, true));
    }
    const isRespelt: boolean = RESPELT.includes(id) && body.length === length;
    checkBlockCount(blocks.push({ ...block, offset, ...(isRespelt && { source: { format: "tzx", bytes: raw } }) }));
    offset += 1 + length;
  }
  return { blocks, findings };
}
