import { BitWriter } from "./bits.ts";
import { type Doubt, isRomBlock, near, noteDoubt, type Reading, ROM } from "./passage.ts";
import type { SampleWindow } from "./sample-window.ts";
import { stepAt, timingError } from "./steps.ts";

/** What the pilot tone told us. `start` is a time; `sync` is an index in the window, and `pulse` is in samples. */
export interface Lock {
  readonly start: number;
  readonly sync: number;
  readonly pulse: number;
  /** 1 if each bit begins by rising, and -1 if by falling. */
  readonly sign: number;
  readonly height: number;
}

const PHASE_GAIN = 0.12;
const RATE_GAIN = 0.002;
const HEIGHT_GAIN = 1 / 48;
/** The signal has ended when its steps have fallen short of half their height by this many heights in all. */
const SILENCE = 5;
const LONGEST_BLOCK_BITS = 8 * 65_540;
/** As a part of the steps' height. The signal's own unevenness is never quite nothing. */
const LEAST_NOISE = 0.25;
const CLICK_RISK = 0.08;
const LEAST_RISK = 0.004;

/**
 * Reads bits by a clock. A 0 lasts one tick and a 1 two, and there is an edge at every tick: one way where a bit
 * begins, and the other way in the middle of a 1.
 */
export class ClockedBits {
  ended: boolean = false;
  private readonly bits: BitWriter = new BitWriter();
  private readonly doubts: Doubt[] = [];
  private readonly pilotEnd: number;
  private readonly firstWidth: number;
  /** The length of one pulse of a 0, in samples. */
  private width: number;
  private height: number;
  /** The variance of the steps' heights, which is the noise. */
  private spread: number;
  private weakness: number = 0;
  private risk: number = 0;
  /** As things stood after the last bit that was surely signal. */
  private readonly sure: { count: number; end: number; risk: number } = { count: 0, end: 0, risk: 0 };

  constructor(
    private readonly window: SampleWindow,
    private readonly lock: Lock,
  ) {
    this.pilotEnd = window.timeOf(lock.sync);
    this.width = this.firstWidth = (lock.pulse * ROM.zero) / ROM.pilot;
    this.height = lock.height;
    this.spread = (0.2 * lock.height) ** 2;
  }

  /** Reads the bit that begins at this index, and gives the index of the next. */
  read(at: number): number {
    const { sums } = this.window;
    const { sign } = this.lock;
    const { width, height } = this;
    const tick = 2 * width;
    const first = sign * stepAt(sums, at + tick, width);
    const second = sign * stepAt(sums, at + 2 * tick, width);
    // Two ticks in a row cannot both be the middle of a 1, so if both seem to be, the plainer one is.
    const rival = Math.min(0, second);
    const bit = first < rival ? 1 : 0;
    this.doubt(at, bit, first, second);
    this.bits.push(bit);

    let next = at + tick;
    next += this.adjust(next, bit ? -sign : sign);
    if (bit) next += tick + this.adjust(next + tick, sign);

    const step = bit ? (second - first) / 2 : first;
    this.weakness = Math.max(0, this.weakness + (0.5 - step / height) * (1 + bit));
    if (this.weakness === 0) {
      this.height += (step - height) * HEIGHT_GAIN;
      this.sure.count = this.bits.count;
      this.sure.end = this.window.timeOf(next);
      this.sure.risk = this.risk;
    }
    if (this.weakness < 1) this.spread += ((Math.abs(first) - height) ** 2 - this.spread) * HEIGHT_GAIN;
    this.ended = this.weakness > SILENCE || this.bits.count > LONGEST_BLOCK_BITS || !near(width, this.firstWidth, 0.2);
    return next;
  }

  reading(): Reading | undefined {
    const { lock, pilotEnd, sure } = this;
    const pilot = lock.pulse * this.window.tstatesPerSample;
    const scale = pilot / ROM.pilot;
    const sync = ROM.sync.map((length) => length * scale);
    const pilotCount = Math.round((pilotEnd - lock.start) / pilot);
    const timing = { pilot, pilotCount, sync, zero: ROM.zero * scale, one: ROM.one * scale };
    // Where noise takes over is only known to within a bit or two, so the end is rounded to a whole byte.
    const count = Math.min(this.bits.count, sure.count + 4);
    const runs = [{ start: pilotEnd + sync[0]! + sync[1]!, end: sure.end, ...this.bits.take(count) }];
    if (sure.count < 16 || !isRomBlock({ timing, runs })) return undefined;
    const doubts = this.doubts.filter((doubt) => doubt.bit < sure.count);
    const { end, risk } = sure;
    return { kind: "reading", start: lock.start, pilotEnd, end, level: 0, timing, runs, doubts, risk, clocked: true };
  }

  /** Nudges the clock towards the edge near this index, and says by how much. */
  private adjust(at: number, sign: number): number {
    const error = timingError(this.window.sums, at, this.width, sign * this.height);
    this.width += RATE_GAIN * error;
    return PHASE_GAIN * error;
  }

  /** Notes what the bits would be had one tick gone the other way, and the odds of that in Gaussian noise. */
  private doubt(at: number, bit: number, first: number, second: number): void {
    const { height } = this;
    const variance = Math.max(this.spread, (LEAST_NOISE * height) ** 2);
    const logOdds = (2 * height * Math.abs(first - Math.min(0, second))) / variance;
    // A click is no Gaussian noise. It shows as a step of quite the wrong height, whose direction then says little.
    const isClick = (Math.abs(first) - height) ** 2 > Math.max(16 * this.spread, (0.4 * height) ** 2);
    if (logOdds > 8 && !isClick) return;
    const risk = Math.max(isClick ? CLICK_RISK : 0, 1 / (1 + Math.exp(logOdds)));
    this.risk += risk;
    if (risk < LEAST_RISK) return;
    const [remove, insert] = second < 0 ? [2, [bit ^ 1, bit]] : bit ? [1, [0, 0]] : [2, [1]];
    noteDoubt(this.doubts, { time: this.window.timeOf(at), run: 0, bit: this.bits.count, remove, insert, risk });
  }
}
