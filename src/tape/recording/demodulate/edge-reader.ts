import type { Level } from "../../blocks.ts";
import { LONGEST_DROPOUT } from "./bit-reader.ts";
import type { Leftover } from "./bursts.ts";
import { announcedBy, type Burst, isRomBlock, type Passage, type Reading, SECOND, soundBytes } from "./passage.ts";
import { scan } from "./scanner.ts";

export interface EdgeReaderOptions {
  /** The level after the first edge. */
  readonly level: Level;
  readonly worn: boolean;
  /** What to keep of the pulses outside blocks. */
  bursts(leftover: Leftover): Burst[];
  emit(passage: Passage): void;
}

const FIRST_CAPACITY = 32_768;
/** Room for twice the ROM's longest block. Anything longer is cut, and its end is kept as pulses. */
const MAX_CAPACITY = 2_200_000;
/** Room for a whole pilot tone, and a dropout after it. */
const UNFINISHED = LONGEST_DROPOUT + 7 * SECOND;

/** Turns edges into passages as they come, and holds only those of the block that is under way. */
export class EdgeReader {
  private edges: Float64Array = new Float64Array(FIRST_CAPACITY);
  private count: number = 0;
  private level: Level;
  private announced: number | undefined;
  private customBefore: boolean = false;

  constructor(private readonly options: EdgeReaderOptions) {
    this.level = options.level;
  }

  push(time: number): void {
    if (this.count === this.edges.length) this.makeRoom();
    this.edges[this.count++] = time;
  }

  finish(): void {
    if (this.count > 1) this.drain(true);
  }

  private makeRoom(): void {
    this.drain(false);
    if (this.count > 0.9 * MAX_CAPACITY) this.drain(true);
    if (this.count > this.edges.length / 2 && this.edges.length < MAX_CAPACITY) {
      const grown = new Float64Array(Math.min(MAX_CAPACITY, 2 * this.edges.length));
      grown.set(this.edges);
      this.edges = grown;
    }
  }

  /** Emits all that later edges cannot change, or with `everything`, all that there is. */
  private drain(everything: boolean): void {
    const edges = this.edges.subarray(0, this.count);
    const last = this.count - 1;
    let keep = last;
    while (!everything && keep > 0 && edges[last]! - edges[keep]! < UNFINISHED) keep--;
    let done = 0;
    const { level, announced } = this;
    for (const { reading, first, end } of scan(edges, { level, announced, worn: this.options.worn })) {
      if (!everything && edges[last]! - reading.end < LONGEST_DROPOUT + SECOND) {
        keep = Math.min(keep, first);
        break;
      }
      this.emitLeftover(done, first, reading);
      this.options.emit(reading);
      this.announced = announcedBy(soundBytes(reading));
      this.customBefore = !isRomBlock(reading);
      done = end;
    }
    keep = Math.max(keep, done);
    this.emitLeftover(done, keep);
    this.edges.copyWithin(0, keep, this.count);
    this.count -= keep;
    this.level = ((level + keep) & 1) as Level;
  }

  private emitLeftover(from: number, to: number, next?: Reading): void {
    if (to <= from) return;
    const bursts = this.options.bursts({
      edges: this.edges.subarray(from, to + 1),
      level: ((this.level + from) & 1) as Level,
      customBefore: this.customBefore,
      customAfter: next !== undefined && !isRomBlock(next),
    });
    for (const burst of bursts) this.options.emit(burst);
    this.customBefore = bursts.at(-1)?.end === this.edges[to];
  }
}
