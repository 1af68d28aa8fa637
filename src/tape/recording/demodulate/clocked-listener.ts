import { ClockedBits } from "./clocked-bits.ts";
import { isRomPilot, near, type Passage, ROM } from "./passage.ts";
import type { Listener, SampleWindow } from "./sample-window.ts";
import { stepAt, timingError } from "./steps.ts";

/** This many cycles of one length make a pilot tone. */
const CYCLES_TO_LOCK = 24;
const FEWEST_PILOT_PULSES = 200;
// The pilot tone is long and even, so the clock that follows it can be slow and steady.
const PHASE_GAIN = 0.11;
const RATE_GAIN = 0.0025;
const HEIGHT_GAIN = 1 / 64;
/** The flag byte and more: enough that chance does not imitate it. */
const TRIAL_CELLS = 14;

/** A pilot tone that the clock has locked on to. Positions and lengths are in samples. */
interface Pilot {
  readonly start: number;
  pulse: number;
  /** 1 if the edge that we have reached rises, and -1 if it falls. */
  sign: number;
  height: number;
  /** Grows while edges are missing. */
  weakness: number;
  count: number;
}

/**
 * Reads the ROM's signal without finding its edges, which noise can hide or fake. It locks a clock on to the pilot
 * tone, and then asks only which way the signal steps at the moments when it must.
 */
export class ClockedListener implements Listener {
  /** In samples from the start of the recording. */
  private position: number;
  private pilot: Pilot | undefined;
  private bits: ClockedBits | undefined;
  private previous: number = 0;
  private lastCrossing: number = 0;
  private firstCrossing: number = 0;
  private cycles: number = 0;

  constructor(
    private readonly window: SampleWindow,
    private readonly emit: (passage: Passage) => void,
  ) {
    this.position = window.origin + window.from;
  }

  listen(): void {
    const { window } = this;
    for (let at = this.position - window.origin; ; ) {
      this.position = window.origin + at;
      if (at >= window.to) return;
      if (this.bits) {
        at = this.bits.read(at);
        if (this.bits.ended) this.finish();
      } else {
        at = this.pilot ? this.follow(this.pilot, at) : this.search(at);
      }
    }
  }

  finish(): void {
    const reading = this.bits?.reading();
    if (reading) this.emit(reading);
    this.bits = undefined;
  }

  /** Times the cycles that come through a filter tuned to the pilot tone. */
  private search(at: number): number {
    const { window } = this;
    const width = ROM.pilot / window.tstatesPerSample;
    const stride = width / 3;
    const value = stepAt(window.sums, at, width);
    const { previous } = this;
    this.previous = value;
    if (previous > 0 || value <= 0) return at + stride;

    const crossing = window.origin + at - (stride * value) / (value - previous);
    const cycle = crossing - this.lastCrossing;
    if (this.cycles > 0 && near(cycle, (this.lastCrossing - this.firstCrossing) / this.cycles, 0.2)) {
      this.cycles++;
    } else {
      this.firstCrossing = this.lastCrossing;
      this.cycles = 1;
    }
    this.lastCrossing = crossing;
    const pulse = (crossing - this.firstCrossing) / (2 * this.cycles);
    if (this.cycles < CYCLES_TO_LOCK || !isRomPilot(pulse * window.tstatesPerSample)) return at + stride;

    this.pilot = { start: this.firstCrossing, pulse, sign: 1, height: 0, weakness: 0, count: 0 };
    this.cycles = 0;
    // The filter's output rises through zero half a pulse before the signal itself rises.
    return crossing - window.origin + pulse / 2;
  }

  private follow(pilot: Pilot, at: number): number {
    const { window } = this;
    const { pulse, sign, height } = pilot;
    const width = (pulse * ROM.zero) / ROM.pilot;
    if (pilot.count >= FEWEST_PILOT_PULSES && this.beginsData(pilot, at)) {
      const start = pilot.start * window.tstatesPerSample;
      this.bits = new ClockedBits(window, { start, sync: at, pulse, sign, height });
      this.pilot = undefined;
      return at + syncLength(pulse);
    }
    const step = sign * stepAt(window.sums, at, width);
    pilot.height += (step - height) * Math.max(HEIGHT_GAIN, 1 / ++pilot.count);
    pilot.weakness = pilot.height > 0 ? Math.max(0, pilot.weakness + 0.5 - step / pilot.height) : pilot.weakness + 1;
    const error = timingError(window.sums, at, width, sign * pilot.height);
    pilot.pulse += RATE_GAIN * error;
    pilot.sign = -sign;
    if (pilot.weakness > 8 || !isRomPilot(pilot.pulse * window.tstatesPerSample)) this.pilot = undefined;
    return at + pulse + PHASE_GAIN * error;
  }

  /** Whether the sync pulses begin at this edge, and not a pulse or two later. */
  private beginsData({ pulse, sign, height }: Pilot, at: number): boolean {
    const score = this.syncScore(at, pulse, sign, height);
    if (score < 0.62) return false;
    return [1, 2, 3].every((n) => score >= this.syncScore(at + n * pulse, pulse, n & 1 ? -sign : sign, height));
  }

  /** Near 1 if the two sync edges are there, and after them a step at each tick of the bits' clock. */
  private syncScore(at: number, pulse: number, sign: number, height: number): number {
    const { sums } = this.window;
    const width = (pulse * ROM.zero) / ROM.pilot;
    const data = at + syncLength(pulse);
    const sync = sign * (stepAt(sums, data, width) - stepAt(sums, at + (pulse * ROM.sync[0]!) / ROM.pilot, width));
    if (!(sync > 0.5 * height)) return 0;
    let total = sync;
    for (let cell = 1; cell <= TRIAL_CELLS; cell++) total += Math.abs(stepAt(sums, data + 2 * cell * width, width));
    return total / ((TRIAL_CELLS + 2) * height);
  }
}

function syncLength(pulse: number): number {
  return (pulse * (ROM.sync[0]! + ROM.sync[1]!)) / ROM.pilot;
}
