import { SYSVAR } from "../basic-rom/index.ts";
import { type Board, lastAddress } from "../ula/index.ts";

/** The BASIC program in memory, or undefined if the system variables make no sense. */
export function programInMemory(board: Board): { program: Uint8Array; variables: Uint8Array } | undefined {
  const prog = board.peekWord(SYSVAR.PROG);
  const vars = board.peekWord(SYSVAR.VARS);
  const end = board.peekWord(SYSVAR.E_LINE) - 1;
  if (prog <= SYSVAR.P_RAMT || vars < prog || end < vars) return undefined;
  return { program: board.read(prog, vars - prog), variables: board.read(vars, end - vars) };
}

/** What a BASIC program has put out of BASIC's reach, and the system variables that point there. */
export interface UpperMemory {
  ramtop: number;
  udg: number;
  chars: number;
  bytes: Uint8Array;
}

/** BASIC's stacks and workspace need this much between a program and RAMTOP. */
const HEADROOM = 512;

/** The memory above RAMTOP, if there is a sound BASIC system below it with room for a program of this length. */
export function upperMemory(board: Board, programLength: number): UpperMemory | undefined {
  const ramtop = board.peekWord(SYSVAR.RAMTOP);
  const top = board.peekWord(SYSVAR.P_RAMT);
  const hasRoom = board.peekWord(SYSVAR.PROG) + programLength + HEADROOM < ramtop;
  if (!programInMemory(board) || !hasRoom || ramtop >= top || top !== lastAddress(board.model)) {
    return undefined;
  }
  const bytes = board.read(ramtop + 1, top - ramtop);
  return { ramtop, udg: board.peekWord(SYSVAR.UDG), chars: board.peekWord(SYSVAR.CHARS), bytes };
}

export function restoreUpperMemory(board: Board, { ramtop, udg, chars, bytes }: UpperMemory): void {
  board.write(ramtop + 1, bytes);
  board.write(SYSVAR.UDG, Uint8Array.of(udg, udg >> 8));
  if (chars + 0x100 > ramtop) board.write(SYSVAR.CHARS, Uint8Array.of(chars, chars >> 8));
}
