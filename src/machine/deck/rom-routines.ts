import { SYSVAR, type TapeRoutines } from "../../basic-rom/index.ts";
import type { FileType, TapeRecord } from "../../tape/index.ts";
import type { Board } from "../../ula/index.ts";

/** What a call of LD-BYTES asks for. */
export interface BlockRequest {
  /** Undefined when the caller has arranged for the first byte to be stored like any other. */
  flag: number | undefined;
  length: number;
  isVerify: boolean;
}

/** What LOAD, VERIFY or MERGE is looking for. */
export interface FileRequest {
  type: FileType;
  /** Ten characters, or undefined for "". */
  name: string | undefined;
  isVerify: boolean;
  /** It comes from a line of a program, not from a typed command. */
  byProgram: boolean;
}

const CARRY = 0x01;
const ZERO = 0x40;
const HEADER_SIZE = 17;
const VARIABLE_NAME = 14;
const ARRAY_BIT = 0x80;
const FILE_TYPES: readonly FileType[] = ["program", "numbers", "characters", "code"];
/** In the low byte of T_ADDR, by which the ROM tells SAVE, LOAD, VERIFY and MERGE apart. */
const VERIFY_COMMAND = 2;

// These are counted back from LD-BYTES's final RET.
const LD_LOOP = -0x39;
const AFTER_BIT_CALL = -0x15;
const CHECKSUM_TEST = -3;
const AFTER_EDGE_CALL = 4;

/** At `loadWaiting`: whether the loader is about to give up, because SPACE is down. */
export function isBreaking(board: Board): boolean {
  return !(board.cpu.f & ZERO);
}

/** At `loadWaiting`. */
export function blockRequest({ cpu }: Board): BlockRequest {
  return { flag: cpu.altAf & ZERO ? undefined : cpu.altAf >> 8, length: cpu.de, isVerify: !(cpu.altAf & CARRY) };
}

/** Between `loadWaiting` and `loadReturn`: whether BASIC is reading a header. */
export function isReadingHeader(board: Board, routines: TapeRoutines): boolean {
  return routines.headerCalls.some(({ offset, address }) => board.peekWord(board.cpu.sp + offset) === address);
}

/** At `loadWaiting`, while BASIC is reading a header. It keeps the one that it wants just below. */
export function fileRequest(board: Board): FileRequest {
  const wanted = board.read((board.cpu.ix - HEADER_SIZE) & 0xffff, HEADER_SIZE);
  return {
    type: FILE_TYPES[wanted[0]! & 3]!,
    name: wanted[1] === 0xff ? undefined : String.fromCharCode(...wanted.subarray(1, 11)),
    isVerify: board.peek(SYSVAR.T_ADDR) === VERIFY_COMMAND,
    byProgram: board.peekWord(SYSVAR.PPC) < 0x8000,
  };
}

/**
 * At `loadWaiting`, while BASIC is reading the header of a character array. The 128K and the +2 name the new
 * variable as a plain string, and so cannot load such an array at all. Says whether it had to put that right.
 */
export function mendArrayName(board: Board, contents: Uint8Array): boolean {
  const address = board.cpu.ix - HEADER_SIZE + VARIABLE_NAME;
  const name = board.peek(address);
  const rank = contents[0] ?? 0;
  let elements = 1;
  for (let size = 0; size < rank; size++) elements *= contents[1 + 2 * size]! | (contents[2 + 2 * size]! << 8);
  if (name & ARRAY_BIT || rank === 0 || contents.length !== 1 + 2 * rank + elements) return false;
  board.poke(address, name | ARRAY_BIT);
  return true;
}

/** A caller that asks for part of a block may mean to read the rest for itself, and that takes real pulses. */
export function canLoadAtOnce({ standard, data }: TapeRecord, { flag, length }: BlockRequest): boolean {
  if (!standard) return false;
  return flag === undefined ? data.length <= length + 1 : data[0] !== flag || data.length <= length + 2;
}

/**
 * Does at `loadWaiting` what LD-BYTES would do on hearing these bytes. The last few instructions, which decide the
 * outcome and set the flags, are left to the ROM.
 */
export function loadAtOnce(board: Board, routines: TapeRoutines, bytes: Uint8Array): void {
  const { cpu } = board;
  const { flag, length, isVerify } = blockRequest(board);
  const start = cpu.ix;
  const skip = flag === undefined || length === 0 ? 0 : 1;
  const flagDiffers = skip === 1 && bytes.length > 0 && bytes[0] !== flag;

  let count = flagDiffers ? 0 : Math.max(0, Math.min(length, bytes.length - skip));
  if (isVerify) {
    const available = count;
    for (count = 0; count < available && board.peek((start + count) & 0xffff) === bytes[skip + count]; ) count++;
  } else {
    board.write(start, bytes.subarray(skip, skip + count));
  }
  cpu.ix = (start + count) & 0xffff;
  cpu.de = length - count;

  // The ROM's calls for each edge leave their return addresses below the stack, on top of anything loaded there.
  for (const [depth, offset] of [AFTER_BIT_CALL, AFTER_EDGE_CALL].entries()) {
    const address = routines.loadReturn + offset;
    board.poke((cpu.sp - 2 * depth - 2) & 0xffff, address & 0xff);
    board.poke((cpu.sp - 2 * depth - 1) & 0xffff, address >> 8);
  }

  const last = flagDiffers ? 0 : skip + count;
  cpu.h = bytes.subarray(0, last + 1).reduce((parity, byte) => parity ^ byte, 0);
  cpu.bc = 0xb001;
  if (!flagDiffers) cpu.altAf = isVerify ? 0x0044 : 0x0145;
  if (last >= bytes.length) {
    // The block ran out, so the wait for an edge counted B round to zero.
    cpu.af = 0x0050;
    cpu.b = 0;
    cpu.l = 1;
    cpu.pc = routines.loadReturn;
  } else {
    cpu.l = bytes[last]!;
    cpu.pc = routines.loadReturn + (cpu.de === 0 ? CHECKSUM_TEST : LD_LOOP);
  }
}

/** At `saveBegun`: what SA-BYTES is about to save. */
export function bytesToSave(board: Board): { flag: number; payload: Uint8Array } {
  const { a, ix, de } = board.cpu;
  return { flag: a, payload: board.read(ix, de) };
}

/** Leaves the registers as SA-BYTES does, and goes to its final RET. */
export function skipSave({ cpu }: Board, routines: TapeRoutines): void {
  cpu.ix = (cpu.ix + cpu.de + 1) & 0xffff;
  cpu.af = 0x0051;
  cpu.bc = 0x000e;
  cpu.de = 0xffff;
  cpu.hl = 0;
  cpu.iff1 = cpu.iff2 = false;
  cpu.pc = routines.saveReturn;
}
