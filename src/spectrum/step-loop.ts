import { badArgument } from "../arguments.ts";
import type { Machine } from "../machine/index.ts";
import { frameRate } from "../ula/index.ts";

export interface StepOptions {
  /** Emulated seconds that this step may take; by default the Spectrum's `timeout`. */
  timeout?: number;
  /** Ends the step, which then rejects with the signal's reason. */
  signal?: { readonly aborted: boolean; readonly reason?: unknown };
}

/** Something that the machine is run for. */
export interface Step<Result = void> {
  /** It is asked first, then after each frame and each `machine.pause()`. */
  isDone(): unknown;
  readonly seconds: number;
  readonly signal: StepOptions["signal"];
  /** The error for running out of time. */
  timedOut(): Error;
  /** A count that changes while the step is getting somewhere. Each change starts its time afresh. */
  progress?(): number;
  /** The T-state beyond which the next run must not go. */
  until?(): number | undefined;
  /** Gives what the step resolves to, once it is done. */
  result?(): Result;
  /** Called as the step ends, before the machine runs any further. */
  end?(isDone: boolean): void;
}

interface Waiting {
  readonly step: Step<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  framesLeft: number;
  progress: number | undefined;
  /** The machine has run since it was last asked. */
  isDue: boolean;
}

/** A long run lets its host's other work in after this many milliseconds. The clock has no effect on the machine. */
const SLICE_MS = 25;
const RUNS_PER_LOOK = 8;

/**
 * Runs a machine for all the steps that are waiting on it. When a step ends and others go on, the machine stands
 * still until the code that awaited it has had its turn. So the same steps always end at the same moments.
 */
export class StepLoop {
  readonly #machine: Machine;
  readonly #framesPerSecond: number;
  readonly #beforeRun: (isTimed: boolean) => Error | undefined;
  #waiting: Waiting[] = [];
  #isRunning: boolean = false;

  /** `beforeRun` gives an error if the machine is stuck, and that ends each step that has a time limit. */
  constructor(machine: Machine, beforeRun: (isTimed: boolean) => Error | undefined) {
    this.#machine = machine;
    this.#framesPerSecond = frameRate(machine.model);
    this.#beforeRun = beforeRun;
  }

  wait<Result = void>(step: Step<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const framesLeft = this.#framesFor(step);
      this.#waiting.push({ step, resolve, reject, framesLeft, progress: step.progress?.(), isDue: true });
      if (!this.#isRunning) void this.#run();
    });
  }

  #framesFor(step: Step<unknown>): number {
    return Math.ceil(step.seconds * this.#framesPerSecond);
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    // Steps that are started together, as by Promise.all, begin at the same moment.
    await undefined;
    let sliceEnd = 0;
    for (let runs = 0; this.#waiting.length > 0; ) {
      const count = this.#waiting.length;
      if (this.#endFinished()) {
        if (count > 1) await breathe();
        continue;
      }
      try {
        this.#runOnce();
      } catch (error) {
        this.#reject(() => true, error);
      }
      // The first of these comes at a fixed point, for steps that were started a few promises late.
      if (++runs % RUNS_PER_LOOK === 0 && Date.now() >= sliceEnd) {
        await breathe();
        sliceEnd = Date.now() + SLICE_MS;
      }
    }
    this.#isRunning = false;
  }

  #runOnce(): void {
    const isTimed = ({ step }: Waiting): boolean => step.seconds !== Infinity;
    const stuck = this.#beforeRun(this.#waiting.some(isTimed));
    if (stuck) {
      this.#reject(isTimed, stuck);
      return;
    }
    let until: number | undefined;
    for (const { step } of this.#waiting) until ??= step.until?.();
    const isFrame = this.#machine.run(until) === "frame";
    for (const waiting of this.#waiting) {
      waiting.isDue = true;
      if (isFrame) waiting.framesLeft--;
    }
  }

  /** Ends the steps that are done, aborted or out of time, and says whether there were any. */
  #endFinished(): boolean {
    let hasEnded = false;
    for (const waiting of this.#waiting) {
      try {
        if (!this.#isDone(waiting)) continue;
        const result = waiting.step.result?.();
        waiting.step.end?.(true);
        this.#remove(waiting).resolve(result);
      } catch (error) {
        this.#reject((other) => other === waiting, error);
      }
      hasEnded = true;
    }
    return hasEnded;
  }

  #isDone(waiting: Waiting): boolean {
    const { step } = waiting;
    if (step.signal?.aborted) throw step.signal.reason;
    if (!waiting.isDue) return false;
    waiting.isDue = false;
    const answer = step.isDone();
    if (typeof (answer as PromiseLike<unknown> | undefined)?.then === "function") {
      // Nobody else will hear of its failure, and Node would end the process for it.
      Promise.resolve(answer).catch(() => {});
      throw badArgument("The test of waitFor", "a plain function that gives true", answer);
    }
    if (answer) return true;
    const progress = step.progress?.();
    if (progress !== waiting.progress) Object.assign(waiting, { progress, framesLeft: this.#framesFor(step) });
    if (waiting.framesLeft <= 0) throw step.timedOut();
    return false;
  }

  #reject(isChosen: (waiting: Waiting) => boolean, error: unknown): void {
    for (const waiting of this.#waiting.filter(isChosen)) {
      waiting.step.end?.(false);
      this.#remove(waiting).reject(error);
    }
  }

  #remove(waiting: Waiting): Waiting {
    this.#waiting = this.#waiting.filter((other) => other !== waiting);
    return waiting;
  }
}

/** A turn of the event loop, without the delay that a timer has. */
function breathe(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => {
      port1.close();
      resolve();
    };
    port2.postMessage(undefined);
  });
}
