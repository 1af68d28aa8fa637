import type { DataBlock, Timing } from "./blocks.ts";
import { TapeError } from "./error.ts";
import type { FileType, Header } from "./tape.ts";

export const HEADER_FLAG: number = 0x00;
export const DATA_FLAG: number = 0xff;
/** Flag, 17 bytes and checksum. */
export const HEADER_BLOCK_LENGTH: number = 19;
export const STANDARD_PAUSE_MS: number = 1000;

const NAME_LENGTH: number = 10;
export const FILE_TYPES: readonly FileType[] = ["program", "numbers", "characters", "code"];
const HEADER_TIMING: Timing = { pilot: 2168, pilotCount: 8063, sync: [667, 735], zero: 855, one: 1710 };
const DATA_TIMING: Timing = { ...HEADER_TIMING, pilotCount: 3223 };

/** The ROM's loader takes 0.80 to 1.45 times its own pulses. We keep a margin, as real pulses are the fallback. */
const FASTEST: number = 0.85;
const SLOWEST: number = 1.35;
/** The loader waits a second after the first edge, then wants 256 cycles of pilot. */
const SHORTEST_PILOT: number = 2140;

/** The signal with which the ROM saves a block that has this flag. */
export function romTiming(flag: number): Timing {
  return flag < 0x80 ? HEADER_TIMING : DATA_TIMING;
}

/** Whether a block is exactly what the ROM would save, so that its bytes alone describe it. */
export function isRomExact(block: Pick<DataBlock, "data" | "timing" | "usedBits">): boolean {
  const { pilot, pilotCount, sync, zero, one } = block.timing;
  const rom: Timing = romTiming(block.data[0] ?? DATA_FLAG);
  const sameSync: boolean = sync.length === 2 && sync[0] === rom.sync[0] && sync[1] === rom.sync[1];
  const sameBits: boolean = zero === rom.zero && one === rom.one && block.usedBits === 8;
  return pilot === rom.pilot && pilotCount === rom.pilotCount && sameSync && sameBits;
}

export function romCanLoad({ pilot, pilotCount, sync, zero, one }: Timing): boolean {
  const near = (pulse: number, rom: number): boolean => pulse >= rom * FASTEST && pulse <= rom * SLOWEST;
  const syncOk: boolean = sync.length === 2 && sync[0]! > 0 && sync[1]! > 0 && sync[0]! < DATA_TIMING.pilot / 2;
  const bitsOk: boolean = near(zero, DATA_TIMING.zero) && near(one, DATA_TIMING.one);
  return pilotCount >= SHORTEST_PILOT && near(pilot, DATA_TIMING.pilot) && syncOk && bitsOk;
}

export function xorOf(bytes: Uint8Array): number {
  let xor: number = 0;
  for (let i = 0; i < bytes.length; i++) xor ^= bytes[i]!;
  return xor;
}

/** A block at the ROM's speed, from bytes that already have their flag and checksum. */
export function standardBlock(data: Uint8Array, pauseMs: number = STANDARD_PAUSE_MS): DataBlock {
  return { kind: "data", data, timing: romTiming(data[0] ?? DATA_FLAG), usedBits: 8, pauseMs };
}

/** What the ROM saves for a payload: the flag, the payload and the checksum. */
export function dataBlock(flag: number, payload: Uint8Array): DataBlock {
  const data: Uint8Array = new Uint8Array(payload.length + 2);
  data[0] = flag;
  data.set(payload, 1);
  data[data.length - 1] = xorOf(data);
  return standardBlock(data);
}

export function headerBlock(header: Header): DataBlock {
  if (header.name.length > NAME_LENGTH || [...header.name].some((letter) => letter.codePointAt(0)! > 0xff)) {
    throw new TapeError(`${JSON.stringify(header.name)} cannot name a file: use up to ten Spectrum characters.`);
  }
  if (header.length > 0xffff) throw new TapeError("A file on tape holds at most 65,535 bytes.");
  const payload: Uint8Array = new Uint8Array(HEADER_BLOCK_LENGTH - 2);
  const view: DataView = new DataView(payload.buffer);
  payload[0] = FILE_TYPES.indexOf(header.type);
  for (let i = 0; i < NAME_LENGTH; i++) payload[1 + i] = header.name.padEnd(NAME_LENGTH).charCodeAt(i);
  view.setUint16(11, header.length, true);
  view.setUint16(13, header.parameter1, true);
  view.setUint16(15, header.parameter2, true);
  return dataBlock(HEADER_FLAG, payload);
}

/** The two blocks that SAVE makes of a file. */
export function fileBlocks(header: Omit<Header, "length">, contents: Uint8Array): DataBlock[] {
  return [headerBlock({ ...header, length: contents.length }), dataBlock(DATA_FLAG, contents)];
}

/** The header in a block's bytes, if it is one. The checksum is not looked at. */
export function parseHeader(data: Uint8Array): Header | undefined {
  const type: FileType | undefined = FILE_TYPES[data[1] ?? -1];
  if (data.length < HEADER_BLOCK_LENGTH || data[0] !== HEADER_FLAG || !type) return undefined;
  // The ROM reads 19 bytes and ignores any more, but a long block that only starts like a header is data.
  if (data.length > HEADER_BLOCK_LENGTH && (data.length > 32 || xorOf(data.subarray(0, HEADER_BLOCK_LENGTH)) !== 0)) {
    return undefined;
  }
  const word = (at: number): number => data[at]! | (data[at + 1]! << 8);
  const name: string = String.fromCharCode(...data.subarray(2, 2 + NAME_LENGTH));
  return { type, name, length: word(12), parameter1: word(14), parameter2: word(16) };
}
