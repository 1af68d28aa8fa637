import { type Level, TAPE_CLOCK_HZ, type Timing } from "../../blocks.ts";
import { DATA_FLAG, HEADER_BLOCK_LENGTH, HEADER_FLAG, parseHeader, romTiming, xorOf } from "../../rom-format.ts";
import type { Bits } from "./bits.ts";

export const ROM: Timing = romTiming(DATA_FLAG);
export const SECOND: number = TAPE_CLOCK_HZ;
/** No loader uses a pulse of 4 ms: one as long as this is silence. */
export const GAP: number = 14_000;

/** In T-states from the start of the signal. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Bits that were read without a break. */
export interface Run extends Span, Bits {}

/** A place where the signal nearly said something else: `insert` instead of the `remove` bits from `bit` on. */
export interface Doubt {
  readonly time: number;
  readonly run: number;
  readonly bit: number;
  readonly remove: number;
  readonly insert: readonly number[];
  /** The chance that the other reading is the true one. */
  readonly risk: number;
}

/** One attempt at one block: pilot, sync and bits. */
export interface Reading extends Span {
  readonly kind: "reading";
  /** The level of its first pulse. */
  readonly level: Level;
  readonly pilotEnd: number;
  /** As measured. */
  readonly timing: Timing;
  /** More than one if the signal was lost on the way. */
  readonly runs: readonly Run[];
  /** The greatest few. */
  readonly doubts: readonly Doubt[];
  /** How many wrong bits to expect, from all the doubts. */
  readonly risk: number;
  /** Whether it was read by a clock, which cannot tell where bits end to within a few. */
  readonly clocked?: boolean;
}

/** Pulses in some other scheme. */
export interface Burst extends Span {
  readonly kind: "burst";
  readonly level: Level;
  readonly lengths: Uint32Array;
}

export type Passage = Reading | Burst;

const MAX_DOUBTS = 12;

/** Adds a doubt to a list that holds the greatest few, greatest first. */
export function noteDoubt(doubts: Doubt[], doubt: Doubt): void {
  const place = doubts.findIndex((other) => other.risk < doubt.risk);
  doubts.splice(place < 0 ? doubts.length : place, 0, doubt);
  if (doubts.length > MAX_DOUBTS) doubts.pop();
}

export function bitsRead({ runs }: Pick<Reading, "runs">): number {
  return runs.reduce((sum, run) => sum + run.count, 0);
}

export function near(value: number, target: number, tolerance: number): boolean {
  return Math.abs(value - target) <= tolerance * target;
}

/** 1 for the ROM's pilot tone, and more for a faster one. */
export function speedOf(pilot: number): number {
  return ROM.pilot / pilot;
}

/** Whether a cassette deck could be to blame for the difference from the ROM's pilot tone. */
export function isRomPilot(pilot: number): boolean {
  return speedOf(pilot) > 0.74 && speedOf(pilot) < 1.32;
}

/** Whether this is the ROM's signal, allowing for the deck's speed and for pulses rounded to whole samples. */
export function isRomShaped({ pilot, zero, one }: Timing): boolean {
  const speed = speedOf(pilot);
  return isRomPilot(pilot) && near(zero * speed, ROM.zero, 0.1) && near(one * speed, ROM.one, 0.08);
}

/** Whether SAVE wrote it, so that its length and checksum can be relied on. Other loaders keep their own rules. */
export function isRomBlock({ timing, runs }: Pick<Reading, "timing" | "runs">): boolean {
  const first = runs[0]!;
  return isRomShaped(timing) && (first.count < 8 || first.bytes[0] === HEADER_FLAG || first.bytes[0] === DATA_FLAG);
}

/** Noise after a block's last pulse can pass for up to this many more bytes. */
const STRAY_BYTES = 3;

/** The block in these bits, less any stray ones at the end, if its checksum is right. */
export function checkedBytes({ bytes, count }: Bits, announced?: number): Uint8Array | undefined {
  const whole = count >> 3;
  const expected = bytes[0] === HEADER_FLAG ? HEADER_BLOCK_LENGTH : (announced ?? whole);
  const lengths = whole >= expected && whole <= expected + STRAY_BYTES ? [expected, whole] : [whole];
  // A program's header begins with two zeros, so those alone are a stump and not a block.
  const isSound = (block: Uint8Array): boolean =>
    block.length > (bytes[0] === HEADER_FLAG ? 2 : 1) && xorOf(block) === 0;
  return lengths.map((length) => bytes.subarray(0, length)).find(isSound);
}

/** The bytes of a reading that has no break and the right checksum. */
export function soundBytes({ runs }: Pick<Reading, "runs">, announced?: number): Uint8Array | undefined {
  return runs.length === 1 ? checkedBytes(runs[0]!, announced) : undefined;
}

/** If these bytes are a header: the length of the block that should come next, with its flag and checksum. */
export function announcedBy(bytes: Uint8Array | undefined): number | undefined {
  const header = bytes && parseHeader(bytes);
  return header && header.length + 2;
}
