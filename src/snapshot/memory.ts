import { BANK_SIZE, type BoardState, MODELS } from "../ula/index.ts";

/** Port 7FFD. */
const TOP_BANK: number = 0x07;
export const BASIC_ROM: number = 0x10;
export const PAGING_LOCKED: number = 0x20;

/** Port 1FFD. */
export const ALL_RAM: number = 0x01;
export const HIGH_ROM: number = 0x04;

export const BORDER: number = 0x07;
export const CHUNK_SIZE: number = 8192;

export function has128K(state: BoardState): boolean {
  return MODELS[state.model].ramBanks.length === 8;
}

/** The banks at 4000, 8000 and C000, while neither the +2A's all-RAM mode nor Timex paging is in use. */
export function pagedBanks(state: BoardState): number[] {
  return [5, 2, state.ports.p7ffd & TOP_BANK];
}

/** The byte at an address under that paging, or undefined where there is no RAM. */
export function peekRam(state: BoardState, address: number): number | undefined {
  const bank = pagedBanks(state)[(address >> 14) - 1];
  return bank === undefined ? undefined : state.ram[bank]?.[address % BANK_SIZE];
}

/** A 16K is saved with all three banks of a 48K: Fuse's snapconv crashes without them. */
export function banksToSave(state: BoardState): readonly number[] {
  return has128K(state) ? MODELS[state.model].ramBanks : [0, 2, 5];
}

/** A bank as the CPU would read it: one that is not fitted is all FF. */
export function bankOrEmpty(state: BoardState, bank: number): Uint8Array {
  return state.ram[bank] ?? new Uint8Array(BANK_SIZE).fill(0xff);
}
