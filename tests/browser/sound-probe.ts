import type { Page } from "@playwright/test";

/** Puts an analyser beside the speaker, and keeps hold of the worklet. Call it before the page is opened. */
export function listenIn(page: Page): Promise<unknown> {
  return page.addInitScript(`{
    const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (target) {
      if (this instanceof AudioWorkletNode) window.worklet = this;
      if (target instanceof AudioDestinationNode) {
        window.analyser = new AnalyserNode(this.context, { fftSize: 8192, smoothingTimeConstant: 0 });
        connect.call(this, analyser);
      }
      return connect.call(this, target);
    };
  }`);
}

export interface Sound {
  readonly state: string;
  readonly hz: number;
  readonly peak: number;
  /** The longest wait in our queue since the last call, and the browser's own delay after it, in seconds. */
  readonly wait: number;
  readonly deviceDelay: number;
  readonly underruns: number;
}

export function heard(page: Page): Promise<Sound> {
  return page.evaluate(`(async () => {
    if (!window.analyser) return { state: "none" };
    const { context, fftSize } = analyser;
    const spectrum = new Float32Array(fftSize / 2);
    const samples = new Float32Array(fftSize);
    analyser.getFloatFrequencyData(spectrum);
    analyser.getFloatTimeDomainData(samples);
    const { state } = context;
    const status = await new Promise((resolve) => {
      worklet.port.onmessage = ({ data }) => resolve(data);
      worklet.port.postMessage("status");
    });
    const hz = (spectrum.indexOf(Math.max(...spectrum)) * context.sampleRate) / fftSize;
    return { state, hz, peak: Math.max(...samples), deviceDelay: context.baseLatency + context.outputLatency, ...status };
  })()`);
}
