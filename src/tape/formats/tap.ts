import type { Block, DataBlock } from "../blocks.ts";
import { paddingStart, uint } from "../bytes.ts";
import { checkBlockCount } from "../limits.ts";
import { DATA_FLAG, HEADER_BLOCK_LENGTH, HEADER_FLAG, parseHeader, standardBlock, xorOf } from "../rom-format.ts";
import type { Finding, ParsedTape } from "../tape.ts";
import { atPlace, counted } from "../text.ts";
import { leftoverFinding, skippedFinding } from "./leftovers.ts";

/** Whether a length of 19 and a header with a good checksum start here. By chance, almost nothing does. */
export function isHeaderAt(bytes: Uint8Array, at: number): boolean {
  if (bytes[at] !== HEADER_BLOCK_LENGTH || bytes[at + 1] !== 0) return false;
  const data: Uint8Array = bytes.subarray(at + 2, at + 2 + HEADER_BLOCK_LENGTH);
  return parseHeader(data) !== undefined && xorOf(data) === 0;
}

/** The offset of the next sound header's length field. */
export function nextHeader(bytes: Uint8Array, from: number, before: number = bytes.length): number | undefined {
  const stretch: Uint8Array = bytes.subarray(0, before);
  for (
    let at = stretch.indexOf(HEADER_BLOCK_LENGTH, from);
    at >= 0;
    at = stretch.indexOf(HEADER_BLOCK_LENGTH, at + 1)
  ) {
    if (isHeaderAt(bytes, at)) return at;
  }
  return undefined;
}

/** Whether the block that starts here fits the file, and is followed by its end or by another that looks right. */
function isInStep(bytes: Uint8Array, at: number): boolean {
  const end: number = at + 2 + uint(bytes, at, 2);
  if (end >= bytes.length) return end === bytes.length;
  const nextEnd: number = end + 2 + uint(bytes, end, 2);
  return nextEnd > end + 2 && nextEnd <= bytes.length && xorOf(bytes.subarray(end + 2, nextEnd)) === 0;
}

/** Whether the start of a block is what the ROM would have saved here. If not, a block that overruns is junk. */
function looksSaved(data: Uint8Array, length: number, before: Block | undefined): boolean {
  if (before?.kind === "data" && parseHeader(before.data)?.length === length - 2) return true;
  if (data.length === 0) return length === HEADER_BLOCK_LENGTH;
  return data[0] === DATA_FLAG || (data[0] === HEADER_FLAG && length === HEADER_BLOCK_LENGTH);
}

export function readTap(bytes: Uint8Array): ParsedTape {
  const blocks: DataBlock[] = [];
  const findings: Finding[] = [];
  const padding: number = paddingStart(bytes);
  for (let offset = 0; offset < bytes.length; ) {
    const length: number = uint(bytes, offset, 2);
    if (length === 0) {
      let end: number = offset;
      while (bytes[end] === 0) end++;
      if (end === bytes.length) return { blocks, findings: [...findings, leftoverFinding(bytes, offset)] };
      // Empty blocks come in pairs of zeros; a header after an odd count shows that they were padding.
      if ((end - offset) & 1 && !isHeaderAt(bytes, end)) end--;
      const message: string = `${counted(end - offset, "zero byte")}${atPlace({ offset })} hold no block, and are skipped.`;
      checkBlockCount(findings.push({ severity: "note", code: "padding", offset, message }));
      offset = end;
      continue;
    }
    let data: Uint8Array = bytes.subarray(offset + 2, offset + 2 + length);
    const sound: boolean = data.length === length && xorOf(data) === 0;
    // A wrong length would swallow the files after it, so look for one of their headers inside a bad block.
    const header: number | undefined =
      sound || isInStep(bytes, offset) ? undefined : nextHeader(bytes, offset + 1, offset + 2 + length);
    if (header !== undefined) data = bytes.subarray(offset + 2, header);
    if (
      offset < padding &&
      (data.length === length || (offset + 2 <= bytes.length && looksSaved(data, length, blocks.at(-1))))
    ) {
      const missing: { missing?: number } = data.length < length ? { missing: length - data.length } : {};
      checkBlockCount(blocks.push({ ...standardBlock(data), offset, ...missing }));
    } else if (header === undefined) {
      return { blocks, findings: [...findings, leftoverFinding(bytes, offset)] };
    } else findings.push(skippedFinding(offset, header));
    offset = header ?? offset + 2 + length;
  }
  return { blocks, findings };
}

/** Whether the first bytes of a file are those of a TAP: a header, or any block with a good checksum. */
export function startsLikeTap(bytes: Uint8Array): boolean {
  let at: number = 0;
  while (at < bytes.length && bytes[at] === 0) at++;
  if (isHeaderAt(bytes, at)) return true;
  const length: number = uint(bytes, 0, 2);
  const data: Uint8Array = bytes.subarray(2, 2 + length);
  return length > 2 && data.length === length && data[0] === DATA_FLAG && xorOf(data) === 0;
}

/** Whether lengths alone lead from the first byte exactly to the last, through blocks of which most are sound. */
export function walksLikeTap(bytes: Uint8Array): boolean {
  let balance: number = 0;
  let blocks: number = 0;
  let at: number = 0;
  for (let length = 0; at < bytes.length; at += 2 + length) {
    length = uint(bytes, at, 2);
    // Runs of zeros walk like empty blocks, so every screen or snapshot that is mostly blank would pass.
    if (length === 0) return false;
    const data: Uint8Array = bytes.subarray(at + 2, at + 2 + length);
    balance += xorOf(data) === 0 || parseHeader(data) ? 1 : -1;
    blocks++;
  }
  return at === bytes.length && blocks > 0 && balance >= 0;
}
