import { PHASE_BITS, PHASES, stepKernel, TAPS } from "./step-kernel.ts";

/** Like the capacitor before a real speaker, this lets a level that is merely held die away. */
const BASS_CUTOFF_HZ = 16;
/** Less than half of a 16-bit step. */
const INAUDIBLE = 1e-5;
/** The last instruction of a frame may end past the frame's length. */
const OVERRUN_TSTATES = 256;

/**
 * Turns timed changes of level into band-limited samples, a frame at a time. It holds the differences between samples,
 * so the cost is for each change, and a frame without one costs nothing once the last has died away.
 */
export class StepBuffer {
  private readonly kernel: Float64Array = stepKernel();
  private readonly differences: Float64Array;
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
  private framesWithSteps: number = 0;

  constructor(
    private readonly clockHz: number,
    private readonly frameLength: number,
    private readonly sampleRate: number,
  ) {
    const perFrame = Math.floor((frameLength * sampleRate) / clockHz);
    this.samples = new Float32Array(perFrame + 1);
    this.views = [this.samples.subarray(0, perFrame), this.samples];
    this.differences = new Float64Array(perFrame + 2 + TAPS + Math.ceil((OVERRUN_TSTATES * sampleRate) / clockHz));
    this.phasesPerTState = (PHASES * sampleRate) / clockHz;
    this.leak = 1 - (2 * Math.PI * BASS_CUTOFF_HZ) / sampleRate;
  }

  add(tstate: number, change: number): void {
    const { differences, kernel } = this;
    const position = (this.firstPhase + tstate * this.phasesPerTState) | 0;
    const first = position >> PHASE_BITS;
    const row = (position & (PHASES - 1)) * TAPS;
    for (let tap = 0; tap < TAPS; tap += 4) {
      const to = first + tap;
      const from = row + tap;
      differences[to]! += change * kernel[from]!;
      differences[to + 1]! += change * kernel[from + 1]!;
      differences[to + 2]! += change * kernel[from + 2]!;
      differences[to + 3]! += change * kernel[from + 3]!;
    }
    // A step near the end spills into the next frame.
    this.framesWithSteps = 2;
  }

  /** The frame's samples, in a buffer that the next call overwrites. */
  endFrame(): Float32Array {
    const elapsed = this.remainder + this.frameLength * this.sampleRate;
    const count = Math.floor(elapsed / this.clockHz);
    this.remainder = elapsed % this.clockHz;
    this.firstPhase = (PHASES * this.remainder) / this.clockHz;

    if (this.framesWithSteps > 0 || Math.abs(this.output) > INAUDIBLE) {
      this.integrate(count);
      this.framesWithSteps = Math.max(0, this.framesWithSteps - 1);
      this.silent = false;
    } else if (!this.silent) {
      this.samples.fill(0);
      this.output = 0;
      this.silent = true;
    }
    return this.views[count === this.samples.length ? 1 : 0];
  }

  private integrate(count: number): void {
    const { differences, samples, leak } = this;
    let output = this.output;
    for (let i = 0; i < count; i++) {
      output = output * leak + differences[i]!;
      samples[i] = output;
    }
    this.output = output;
    differences.copyWithin(0, count).fill(0, differences.length - count);
  }
}
