import { type RomPlace, SYSVAR } from "../../basic-rom/index.ts";
import type { Machine } from "../../machine/index.ts";
import { BANK_SIZE, type Board } from "../../ula/index.ts";
import { together } from "../time.ts";

/** In FLAGS: BASIC is running a line, not checking its syntax. */
const RUNNING = 0x80;

/** The bytes that may be paged in at an address, now or later. It errs on the side of too many. */
export function locationsOf(board: Board, address: number): number[] {
  const { paging, ramBanks, romSizes } = board.model;
  if (paging === "none") return [board.locate(address)];
  const inRoms = address < BANK_SIZE ? romSizes.map((size, rom) => board.romLocation(rom, address % size)) : [];
  const inBanks = ramBanks.map((bank) => board.ramLocation(bank, address % BANK_SIZE));
  return [...new Set([board.locate(address), ...inRoms, ...inBanks])];
}

function trapPlaces(machine: Machine, places: readonly RomPlace[], handler: () => void): () => void {
  return together(places.map(({ rom, address }) => machine.trap(machine.board.romLocation(rom, address), handler)));
}

/** Calls `handler` as each BASIC statement begins. A direct command has a negative line number. */
export function onStatement(machine: Machine, handler: (line: number, statement: number) => void): () => void {
  const { board } = machine;
  return trapPlaces(machine, machine.rom.statement, () => {
    if (board.peek(SYSVAR.FLAGS) & RUNNING)
      handler((board.peekWord(SYSVAR.PPC) << 16) >> 16, board.peek(SYSVAR.SUBPPC));
  });
}
