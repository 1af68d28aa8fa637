import { type Block, bitCount, type Level } from "./blocks.ts";
import { bodyTStates, leadTStates } from "./duration.ts";
import { steer } from "./flow.ts";
import { closingEdge } from "./pauses.ts";
import {
  enterBlock,
  enterStage,
  opposite,
  STAGE_CLOSING,
  STAGE_DONE,
  startOfBlock,
  type TapePosition,
} from "./position.ts";
import { soundPulse } from "./pulses.ts";
import { routeOf } from "./route.ts";
import type { TapePoint, TapeRecord } from "./tape.ts";

/** The tape asks to be stopped here. Asking for the next pulse starts it again. */
export const TAPE_STOP = -1;
export const TAPE_END = -2;
/** The tape offers a choice. The position is on the select block, until a `seek`. */
export const TAPE_SELECT = -3;

export interface PlayerOptions {
  /** Whether "stop if 48K" stops the tape. True by default. */
  readonly is48K?: boolean;
  /** Whether a select block gives TAPE_SELECT. By default the tape plays on. */
  readonly stopAtSelect?: boolean;
}

/** After this many steps in which no time passes, on top of a few for each block, the tape is going nowhere. */
const IDLE_STEP_LIMIT: number = 300_000;
/** The ROM needs 256 cycles to take something for a pilot, so it listens past any fewer pulses than this. */
const UNHEARD_PULSES: number = 512;

/** Plays a tape one pulse at a time. Loops and jumps are followed as they come, so they cost no memory. */
export class TapePlayer {
  readonly #blocks: readonly Block[];
  readonly #records: readonly TapeRecord[];
  readonly #options: PlayerOptions;
  #at: TapePosition = startOfBlock(0);
  /** The records come in the order that they play. These are their indexes in the order of their blocks. */
  #byPlace: number[] | undefined;

  constructor(tape: { blocks: readonly Block[]; records?: readonly TapeRecord[] }, options: PlayerOptions = {}) {
    this.#blocks = tape.blocks;
    this.#records = tape.records ?? [];
    this.#options = options;
  }

  /** The level of the stretch that `next` last returned. */
  get level(): Level {
    return this.#at.level;
  }

  /** The index of the block that is playing. */
  get block(): number {
    return this.#at.block;
  }

  /** A copy of the place just after the stretch that `next` last returned. */
  get position(): TapePosition {
    return { ...this.#at };
  }

  set position(position: TapePosition) {
    this.#at = Object.assign(startOfBlock(0), position);
  }

  /**
   * The length in T-states of the next stretch of signal, or TAPE_STOP, TAPE_END or TAPE_SELECT.
   * There is an edge only where `level` differs from the stretch before.
   */
  next(): number {
    const at: TapePosition = this.#at;
    let repeatedLoop: number = -1;
    for (let steps = IDLE_STEP_LIMIT + 8 * this.#blocks.length; steps > 0; steps--) {
      const block: Block | undefined = this.#blocks[at.block];
      if (!block) break;
      if (at.stage === STAGE_DONE) {
        enterBlock(at, at.block + 1);
        continue;
      }
      if (block.kind === "loop-end") {
        // Back at the same loop's end with no time passed: any two more passes would change nothing.
        if (repeatedLoop === at.loopBlock && at.passesLeft > 2) at.passesLeft = 2 - (at.passesLeft & 1);
        repeatedLoop = at.passesLeft > 1 ? at.loopBlock : -1;
      }
      const length: number = this.#step(block, at);
      if (length > 0) at.elapsed += length;
      if (length !== 0) return length;
    }
    enterBlock(at, this.#blocks.length);
    return at.open ? closingEdge(at) : TAPE_END;
  }

  /** Winds to the start of a block. Inside a loop or a call, it is as if the tape had just played up to there. */
  seek(block: number): void {
    this.#at = startOfBlock(Math.max(0, Math.min(block, this.#blocks.length)));
    if (block > 0) Object.assign(this.#at, routeOf(this.#blocks).arrivals.get(block));
  }

  /** Winds to the pilot of one of the tape's records. */
  seekRecord(index: number): void {
    const start: TapePoint = this.#records[index]?.start ?? { block: this.#blocks.length, elapsed: 0 };
    this.seek(start.block);
    this.#playTo(start);
  }

  /**
   * The index of the record that a loader would hear next if it began to listen here; "end" if the tape has nothing
   * more; undefined if what comes next is some other signal, or the middle of a record.
   */
  peekRecord(): number | "end" | undefined {
    const here: TapePosition = this.position;
    const found: number | "end" | undefined = this.#playToRecord();
    this.#at = here;
    return found;
  }

  /** Moves to just after the last bit of the record that `peekRecord` names. */
  skipRecord(): void {
    const index: number | "end" | undefined = this.peekRecord();
    if (typeof index !== "number") return;
    this.#playToRecord();
    const record: TapeRecord = this.#records[index]!;
    const block: Block = this.#blocks[record.block]!;
    if (record.end) this.#playTo(record.end);
    else if (block.kind === "data") {
      const at: TapePosition = this.#at;
      // Bits are two pulses each, so only the rest of the pilot and the sync decide the level at the end.
      const lead: number = leadTStates(block.timing);
      const pulsesLeft: number = block.timing.pilotCount - at.index + block.timing.sync.length + 2 * bitCount(block);
      if (pulsesLeft & 1) at.nextLevel = opposite(at.nextLevel);
      at.level = opposite(at.nextLevel);
      at.elapsed = lead + bodyTStates(block);
      enterStage(at, STAGE_CLOSING);
    }
  }

  #playTo(point: TapePoint): void {
    const at: TapePosition = this.#at;
    while (at.block < point.block || (at.block === point.block && at.elapsed < point.elapsed)) {
      const length: number = this.next();
      if (length === TAPE_END || length === TAPE_SELECT) return;
    }
  }

  #playToRecord(): number | "end" | undefined {
    for (let pulses = 0; pulses < UNHEARD_PULSES; pulses++) {
      const length: number = this.next();
      if (length === TAPE_END) return "end";
      if (length === TAPE_SELECT) return undefined;
      const index: number = this.#firstRecordWithPilotAhead();
      const record: TapeRecord | undefined = this.#records[index];
      if (record && isBefore(record.start, this.#at)) return index;
    }
    return undefined;
  }

  #firstRecordWithPilotAhead(): number {
    const pilotEnd = (record: number): TapePoint => this.#records[record]!.pilotEnd;
    this.#byPlace ??= [...this.#records.keys()].sort((a, b) => compare(pilotEnd(a), pilotEnd(b)));
    let low: number = 0;
    for (let high = this.#records.length; low < high; ) {
      const middle: number = (low + high) >>> 1;
      if (isBefore(pilotEnd(this.#byPlace[middle]!), this.#at)) low = middle + 1;
      else high = middle;
    }
    return this.#byPlace[low] ?? this.#records.length;
  }

  #step(block: Block, at: TapePosition): number {
    const length: number | undefined = soundPulse(block, at);
    if (length !== undefined) return length;
    switch (block.kind) {
      case "stop":
        if (block.only48K && this.#options.is48K === false) break;
        if (at.open) return closingEdge(at);
        enterBlock(at, at.block + 1);
        return TAPE_STOP;
      case "select":
        if (this.#options.stopAtSelect && block.choices.length > 0) return at.open ? closingEdge(at) : TAPE_SELECT;
        break;
    }
    enterBlock(at, steer(block, at, this.#blocks));
    return 0;
  }
}

function compare(a: TapePoint, b: TapePoint): number {
  return a.block - b.block || a.elapsed - b.elapsed;
}

function isBefore(a: TapePoint, b: TapePoint): boolean {
  return compare(a, b) < 0;
}
