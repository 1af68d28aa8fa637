import { type Bus, isPaged } from "../bus.ts";
import { ENTRY, MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import type { Structure } from "./structure.ts";
import type { Site } from "./survey.ts";

export interface Translation {
  readonly code: WebAssembly.ExportValue;
  /** How many instructions it holds, copies included. */
  readonly size: number;
  readonly entries: readonly Site[];
  /** Where its instructions start. */
  readonly holds: ReadonlySet<number>;
  /** The bytes that are built into it, by location. */
  readonly reliesOn: ReadonlyMap<number, number>;
}

export function translationOf({ entries, shapes }: Structure, code: WebAssembly.ExportValue): Translation {
  const holds = new Set<number>();
  const reliesOn = new Map<number, number>();
  shapes.forEach((_, { site }) => {
    holds.add(site.location);
    site.bytes.forEach((byte, offset) => void reliesOn.set(site.location + offset, byte!));
  });
  return { code, size: shapes.size, entries: entries.map(({ site }) => site), holds, reliesOn };
}

/** Whether memory holds the bytes that a translation was made from. */
export function fits({ reliesOn }: Translation, bytes: Uint8Array): boolean {
  for (const [location, byte] of reliesOn) if (bytes[location] !== byte) return false;
  return true;
}

/** Together these keep translated code, in both of V8's tiers, under 10 MB. */
const MOST_TRANSLATIONS = 600;
const MOST_INSTRUCTIONS = 30_000;

/** The translations that are in use, and the entries and marks through which the core finds them and spares them. */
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
  add(translation: Translation): boolean {
    const { memory, count } = this;
    this.remove(() => this.count >= MOST_TRANSLATIONS || this.instructions + translation.size > MOST_INSTRUCTIONS);
    translation.reliesOn.forEach((_, location) => {
      this.users[location]!++;
      memory.marks[location]! |= MARK.translated;
    });
    const slot = this.freeSlots.pop() ?? this.table.grow(1);
    this.bySlot.set(slot, translation);
    this.instructions += translation.size;
    this.table.set(slot, translation.code);
    translation.entries.forEach(({ address, location }, index) => {
      const page = isPaged(this.bus) ? (address & ENTRY.addressBits) << ENTRY.addressShift : 0;
      memory.heats[location] = ENTRY.flag | page | (slot << ENTRY.slotShift) | index;
    });
    return this.count <= count;
  }

  /** The instruction that the entry at a location leads to. */
  entryAt(location: number): Site | undefined {
    return this.bySlot.get(this.slotAt(location))?.entries.find((site) => site.location === location);
  }

  /** Removes and gives those that pass a test, which is tried on the oldest first. */
  remove(test: (translation: Translation) => boolean): Translation[] {
    const removed: Translation[] = [];
    for (const [slot, translation] of this.bySlot) {
      if (!test(translation)) continue;
      for (const { location } of translation.entries) {
        if (this.slotAt(location) === slot) this.memory.heats[location] = 0;
      }
      this.bySlot.delete(slot);
      this.instructions -= translation.size;
      this.table.set(slot, null);
      this.freeSlots.push(slot);
      for (const location of translation.reliesOn.keys()) if (--this.users[location]! === 0) this.released(location);
      removed.push(translation);
    }
    return removed;
  }

  /** Slot 0 is never used. */
  private slotAt(location: number): number {
    const heat = this.memory.heats[location]!;
    return heat & ENTRY.flag ? (heat >> ENTRY.slotShift) & ENTRY.slotMask : 0;
  }
}
