import { type PlayoutStatus, PROCESSOR_NAME } from "./messages.ts";
import { Playout } from "./playout.ts";

// TypeScript has no library for an AudioWorklet's globals.
declare const sampleRate: number;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}
declare function registerProcessor(name: string, processor: new () => AudioWorkletProcessor): void;

class SoundProcessor extends AudioWorkletProcessor {
  private readonly playout: Playout = new Playout(sampleRate);
  private wait: number = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<Float32Array | "status">): void => {
      if (data === "status") this.report();
      else this.receive(data);
    };
  }

  process(_inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    this.playout.pull(outputs[0]![0]!);
    return true;
  }

  private receive(samples: Float32Array): void {
    this.wait = Math.max(this.wait, this.playout.queued);
    this.playout.push(samples);
  }

  private report(): void {
    this.port.postMessage({ wait: this.wait, underruns: this.playout.underruns } satisfies PlayoutStatus);
    this.wait = 0;
  }
}

registerProcessor(PROCESSOR_NAME, SoundProcessor);
