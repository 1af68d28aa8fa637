import { lastAddress, MODELS, type ModelId } from "../ula/index.ts";

/** The most that a header can promise. */
export const LARGEST_FILE = 0xffff;

/** The LOAD command with its two headers, the stack, and the 80 bytes that the ROM always keeps free. */
const LOAD_OVERHEAD = 140;
const UDG_SIZE = 21 * 8;

/** How many bytes of lines and variables LOAD takes on a machine that has just been switched on. */
export function capacity(model: ModelId): number {
  const ramtop = lastAddress(MODELS[model]) - UDG_SIZE;
  const prog = MODELS[model].basic === "ts2068" ? 0x6856 : 0x5ccb;
  return ramtop - prog - LOAD_OVERHEAD;
}
