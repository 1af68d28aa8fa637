import { HEAT, MARK } from "../layout.ts";
import type { CoreMemory } from "../memory.ts";
import type { Node } from "./region.ts";
import type { ByteRole } from "./survey.ts";

export interface Translation {
  readonly slot: number;
  readonly entry: number;
  /** How many instructions it holds, copies included. */
  readonly size: number;
  /** Where it has instructions whose opcodes are guessed, and so not relied on. */
  readonly guessesAt: readonly number[];
  readonly reliesOn: ReadonlyMap<number, { readonly byte: number; readonly role: ByteRole }>;
}

/** Together these keep translated code, in both of V8's tiers, under 10 MB. */
const MOST_TRANSLATIONS = 600;
const MOST_INSTRUCTIONS = 40_000;

/** The translations that exist, and the entries and marks through which the core finds them and spares them. */
export class TranslationCache {
  private readonly all: Set<Translation> = new Set();
  private readonly users: Map<number, Translation[]> = new Map();
  private readonly freeSlots: number[] = [];
  private instructions: number = 0;

  constructor(
    private readonly memory: CoreMemory,
    private readonly table: WebAssembly.Table,
    /** The heat that an instruction has when no translation covers it. */
    private readonly coldHeat: number,
  ) {}

  get count(): number {
    return this.all.size;
  }

  get size(): number {
    return this.instructions;
  }

  usersOf(location: number): readonly Translation[] {
    return this.users.get(location) ?? [];
  }

  /** Says whether the oldest had to make room. If they are still hot, they will be translated again. */
  add(nodes: readonly Node[], code: WebAssembly.ExportValue): boolean {
    const { memory, count } = this;
    for (const oldest of this.all) {
      if (this.all.size < MOST_TRANSLATIONS && this.instructions + nodes.length <= MOST_INSTRUCTIONS) break;
      this.remove(oldest);
    }
    const translation: Translation = {
      slot: this.freeSlots.pop() ?? this.table.grow(1),
      entry: nodes[0]!.site.location,
      size: nodes.length,
      guessesAt: nodes.flatMap(({ site }) => (site.guess ? [site.location] : [])),
      reliesOn: new Map(nodes.flatMap(({ site }) => [...site.reliesOn])),
    };
    this.all.add(translation);
    this.instructions += translation.size;
    this.table.set(translation.slot, code);
    memory.entries[translation.entry] = translation.slot;
    memory.heats[translation.entry] = HEAT.entry;
    for (const location of translation.reliesOn.keys()) {
      this.users.set(location, [...this.usersOf(location), translation]);
      memory.mark(location, 1, MARK.translated);
    }
    return this.count <= count;
  }

  /** With `keepsWatching`, writes to its operands are still reported, which finds every patched one in one go. */
  remove(translation: Translation, keepsWatching: boolean = false): void {
    const { memory } = this;
    this.all.delete(translation);
    this.instructions -= translation.size;
    this.table.set(translation.slot, null);
    this.freeSlots.push(translation.slot);
    memory.entries[translation.entry] = 0;
    memory.heats[translation.entry] = this.coldHeat;
    for (const [location, { role }] of translation.reliesOn) {
      const others = this.usersOf(location).filter((user) => user !== translation);
      if (others.length > 0) {
        this.users.set(location, others);
        continue;
      }
      this.users.delete(location);
      if (memory.heats[location]! < HEAT.entry) memory.heats[location] = this.coldHeat;
      if (!keepsWatching || role === "opcode") memory.mark(location, 1, MARK.translated, false);
    }
  }

  removeGuessesAt(location: number): void {
    for (const translation of this.all) if (translation.guessesAt.includes(location)) this.remove(translation);
  }

  /** Removes those whose bytes have been replaced behind the core's back. */
  removeStale(): void {
    const { bytes } = this.memory;
    for (const translation of this.all) {
      for (const [location, { byte }] of translation.reliesOn) {
        if (bytes[location] === byte) continue;
        this.remove(translation);
        break;
      }
    }
  }
}
