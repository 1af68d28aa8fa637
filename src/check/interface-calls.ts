import type { Machine } from "../machine/index.ts";
import type { Board } from "../ula/index.ts";
import { type Extension, TR_DOS } from "./extensions.ts";
import { CALL } from "./rom-calls.ts";

const SPECTRANET: Extension = { name: "a Spectranet network interface" };
/** The interface pages itself in at a CALL to one of these: PAGEIN, HLCALL and IXCALL. */
const SPECTRANET_ENTRIES: readonly number[] = [0x3ff9, 0x3ffa, 0x3ffd];

/** Whether the CPU was called to where it is, and has not just strayed there. */
function wasCalled(board: Board): boolean {
  const caller: number = (board.peekWord(board.cpu.sp) - 3) & 0xffff;
  return board.peek(caller) === CALL && board.peekWord((caller + 1) & 0xffff) === board.cpu.pc;
}

/** Tells of each call to an address at which an interface would page its own ROM in. Gives the traps' removers. */
export function onInterfaceCall(machine: Machine, tell: (missing: Extension) => void): (() => void)[] {
  const { board, rom } = machine;
  const trap = (address: number, missing: Extension): (() => void) =>
    machine.trap(board.romLocation(rom.basicRom, address), () => void (wasCalled(board) && tell(missing)));
  return [
    ...SPECTRANET_ENTRIES.map((address) => trap(address, SPECTRANET)),
    ...rom.trDos.map(({ address }) => trap(address, TR_DOS)),
  ];
}
