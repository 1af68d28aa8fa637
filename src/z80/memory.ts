import { createMemory } from "../wasm/index.ts";
import { type Bus, uniformSpan } from "./bus.ts";
import { BUS_MEMORY, BYTES, HEATS, LOCATIONS, MARK, MARKS } from "./layout.ts";
import { writeFlagTables } from "./table/flags.ts";

/** The core's WebAssembly memory, seen from the host. `layout.ts` says what each part holds. */
export class CoreMemory {
  readonly wasm: WebAssembly.Memory;
  /** All of it, by address and by address / 4. */
  readonly raw: Uint8Array;
  readonly words: Int32Array;
  /** These are indexed by location. */
  readonly bytes: Uint8Array;
  readonly marks: Uint8Array;
  readonly heats: Int32Array;

  constructor(bus: Bus) {
    this.wasm = createMemory(BUS_MEMORY + bus.memorySize);
    const { buffer } = this.wasm;
    this.raw = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.bytes = new Uint8Array(buffer, BYTES, LOCATIONS);
    this.marks = new Uint8Array(buffer, MARKS, LOCATIONS);
    this.heats = new Int32Array(buffer, HEATS, bus.locations);
    const span = uniformSpan(bus);
    for (let last = span - 1; last < bus.locations; last += span) this.marks[last] = MARK.lastOfPage;
    writeFlagTables(this.raw);
  }

  get(cell: number): number {
    return this.words[cell >> 2]!;
  }

  set(cell: number, value: number): void {
    this.words[cell >> 2] = value;
  }

  /** Sets or clears one of the `MARK` bits on a run of locations. */
  mark(start: number, length: number, mark: number, isSet: boolean = true): void {
    const { marks } = this;
    for (let at = start; at < start + length; at++) marks[at] = isSet ? marks[at]! | mark : marks[at]! & ~mark;
  }
}
