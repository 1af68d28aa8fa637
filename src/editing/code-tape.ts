import { JszxError } from "../errors.ts";
import { type Block, createTape, fileBlocks, nearestHeaderName, type Tape } from "../tape/index.ts";
import { BITMAP_SIZE, SCREEN_ADDRESS, SCREEN_SIZE } from "./screen.ts";

const MEMORY_SIZE: number = 0x10000;
const SECOND_DISPLAY_FILE: number = 0x6000;
/** What SAVE puts in the last field of a CODE file's header. */
const UNUSED_PARAMETER: number = 0x8000;

function codeBlocks(name: string, bytes: Uint8Array, address: number): Block[] {
  if (address + bytes.length > MEMORY_SIZE || bytes.length === MEMORY_SIZE) {
    throw new JszxError(`${bytes.length} bytes do not fit in memory at ${address}.`, { code: "too-large" });
  }
  return fileBlocks(
    { type: "code", name: nearestHeaderName(name), parameter1: address, parameter2: UNUSED_PARAMETER },
    bytes,
  );
}

/** The tape that `SAVE name CODE address` would make of these bytes. */
export function codeTape(name: string, bytes: Uint8Array, address: number): Tape {
  return createTape(codeBlocks(name, bytes, address));
}

/** The tape of an SCR file. A Timex picture has two display files, and becomes two files. */
export function screenTape(name: string, scr: Uint8Array): Tape {
  if (scr.length < 2 * BITMAP_SIZE) return codeTape(name, scr.subarray(-SCREEN_SIZE), SCREEN_ADDRESS);
  return createTape(
    [SCREEN_ADDRESS, SECOND_DISPLAY_FILE].flatMap((address, half) =>
      codeBlocks(name, scr.subarray(half * BITMAP_SIZE, (half + 1) * BITMAP_SIZE), address),
    ),
  );
}
