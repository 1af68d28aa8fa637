import { PARTS, PHASES, TAPS } from "./step-kernel.ts";
import { StepSpreader } from "./step-spreader.ts";

/** The level that comes out as a sample of 1. Levels are whole numbers. */
export const FULL_SCALE = 2 ** 14;

/** Like the capacitor before a real speaker, this lets a level that is merely held die away. */
const BASS_CUTOFF_HZ = 16;
/** Less than half of a 16-bit step. */
const INAUDIBLE = 1e-5;
/** The last instruction of a frame may end past the frame's length. */
const OVERRUN_TSTATES = 256;

/** Made when the first sound is. */
let spreader: StepSpreader | undefined;

/**
 * Turns timed changes of level into band-limited samples, a frame at a time. It holds the differences between samples,
 * so the cost is for each change, and a frame without one costs nothing once the last has died away.
 */
export class StepBuffer {
  /** Pairs of a position, in phases from the frame's first sample, and a change of level. */
  private steps: Int32Array = new Int32Array(256);
  private words: number = 0;
  /** What the last frame's steps add to the first samples of this one. */
  private readonly spill: Int32Array;
  private readonly samples: Float32Array;
  /** A frame has either of two numbers of samples. */
  private readonly views: readonly [Float32Array, Float32Array];
  private readonly phasesPerTState: number;
  private readonly leak: number;
  /** The part of a sample by which this frame starts late, times the clock rate: a whole number, so nothing drifts. */
  private remainder: number = 0;
  private firstPhase: number = 0;
  private output: number = 0;
  private silent: boolean = true;
  private spilt: boolean = false;

  constructor(
    private readonly clockHz: number,
    private readonly frameLength: number,
    private readonly sampleRate: number,
  ) {
    const perFrame = Math.floor((frameLength * sampleRate) / clockHz);
    this.samples = new Float32Array(perFrame + 1);
    this.views = [this.samples.subarray(0, perFrame), this.samples];
    this.spill = new Int32Array(TAPS + 2 + Math.ceil((OVERRUN_TSTATES * sampleRate) / clockHz));
    this.phasesPerTState = (PHASES * sampleRate) / clockHz;
    this.leak = 1 - (2 * Math.PI * BASS_CUTOFF_HZ) / sampleRate;
  }

  add(tstate: number, change: number): void {
    if (this.words === this.steps.length) {
      const grown = new Int32Array(2 * this.words);
      grown.set(this.steps);
      this.steps = grown;
    }
    this.steps[this.words++] = this.firstPhase + tstate * this.phasesPerTState;
    this.steps[this.words++] = change;
  }

  /** The frame's samples, in a buffer that the next call overwrites. */
  endFrame(): Float32Array {
    const elapsed = this.remainder + this.frameLength * this.sampleRate;
    const count = Math.floor(elapsed / this.clockHz);
    this.remainder = elapsed % this.clockHz;
    this.firstPhase = (PHASES * this.remainder) / this.clockHz;

    if (this.words > 0 || this.spilt || Math.abs(this.output) > INAUDIBLE) {
      this.integrate(count);
      this.spilt = this.words > 0;
      this.words = 0;
      this.silent = false;
    } else if (!this.silent) {
      this.samples.fill(0);
      this.output = 0;
      this.silent = true;
    }
    return this.views[count === this.samples.length ? 1 : 0];
  }

  private integrate(count: number): void {
    const { samples, spill, leak } = this;
    spreader ??= new StepSpreader();
    const { differences } = spreader;
    differences.fill(0, 0, count + spill.length).set(spill);
    spreader.spread(this.steps, this.words);
    let output = this.output;
    for (let i = 0; i < count; i++) {
      output = output * leak + differences[i]! * (1 / (FULL_SCALE * PARTS));
      samples[i] = output;
    }
    this.output = output;
    spill.set(differences.subarray(count, count + spill.length));
  }
}
