import type { Model } from "../models.ts";
import { BANK_SIZE, CHUNK_SIZE } from "../state.ts";

const ADDRESS_SPACE = 0x1_0000;
/** The banks at 4000, 8000 and C000 when nothing is paged. */
export const HOME_BANKS: readonly number[] = [5, 2, 0];

/** Where a model's ROMs and banks lie among the core's locations. */
export interface MemoryMap {
  readonly pageSize: number;
  readonly roms: readonly number[];
  /** By bank number. A 16K machine has locations for the two banks that it lacks. */
  readonly banks: readonly number[];
  /** The contended locations are one stretch. */
  readonly contendedStart: number;
  readonly contendedSize: number;
  /** Timex: 64K each for what the DOCK and EXROM banks hold on a cartridge, and 8K that reads FF. */
  readonly dock: number;
  readonly exrom: number;
  readonly nothing: number;
  readonly size: number;
}

export function memoryMap(model: Model): MemoryMap {
  let size = 0;
  const take = (length: number): number => {
    size += length;
    return size - length;
  };
  const isFlat = model.paging === "none";
  const isTimex = model.paging === "timex";
  // Without paging a location is its address. With it, contended banks come first, for a test of one comparison.
  const contendedFirst = new Set([...model.contendedBanks, ...model.ramBanks]);
  const flatRoms = isFlat ? model.romSizes.map(take) : undefined;
  const banks: number[] = [];
  for (const bank of isFlat ? HOME_BANKS : contendedFirst) banks[bank] = take(BANK_SIZE);
  const roms = flatRoms ?? model.romSizes.map(take);
  const nothing = take(isTimex ? CHUNK_SIZE : 0);
  const dock = take(model.hasDock ? ADDRESS_SPACE : 0);
  const exrom = take(model.hasDock ? ADDRESS_SPACE : 0);
  return {
    pageSize: isFlat ? ADDRESS_SPACE : isTimex ? CHUNK_SIZE : BANK_SIZE,
    roms,
    banks,
    contendedStart: banks[model.contendedBanks[0]!] ?? 0,
    contendedSize: model.contendedBanks.length * BANK_SIZE,
    nothing,
    dock,
    exrom,
    size,
  };
}
