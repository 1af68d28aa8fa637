import { type Bus, isPaged } from "../bus.ts";
import { ENTRY, MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import type { Structure } from "./structure.ts";
import type { Site } from "./survey.ts";

interface Translation {
  readonly slot: number;
  /** How many instructions it holds, copies included. */
  readonly size: number;
  readonly entries: readonly Site[];
  /** Where its instructions start. */
  readonly holds: ReadonlySet<number>;
  /** The bytes that are built into it, by location. */
  readonly reliesOn: ReadonlyMap<number, number>;
}

/** Together these keep translated code, in both of V8's tiers, under 10 MB. */
const MOST_TRANSLATIONS = 600;
const MOST_INSTRUCTIONS = 30_000;

/** The translations that exist, and the entries and marks through which the core finds them and spares them. */
export class TranslationCache {
  private readonly bySlot: Map<number, Translation> = new Map();
  /** By location, how many translations rely on the byte there. */
  private readonly users: Uint16Array;
  private readonly freeSlots: number[] = [];
  private instructions: number = 0;

  constructor(
    private readonly bus: Bus,
    private readonly memory: CoreMemory,
    private readonly table: WebAssembly.Table,
    /** Is told of each byte that nothing relies on any longer. It is still marked. */
    private readonly released: (location: number) => void,
  ) {
    this.users = new Uint16Array(bus.locations);
  }

  get count(): number {
    return this.bySlot.size;
  }

  get size(): number {
    return this.instructions;
  }

  reliesOn(location: number): boolean {
    return this.users[location]! > 0;
  }

  /** Says whether the oldest had to make room. If they are still hot, they will be translated again. */
  add({ entries, shapes }: Structure, code: WebAssembly.ExportValue): boolean {
    const { memory, count } = this;
    for (const oldest of this.bySlot.values()) {
      if (this.count < MOST_TRANSLATIONS && this.instructions + shapes.size <= MOST_INSTRUCTIONS) break;
      this.remove(oldest);
    }
    const holds = new Set<number>();
    const reliesOn = new Map<number, number>();
    for (const { site } of shapes.keys()) {
      holds.add(site.location);
      site.bytes.forEach((byte, offset) => void reliesOn.set(site.location + offset, byte!));
    }
    for (const location of reliesOn.keys()) {
      this.users[location]!++;
      memory.marks[location]! |= MARK.translated;
    }
    const slot = this.freeSlots.pop() ?? this.table.grow(1);
    this.bySlot.set(slot, { slot, size: shapes.size, entries: entries.map(({ site }) => site), holds, reliesOn });
    this.instructions += shapes.size;
    this.table.set(slot, code);
    entries.forEach(({ site }, index) => {
      const page = isPaged(this.bus) ? (site.address & ENTRY.addressBits) << ENTRY.addressShift : 0;
      memory.heats[site.location] = ENTRY.flag | page | (slot << ENTRY.slotShift) | index;
    });
    return this.count <= count;
  }

  /** The instruction that the entry at a location leads to. */
  entryAt(location: number): Site | undefined {
    return this.enteredAt(location)?.entries.find((site) => site.location === location);
  }

  removeUsersOf(location: number): void {
    if (this.reliesOn(location)) this.removeWhere(({ reliesOn }) => reliesOn.has(location));
  }

  /** Says whether any had an instruction there. */
  removeHoldersOf(location: number): boolean {
    const { count } = this;
    this.removeWhere(({ holds }) => holds.has(location));
    return this.count < count;
  }

  /** Removes those whose bytes have been replaced behind the core's back. */
  removeStale(): void {
    const { bytes } = this.memory;
    this.removeWhere(({ reliesOn }) => {
      for (const [location, byte] of reliesOn) if (bytes[location] !== byte) return true;
      return false;
    });
  }

  removeWhere(test: (translation: Translation) => boolean): void {
    for (const translation of this.bySlot.values()) if (test(translation)) this.remove(translation);
  }

  private enteredAt(location: number): Translation | undefined {
    const heat = this.memory.heats[location]!;
    return heat & ENTRY.flag ? this.bySlot.get((heat >> ENTRY.slotShift) & ENTRY.slotMask) : undefined;
  }

  private remove(translation: Translation): void {
    for (const { location } of translation.entries) {
      if (this.enteredAt(location) === translation) this.memory.heats[location] = 0;
    }
    this.bySlot.delete(translation.slot);
    this.instructions -= translation.size;
    this.table.set(translation.slot, null);
    this.freeSlots.push(translation.slot);
    for (const location of translation.reliesOn.keys()) if (--this.users[location]! === 0) this.released(location);
  }
}
