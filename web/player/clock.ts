/** Flat out, the page gets its turn this often. */
const SLICE_MS = 10;
/** No display needs a new picture sooner, so at high speeds several frames run between two. */
const SHORTEST_TICK_MS = 15;
/** After a longer stall the lost time is let go, since a burst of catching up would spoil a game. */
const LONGEST_CATCH_UP_MS = 120;

export interface Clocked {
  /** Infinity means flat out. */
  framesPerSecond(): number;
  runFrame(): void;
  draw(): void;
}

/**
 * Runs frames at the machine's own rate, and costs nothing while it is stopped. It uses a timer rather than animation
 * frames, which would keep the browser composing the page at the display's rate even while the picture is still.
 */
export class Clock {
  readonly #clocked: Clocked;
  // A message is the one way to yield to the page that browsers do not delay.
  readonly #slices: MessageChannel = new MessageChannel();
  #running: boolean = false;
  #queued: boolean = false;
  /** The time at which the next frame is due. */
  #due: number = 0;
  #drawn: number = 0;

  constructor(clocked: Clocked) {
    this.#clocked = clocked;
    this.#slices.port1.onmessage = this.#tick;
  }

  set running(running: boolean) {
    if (running && !this.#running) this.#due = performance.now();
    this.#running = running;
    this.#queue();
  }

  dispose(): void {
    this.#running = false;
    this.#slices.port1.close();
  }

  readonly #tick = (): void => {
    this.#queued = false;
    const start = performance.now();
    this.#due = Math.max(this.#due, start - LONGEST_CATCH_UP_MS);
    let now = start;
    let flatOut = false;
    // A timer may fire a fraction of a millisecond early.
    while (this.#running && this.#due < now + 1 && now - start < SLICE_MS) {
      const rate = this.#clocked.framesPerSecond();
      this.#clocked.runFrame();
      now = performance.now();
      flatOut = rate === Infinity;
      this.#due = flatOut ? now : this.#due + 1000 / rate;
    }
    const draws = this.#running && (!flatOut || now - this.#drawn >= SHORTEST_TICK_MS);
    if (draws) this.#drawn = start;
    this.#queue();
    if (draws) this.#clocked.draw();
  };

  #queue(): void {
    if (!this.#running || this.#queued) return;
    this.#queued = true;
    const now = performance.now();
    if (this.#due <= now) this.#slices.port2.postMessage(0);
    else setTimeout(this.#tick, Math.ceil(Math.max(this.#due, this.#drawn + SHORTEST_TICK_MS) - now));
  }
}
