import { JszxError } from "../../errors.ts";
import { type CoreMemory, MARK } from "../../z80/index.ts";
import { LATCH, PAGE_OFFSETS, PAGING_SIZE, PAGINGS, PAGINGS_SIZE, ULA_CELL } from "../layout.ts";
import type { Model } from "../models.ts";
import { PAGING_LOCK, SHADOW_SCREEN, TIMEX } from "../port-bits.ts";
import { BANK_SIZE, type BoardState, type CartridgeChunk, CHUNK_SIZE } from "../state.ts";
import { DISPLAY_FILE_SIZE, SECOND_FILE } from "../video/display-file.ts";
import { HOME_BANKS, type MemoryMap } from "./memory-map.ts";

/** The +2A's four layouts with no ROM. */
const ALL_RAM: readonly (readonly number[])[] = [
  [0, 1, 2, 3],
  [4, 5, 6, 7],
  [4, 5, 6, 3],
  [4, 7, 6, 3],
];

const SETTINGS_OF_1FFD: Partial<Record<Model["paging"], number>> = { "128": 1, plus2a: 8 };

export interface Access {
  readonly location: number;
  readonly tstate: number;
}

/** A model's ROMs, RAM and cartridge, and the paging that puts them in the address space. */
export class Memory {
  p1ffd: number = 0;
  f4: number = 0;
  private cartridge: Omit<CartridgeChunk, "bytes">[] = [];

  constructor(
    private readonly model: Model,
    readonly map: MemoryMap,
    private readonly core: CoreMemory,
    private readonly roms: readonly Uint8Array[],
  ) {
    const sizes = roms.map((rom) => rom.length);
    if (sizes.join() !== model.romSizes.join()) {
      const [needs, has] = [model.romSizes, sizes].map((list) => list.join(" + ") || "0");
      throw new JszxError(`The ${model.name} needs a ROM of ${needs} bytes, and this one has ${has}.`);
    }
    for (const [index, rom] of roms.entries()) this.fit(map.roms[index]!, rom, false);
    const empty = new Uint8Array(BANK_SIZE).fill(0xff);
    for (const bank of HOME_BANKS) if (!model.ramBanks.includes(bank)) this.fit(map.banks[bank]!, empty, false);
    if (model.paging === "timex") this.fit(map.nothing, empty.subarray(0, CHUNK_SIZE), false);
    for (const file of this.displayFiles) core.mark(file, DISPLAY_FILE_SIZE, MARK.journalled);
    for (let p1ffd = 0; p1ffd < (SETTINGS_OF_1FFD[model.paging] ?? 0); p1ffd++) {
      for (let p7ffd = 0; p7ffd < PAGING_LOCK; p7ffd++) this.writePaging(p1ffd, p7ffd);
    }
  }

  /** By location. */
  get bytes(): Uint8Array {
    return this.core.bytes;
  }

  /** On the +2A, the CPU's last access to contended RAM. */
  get lastAccess(): Access {
    return { location: this.core.get(ULA_CELL.lastAccess), tstate: this.core.get(ULA_CELL.lastAccessAt) };
  }

  set lastAccess({ location, tstate }: Access) {
    this.core.set(ULA_CELL.lastAccess, location);
    this.core.set(ULA_CELL.lastAccessAt, tstate);
  }

  /** The location of each display file that the model can show. */
  get displayFiles(): number[] {
    const { banks } = this.map;
    if (this.model.paging === "none") return [banks[5]!];
    return [banks[5]!, this.model.paging === "timex" ? banks[5]! + SECOND_FILE : banks[7]!];
  }

  /** The location of the display file that these latches put on show. */
  shownFile(latches: Uint8Array = this.core.bytes): number {
    const { banks } = this.map;
    if (latches[LATCH.p7ffd]! & SHADOW_SCREEN) return banks[7]!;
    return banks[5]! + (latches[LATCH.ff]! & TIMEX.secondFile ? SECOND_FILE : 0);
  }

  bank(number: number): Uint8Array {
    const start = this.map.banks[number]!;
    return this.core.bytes.subarray(start, start + BANK_SIZE);
  }

  /** Brings the address space in line with the paging ports. */
  repage(): void {
    const { paging } = this.model;
    if (paging === "timex") {
      for (let chunk = 0; chunk < 8; chunk++) {
        this.core.set(PAGE_OFFSETS + chunk * 4, this.timexChunk(chunk) - chunk * CHUNK_SIZE);
      }
    } else if (paging !== "none") {
      const pagings = PAGINGS + (this.p1ffd & 7) * PAGINGS_SIZE;
      const chosen = pagings + (this.core.bytes[LATCH.p7ffd]! & (PAGING_LOCK - 1)) * PAGING_SIZE;
      this.core.set(ULA_CELL.pagings, pagings);
      for (let at = 0; at < PAGING_SIZE; at += 4) this.core.set(PAGE_OFFSETS + at, this.core.get(chosen + at));
    }
  }

  capture(): Pick<BoardState, "ram" | "cartridge"> {
    return {
      ram: Object.fromEntries(this.model.ramBanks.map((bank) => [bank, this.bank(bank).slice()])),
      cartridge: this.cartridge.map((chunk) => {
        const start = this.cartridgeLocation(chunk);
        return { ...chunk, bytes: this.core.bytes.slice(start, start + CHUNK_SIZE) };
      }),
    };
  }

  restore({ ram, cartridge }: BoardState): void {
    for (const { bank, chunk } of this.cartridge) {
      if (bank !== "home") continue;
      const rom = this.roms[0]!.subarray(chunk * CHUNK_SIZE, (chunk + 1) * CHUNK_SIZE);
      this.fit(this.homeChunk(chunk), rom.length > 0 ? rom : new Uint8Array(CHUNK_SIZE), rom.length === 0);
    }
    for (const bank of this.model.ramBanks) this.bank(bank).set(ram[bank]!);
    for (const chunk of cartridge) this.fit(this.cartridgeLocation(chunk), chunk.bytes, chunk.writable);
    this.cartridge = cartridge.map(({ bank, chunk, writable }) => ({ bank, chunk, writable }));
  }

  private fit(location: number, bytes: Uint8Array, isWritable: boolean): void {
    this.core.bytes.set(bytes, location);
    this.core.mark(location, bytes.length, MARK.readOnly, !isWritable);
  }

  private writePaging(p1ffd: number, p7ffd: number): void {
    const { roms, banks } = this.map;
    const at = PAGINGS + p1ffd * PAGINGS_SIZE + p7ffd * PAGING_SIZE;
    const rom = roms[((p7ffd >> 4) & 1) | ((p1ffd >> 1) & 2)]!;
    const allRam = p1ffd & 1 ? ALL_RAM[p1ffd >> 1] : undefined;
    for (let page = 0; page < 4; page++) {
      const bank = allRam ? allRam[page]! : page === 3 ? p7ffd & 7 : HOME_BANKS[page - 1];
      this.core.set(at + page * 4, (bank === undefined ? rom : banks[bank]!) - page * BANK_SIZE);
    }
  }

  private homeChunk(chunk: number): number {
    const page = chunk < 2 ? this.map.roms[0]! : this.map.banks[HOME_BANKS[(chunk >> 1) - 1]!]!;
    return page + (chunk & 1) * CHUNK_SIZE;
  }

  private cartridgeLocation({ bank, chunk }: Pick<CartridgeChunk, "bank" | "chunk">): number {
    return bank === "home" ? this.homeChunk(chunk) : this.map[bank] + chunk * CHUNK_SIZE;
  }

  private timexChunk(chunk: number): number {
    if (!(this.f4 & (1 << chunk))) return this.homeChunk(chunk);
    const bank = this.core.bytes[LATCH.ff]! & TIMEX.exrom ? "exrom" : "dock";
    const fitted = this.cartridge.find((part) => part.bank === bank && part.chunk === chunk);
    if (fitted) return this.cartridgeLocation(fitted);
    return (bank === "exrom" ? this.map.roms[1] : undefined) ?? this.map.nothing;
  }
}
