import { PROCESSOR_NAME } from "./messages.ts";
import workletUrl from "./worklet.ts?worker&url";

const SAMPLE_RATE = 48_000;
/** The least that the device allows. In Chromium on Linux, the next size saves a little work and is 30 ms later. */
const DEVICE_BUFFER_SECONDS = 0;
/** With nothing to play for this long, the sound card is let go, so that a paused page costs nothing. */
const IDLE_MS = 500;
/** The time constant of a change of volume, which would click if it were sudden. */
const RAMP_SECONDS = 0.01;

interface Graph {
  readonly context: AudioContext;
  readonly source: AudioWorkletNode;
  readonly gain: GainNode;
}

/** Plays the machine's sound. Samples go to the worklet by message, which needs no special headers from the host. */
export class SoundOutput {
  readonly sampleRate: number = SAMPLE_RATE;
  /** False where the browser has no AudioWorklet, as on a plain http address, or once starting it has failed. */
  private available: boolean = typeof AudioWorkletNode !== "undefined";
  private graph: Graph | undefined;
  private starting: Promise<void> | undefined;
  private loudness: number = 1;
  private silenced: boolean = false;
  private resuming: boolean = false;
  private lastPlayed: number = 0;
  private idleTimer: number | undefined;

  /** From 0 to 1. */
  get volume(): number {
    return this.loudness;
  }

  set volume(volume: number) {
    this.loudness = Math.max(0, Math.min(1, volume || 0));
    this.rampGain();
  }

  get muted(): boolean {
    return this.silenced;
  }

  set muted(muted: boolean) {
    this.silenced = muted;
    this.rampGain();
  }

  /** Browsers allow sound only after a click or a key, so call this on each. It never rejects. */
  start(): Promise<void> {
    // Besides "suspended", WebKit has "interrupted", as after a phone call.
    if (this.graph && this.graph.context.state !== "running" && !this.muted) this.resume(this.graph.context);
    this.starting ??= this.available ? this.connect() : Promise.resolve();
    return this.starting;
  }

  /** Queues a copy of one frame's samples. Before `start`, and while muted, they are dropped. */
  play(samples: Float32Array): void {
    if (!this.graph || this.muted) return;
    const { context, source } = this.graph;
    this.lastPlayed = performance.now();
    if (context.state === "running") {
      source.port.postMessage(samples);
    } else if (!this.resuming) {
      this.resume(context);
    }
  }

  async close(): Promise<void> {
    this.available = false;
    await this.starting;
    const context = this.graph?.context;
    this.graph = undefined;
    clearTimeout(this.idleTimer);
    await context?.close();
  }

  private get gain(): number {
    // The ear hears the square of a slider's position as even steps.
    return this.muted ? 0 : this.volume ** 2;
  }

  private async connect(): Promise<void> {
    let context: AudioContext | undefined;
    try {
      context = new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: DEVICE_BUFFER_SECONDS });
      await context.audioWorklet.addModule(workletUrl);
      const source = new AudioWorkletNode(context, PROCESSOR_NAME, { numberOfInputs: 0, outputChannelCount: [1] });
      const gain = new GainNode(context, { gain: this.gain });
      source.connect(gain).connect(context.destination);
      this.graph = { context, source, gain };
      // A request to resume that was made during an interruption may never be answered.
      context.onstatechange = (): void => {
        this.resuming = false;
      };
      this.resume(context);
    } catch {
      // The machine is still worth having without its sound.
      this.available = false;
      await context?.close();
    }
  }

  private resume(context: AudioContext): void {
    this.resuming = true;
    this.lastPlayed = performance.now();
    // This stays pending for as long as the browser is waiting for a gesture.
    context.resume().then(
      () => {
        this.resuming = false;
        this.suspendWhenIdle();
      },
      () => undefined,
    );
  }

  private suspendWhenIdle(): void {
    clearTimeout(this.idleTimer);
    this.idleTimer = window.setTimeout(() => {
      if (performance.now() - this.lastPlayed < IDLE_MS) this.suspendWhenIdle();
      else void this.graph?.context.suspend();
    }, IDLE_MS);
  }

  private rampGain(): void {
    this.graph?.gain.gain.setTargetAtTime(this.gain, this.graph.context.currentTime, RAMP_SECONDS);
  }
}
