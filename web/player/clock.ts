import { Idleness, LONGEST_REST_MS } from "./idleness.ts";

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
  /** Says whether the picture has changed. */
  draw(): boolean;
}

/**
 * Runs frames at the machine's own rate, and costs nothing while it is stopped. It uses a timer rather than animation
 * frames, which would keep the browser composing the page at the display's rate even while the picture is still.
 *
 * Waking costs far more than a frame does, so while the machine is idle the clock rests, and then runs several.
 */
export class Clock {
  readonly #clocked: Clocked;
  // A message is the one way to yield to the page that browsers do not delay.
  readonly #slices: MessageChannel = new MessageChannel();
  readonly #idleness: Idleness = new Idleness();
  #running: boolean = false;
  #queued: boolean = false;
  /** The time at which the next frame is due. */
  #due: number = 0;
  #drawn: number = 0;
  /** The timer, if it was set for later than the next frame. */
  #rest: ReturnType<typeof setTimeout> | undefined;
  /** Time that was left to run when a rest was cut short. The next rest makes it up, where nobody can see that. */
  #owed: number = 0;

  constructor(clocked: Clocked) {
    this.#clocked = clocked;
    this.#slices.port1.onmessage = this.#tick;
  }

  set running(running: boolean) {
    if (running && !this.#running) this.#due = performance.now();
    this.#running = running;
    this.noteInput();
  }

  /** The machine may be about to answer. */
  noteInput(): void {
    const now = performance.now();
    this.#idleness.input(now);
    if (this.#rest !== undefined) {
      clearTimeout(this.#rest);
      this.#rest = undefined;
      this.#queued = false;
      this.#putOffUntil(now);
    }
    this.#queue();
  }

  /** The frame that is being run can be heard. */
  noteSound(): void {
    this.#idleness.sound(performance.now());
  }

  dispose(): void {
    this.#running = false;
    this.#slices.port1.close();
  }

  readonly #tick = (): void => {
    const hasRested = this.#rest !== undefined;
    this.#rest = undefined;
    try {
      if (hasRested) this.#runWhileIdle();
      else this.#runDue();
    } finally {
      this.#queued = false;
      this.#queue();
    }
  };

  #runDue(): void {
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
    if (this.#running && (!flatOut || now - this.#drawn >= SHORTEST_TICK_MS)) this.#draw(start);
  }

  /** Each frame is looked at, so that whatever begins during a rest is seen from its start and at its own pace. */
  #runWhileIdle(): void {
    const now = performance.now();
    this.#due = Math.max(this.#due, now - LONGEST_REST_MS - LONGEST_CATCH_UP_MS) - this.#owed;
    this.#owed = 0;
    while (this.#running && this.#due < now + 1) {
      const rate = this.#clocked.framesPerSecond();
      this.#clocked.runFrame();
      this.#due += 1000 / rate;
      this.#draw(now);
      if (rate === Infinity || this.#idleness.rest(now) === 0) this.#putOffUntil(now + 1 + 1000 / rate);
    }
  }

  #putOffUntil(time: number): void {
    this.#owed = Math.min(this.#owed + Math.max(0, time - this.#due), 2 * LONGEST_REST_MS);
    this.#due = Math.max(this.#due, time);
  }

  #draw(now: number): void {
    this.#drawn = now;
    if (this.#clocked.draw()) this.#idleness.change(now);
  }

  #queue(): void {
    if (!this.#running || this.#queued) return;
    this.#queued = true;
    const now = performance.now();
    if (this.#due <= now) {
      this.#slices.port2.postMessage(0);
      return;
    }
    const wait = Math.ceil(Math.max(this.#due, this.#drawn + SHORTEST_TICK_MS) - now);
    const rest = this.#idleness.rest(now);
    const timer = setTimeout(this.#tick, Math.max(wait, rest));
    if (rest > wait) this.#rest = timer;
  }
}
