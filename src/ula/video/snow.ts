import type { RunEnd, Z80 } from "../../z80/index.ts";
import { fetchAt, NO_FETCH } from "../memory/floating-bus.ts";
import type { Memory } from "../memory/memory.ts";
import type { Model } from "../models.ts";
import { PAPER_COLUMNS, PAPER_LINES } from "./display-file.ts";

/** For each cell of paper: 0, `REPEATS`, or `ASTRAY` with seven bits of R. */
export type SnowCells = Uint8Array;

const REPEATS = 0x01;
const ASTRAY = 0x80;
const FIRST_RAM_PAGE = 0x40;
const FETCH_TSTATES = 4;
/** An opcode fetch puts I and R on the bus in its third T-state. */
const REFRESH = 2;

/** Where the ULA reads a snowy cell's byte from, in place of `location`. */
export function strayLocation(location: number, snow: number): number {
  return snow === REPEATS ? location - 1 : (location & ~0x7f) | (snow & 0x7f);
}

/**
 * Snow: while I points into contended RAM, the CPU's refresh cycles upset the ULA, which fetches its cells in pairs.
 * A refresh that meets the first of a pair gives it R for the low seven bits of its addresses, and one that meets the
 * second makes it repeat the first (Weiv, 2022). Only the picture suffers, so the core knows nothing of it: the board
 * runs such a frame one instruction at a time, and each is noted here.
 */
export class Snow {
  /** The last whole frame's, if it had any. */
  previous: SnowCells | undefined;
  private current: SnowCells | undefined;

  constructor(
    private readonly model: Model,
    private readonly z80: Z80,
    private readonly memory: Memory,
  ) {}

  /** While it is snowing, runs some of the way to `limit` or to the end of the paper. Otherwise it gives undefined. */
  run(limit: number, firstPixel: number): RunEnd | undefined {
    const { z80, model } = this;
    const { i } = z80.cpu;
    if (i < FIRST_RAM_PAGE || !model.hasSnow || !this.isContended(i << 8)) return undefined;
    const { tstate, fetches, cpu } = z80;
    const lineBefore = firstPixel - model.lineTStates;
    if (tstate < lineBefore) return z80.run(Math.min(limit, lineBefore));
    if (tstate > firstPixel + PAPER_LINES * model.lineTStates) return undefined;
    const { r, pc } = cpu;
    const end = z80.run(Math.min(limit, tstate + 1));
    // A fetch from contended RAM is held back until the ULA has done.
    const count = this.isContended(pc) ? 0 : (this.z80.fetches - fetches) >>> 0;
    for (let fetch = 0; fetch < count; fetch++) {
      const ula = fetchAt(this.model, tstate + fetch * FETCH_TSTATES + REFRESH - firstPixel);
      if (ula === NO_FETCH || ula & 1) continue;
      const cell = ula >> 1;
      this.current ??= new Uint8Array(PAPER_LINES * PAPER_COLUMNS);
      this.current[cell] = cell & 1 ? REPEATS : ASTRAY | (r + fetch);
    }
    return end;
  }

  endFrame(): void {
    this.previous = this.current;
    this.current = undefined;
  }

  private isContended(address: number): boolean {
    const { contendedStart, contendedSize } = this.memory.map;
    return (this.z80.locate(address) - contendedStart) >>> 0 < contendedSize;
  }
}
