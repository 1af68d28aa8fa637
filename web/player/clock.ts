/** Flat out, the page gets its turn this often. */
const SLICE_MS = 10;
/** After a longer stall the lost time is let go, since a burst of catching up would spoil a game. */
const LONGEST_CATCH_UP_MS = 120;

export interface Clocked {
  /** Infinity means flat out. */
  framesPerSecond(): number;
  runFrame(): void;
  draw(): void;
}

/** Runs frames at the machine's own rate, whatever the display's, and costs nothing while it is stopped. */
export class Clock {
  readonly #clocked: Clocked;
  // A message is the one way to yield to the page that browsers do not delay.
  readonly #slices: MessageChannel = new MessageChannel();
  #request: number | undefined;
  #sliceQueued: boolean = false;
  #last: number = 0;
  #framesDue: number = 0;

  constructor(clocked: Clocked) {
    this.#clocked = clocked;
    this.#slices.port1.onmessage = (): void => this.#runSlice();
  }

  get running(): boolean {
    return this.#request !== undefined;
  }

  set running(running: boolean) {
    if (running === this.running) return;
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#request = running ? requestAnimationFrame(this.#tick) : undefined;
    this.#last = performance.now();
  }

  dispose(): void {
    this.running = false;
    this.#slices.port1.close();
  }

  readonly #tick = (now: number): void => {
    this.#request = requestAnimationFrame(this.#tick);
    const elapsed = Math.min(Math.max(now - this.#last, 0), LONGEST_CATCH_UP_MS);
    this.#last = now;
    const rate = this.#clocked.framesPerSecond();
    if (rate === Infinity) {
      this.#queueSlice();
    } else {
      this.#framesDue += (elapsed * rate) / 1000;
      if (this.#framesDue < 1) return;
      const due = Math.floor(this.#framesDue);
      this.#framesDue -= due;
      for (let frame = 0; frame < due && this.running; frame++) this.#clocked.runFrame();
    }
    this.#clocked.draw();
  };

  #queueSlice(): void {
    if (this.#sliceQueued) return;
    this.#sliceQueued = true;
    this.#slices.port2.postMessage(0);
  }

  #runSlice(): void {
    this.#sliceQueued = false;
    const end = performance.now() + SLICE_MS;
    while (this.running && this.#clocked.framesPerSecond() === Infinity) {
      this.#clocked.runFrame();
      if (performance.now() < end) continue;
      this.#queueSlice();
      return;
    }
  }
}
