/** Fires every `period` T-states. It can be left behind while nobody can hear it, and catch up in one move. */
export abstract class Generator {
  /** The T-state of this frame at which it next fires. */
  next: number = 0;
  period: number = 0;

  /** `unit` is the T-states in one count of the period register. */
  constructor(private readonly unit: number) {
    this.next = this.period = unit;
  }

  /** The chip counts up until it meets the period, so a shorter one may fire at once. A period of 0 acts as 1. */
  setPeriod(counts: number, now: number): void {
    const period = Math.max(1, counts) * this.unit;
    this.next = Math.max(now, this.next - this.period + period);
    this.period = period;
  }

  catchUp(now: number): void {
    if (this.next > now) return;
    const times = (((now - this.next) / this.period) | 0) + 1;
    this.next += times * this.period;
    this.fire(times);
  }

  protected abstract fire(times: number): void;
}

// The AY runs at half the CPU's clock. The data sheet's tone is clock / 16n, in two halves; its noise is clock / 16n;
// its envelope is clock / 256n, in sixteen steps.
const TONE_UNIT = 16;
const NOISE_UNIT = 32;
const ENVELOPE_UNIT = 32;

export class Tone extends Generator {
  high: number = 0;

  constructor() {
    super(TONE_UNIT);
  }

  /** Above 22 kHz only the average is heard. Programs that play samples rely on that. */
  get ultrasonic(): boolean {
    return this.period <= 5 * TONE_UNIT;
  }

  tick(): void {
    this.next += this.period;
    this.fire(1);
  }

  protected fire(times: number): void {
    this.high ^= times & 1;
  }
}

export class Noise extends Generator {
  /** Seventeen bits, fed back from bits 0 and 3. */
  private shifter: number = 1;

  constructor() {
    super(NOISE_UNIT);
  }

  get high(): number {
    return this.shifter & 1;
  }

  tick(): void {
    this.next += this.period;
    this.fire();
  }

  /** Shifts once however many were missed: no program or listener can tell where in its sequence the noise resumes. */
  protected fire(): void {
    this.shifter = (this.shifter >> 1) | (((this.shifter ^ (this.shifter >> 3)) & 1) << 16);
  }
}

const HOLD = 1;
const ALTERNATE = 2;
const ATTACK = 4;
const CONTINUE = 8;
const RAMP_STEPS = 16;

export class Envelope extends Generator {
  private shape: number = 0;
  private step: number = RAMP_STEPS;

  constructor() {
    super(ENVELOPE_UNIT);
  }

  restart(shape: number, now: number): void {
    this.shape = shape;
    this.step = 0;
    this.next = now + this.period;
  }

  get finished(): boolean {
    return this.step >= RAMP_STEPS && !this.repeats;
  }

  get volume(): number {
    const { shape, step } = this;
    const turned = step >= RAMP_STEPS && (shape & ALTERNATE) !== 0;
    const rising = ((shape & ATTACK) !== 0) !== turned;
    if (this.finished) return shape & CONTINUE && rising ? 15 : 0;
    return rising ? step % RAMP_STEPS : 15 - (step % RAMP_STEPS);
  }

  private get repeats(): boolean {
    return (this.shape & (CONTINUE | HOLD)) === CONTINUE;
  }

  protected fire(times: number): void {
    this.step = this.repeats ? (this.step + times) % (2 * RAMP_STEPS) : Math.min(RAMP_STEPS, this.step + times);
  }
}
