import type { Z80 } from "../z80/index.ts";
import { LATCH } from "./layout.ts";

const MASKS = [0xff, 0x0f, 0xff, 0x0f, 0xff, 0x0f, 0x1f, 0xff, 0x1f, 0x1f, 0x1f, 0xff, 0xff, 0x0f, 0xff, 0xff];
const MIXER = 7;
const PORT_A = 14;

/** The AY-3-8912 as the CPU sees it. What it sounds like is worked out later, from the journal. */
export class AyRegisters {
  selected: number = 0;
  readonly values: Uint8Array;

  constructor(private readonly z80: Z80) {
    this.values = z80.memory.bytes.subarray(LATCH.ay, LATCH.ay + MASKS.length);
  }

  select(byte: number): void {
    this.selected = byte & 0x0f;
  }

  write(byte: number, tstate: number): void {
    this.z80.journal.write(LATCH.ay + this.selected, byte & MASKS[this.selected]!, tstate);
  }

  /** `pins` is what the outside world puts on port A. */
  read(pins: number): number {
    const value = this.values[this.selected]!;
    if (this.selected < PORT_A) return value;
    const isOutput = this.values[MIXER]! & (this.selected === PORT_A ? 0x40 : 0x80);
    return (isOutput ? value : 0xff) & (this.selected === PORT_A ? pins : 0xff);
  }
}
