import type { Board } from "../ula/index.ts";
import type { Extension } from "./extensions.ts";
import { CALL } from "./rom-calls.ts";

export const SPECTRANET: Extension = { name: "a Spectranet network interface" };

/** The interface pages itself in at a CALL to one of these: PAGEIN, HLCALL and IXCALL. */
export const SPECTRANET_ENTRIES: readonly number[] = [0x3ff9, 0x3ffa, 0x3ffd];

/** Whether the CPU, which is at one of the entries, was called there and has not just strayed through it. */
export function isSpectranetCall(board: Board): boolean {
  const caller: number = (board.peekWord(board.cpu.sp) - 3) & 0xffff;
  return board.peek(caller) === CALL && board.peekWord((caller + 1) & 0xffff) === board.cpu.pc;
}
