/** A third of a second at 48 kHz. */
const CAPACITY = 16_384;

// In seconds.
/** Frames come from a timer, which a busy page makes late. Waiting this long before starting allows for it. */
const START_DELAY = 0.022;
/** What should be left in the queue at its emptiest. It rises when the queue runs dry, and sinks back slowly. */
const LEAST_RESERVE = 0.005;
const MOST_RESERVE = 0.016;
const RESERVE_RISE = 0.004;
const RESERVE_FALL = 0.0001;
/** With this much more than the reserve at its emptiest, playing faster would take too long: we skip ahead. */
const MOST_SURPLUS = 0.025;
/** Frames that have been punctual for a while may all at once come late, so some must wait this long. */
const LEAST_WAIT = 0.022;
const STEERING_INTERVAL = 0.25;
const FADE = 0.003;

/** Half a percent is a twelfth of a semitone. */
const MOST_BEND = 0.005;
/** The bend for each second that the queue is off its mark. */
const STEERING_GAIN = 0.8;
/** How much of each bend is put down to the clocks' difference, and so kept. */
const LEARNING = 0.04;
/** Interpolation looks this far ahead. */
const LOOK_AHEAD = 3;

/**
 * The queue between the emulator and the sound card, whose clocks never quite agree. It plays slightly faster or slower
 * to stay short without running dry, and smooths over every start, stop and skip so that none is a click.
 */
export class Playout {
  /** How often the queue has run dry. */
  underruns: number = 0;
  private readonly ring: Float32Array = new Float32Array(CAPACITY);
  private written: number = 0;
  private position: number = 0;
  private step: number = 1;
  private playing: boolean = false;
  private waited: number = 0;
  private reserve: number = LEAST_RESERVE;
  private emptiest: number = Infinity;
  private longestWait: number = 0;
  private drift: number = 0;
  private sinceSteering: number = 0;
  /** After a break, the last output dies away while the new sound fades in: this is its share, from 1 to 0. */
  private blend: number = 0;
  private held: number = 0;
  private last: number = 0;

  constructor(private readonly sampleRate: number) {}

  /** Seconds of sound that are waiting. */
  get queued(): number {
    return (this.written - this.position) / this.sampleRate;
  }

  push(samples: Float32Array): void {
    this.longestWait = Math.max(this.longestWait, this.queued);
    for (const sample of samples) this.ring[this.written++ % CAPACITY] = sample;
    if (this.written - this.position > CAPACITY - LOOK_AHEAD) this.skipTo(START_DELAY);
  }

  pull(output: Float32Array): void {
    const seconds = output.length / this.sampleRate;
    if (this.playing) this.steer(seconds);
    else this.wait(seconds);
    const fadeStep = 1 / (FADE * this.sampleRate);
    for (let i = 0; i < output.length; i++) {
      if (this.playing && this.position + LOOK_AHEAD > this.written) this.runDry();
      const fresh = this.playing ? this.next() : 0;
      this.last = fresh + (this.held - fresh) * this.blend;
      this.blend = Math.max(0, this.blend - fadeStep);
      output[i] = this.last;
    }
  }

  /** A cubic through the four samples around the position. */
  private next(): number {
    const { ring } = this;
    const index = Math.floor(this.position);
    const t = this.position - index;
    const a = ring[(index + CAPACITY - 1) % CAPACITY]!;
    const b = ring[index % CAPACITY]!;
    const c = ring[(index + 1) % CAPACITY]!;
    const d = ring[(index + 2) % CAPACITY]!;
    this.position += this.step;
    return b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
  }

  private wait(seconds: number): void {
    if (this.written - this.position <= LOOK_AHEAD) return;
    this.waited += seconds;
    // After a stall, frames come in a rush and there is no need to wait for more.
    if (this.waited < START_DELAY && this.queued < 2 * START_DELAY) return;
    this.playing = true;
    this.skipTo(Math.min(this.queued, 2 * START_DELAY));
  }

  private steer(seconds: number): void {
    this.emptiest = Math.min(this.emptiest, this.queued - seconds);
    this.sinceSteering += seconds;
    if (this.sinceSteering < STEERING_INTERVAL) return;
    const surplus = Math.min(this.emptiest - this.reserve, this.longestWait - LEAST_WAIT);
    if (surplus > MOST_SURPLUS) {
      this.skipTo(this.queued - surplus);
      return;
    }
    const bend = Math.max(-MOST_BEND, Math.min(MOST_BEND, this.drift + STEERING_GAIN * surplus));
    this.step = 1 + bend;
    this.drift += (bend - this.drift) * LEARNING;
    this.reserve = Math.max(LEAST_RESERVE, this.reserve - RESERVE_FALL);
    this.watchAfresh();
  }

  private runDry(): void {
    this.underruns++;
    this.playing = false;
    this.waited = 0;
    this.reserve = Math.min(MOST_RESERVE, this.reserve + RESERVE_RISE);
    this.skipTo(0);
  }

  private skipTo(queued: number): void {
    this.position = this.written - Math.round(queued * this.sampleRate);
    this.held = this.last;
    this.blend = 1;
    this.watchAfresh();
  }

  private watchAfresh(): void {
    this.emptiest = Infinity;
    this.longestWait = 0;
    this.sinceSteering = 0;
  }
}
