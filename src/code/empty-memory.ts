import { SYSVAR } from "../basic-rom/index.ts";
import type { Machine } from "../machine/index.ts";
import type { TapeFile } from "../tape/index.ts";
import { lastAddress } from "../ula/index.ts";
import type { Segment } from "./intel-hex.ts";

/** Fewer zeros than this may be padding. */
const FEWEST_ZEROS = 32;
/** So many before or after loaded code are no padding. */
const ZEROS_BESIDE_CODE = 256;
/** What has been pushed and popped stays in memory, up to so far below the stack. */
const USED_STACK = 256;
const CHARACTER_SIZE = 8;

export function isLoaded(segments: readonly Segment[], at: number): boolean {
  return segments.some(({ address, bytes }) => at >= address && at < address + bytes.length);
}

/**
 * Whether there is no code at an address. Zeros run as NOPs, and then the stack runs as code, where some byte is often a
 * RET: so a routine that lacks its own would seem to return. Zeros that lead to bytes which the user poked are code.
 */
export function isEmptyMemory(
  machine: Machine,
  address: number,
  segments: readonly Segment[],
  stacks: readonly number[],
): boolean {
  const { board, model } = machine;
  if (board.peek(address) !== 0 || isLoaded(segments, address)) return false;
  if (codeToCome(machine, address)) return true;
  const last = lastAddress(model);
  let end = address;
  while (end <= last && board.peek(end) === 0) end++;
  if (end - address < FEWEST_ZEROS) return false;
  const isBesideCode = isLoaded(segments, address - 1) || isLoaded(segments, end);
  if (end > last || (isBesideCode && end - address >= ZEROS_BESIDE_CODE)) return true;
  const graphics = board.peekWord(SYSVAR.UDG);
  const isGraphics = end >= graphics && end < graphics + CHARACTER_SIZE;
  return !isLoaded(segments, end) && (isGraphics || stacks.some((sp) => end <= sp && end > sp - USED_STACK));
}

/** The CODE file that the tape has yet to play, and that would put something at an address where there are only zeros. */
export function codeToCome({ board, deck }: Machine, at: number): TapeFile | undefined {
  const { tape } = deck;
  if (!tape || board.read(at, FEWEST_ZEROS).some(Boolean)) return undefined;
  return tape.files.find(
    ({ type, address = 0, data, dataRecord }) =>
      type === "code" &&
      at >= address &&
      data.subarray(at - address, at - address + FEWEST_ZEROS).some(Boolean) &&
      dataRecord !== undefined &&
      tape.records[dataRecord]!.start.block >= deck.block,
  );
}
