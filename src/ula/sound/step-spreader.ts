import { byLane, createMemory, load32, load128, ModuleBuilder, splat } from "../../wasm/index.ts";
import { PHASE_BITS, PHASES, stepKernel, TAPS } from "./step-kernel.ts";

const WORD = 4;
const LANES = 4;

/** A frame at 192 kHz, and what spills over its end. */
const MOST_SAMPLES = 4096;
/** A position and a change for each step. */
const BATCH_WORDS = 4096;

const KERNEL = 0;
const STEPS = KERNEL + PHASES * TAPS * WORD;
const DIFFERENCES = STEPS + BATCH_WORDS * WORD;

function buildModule(): WebAssembly.Module {
  const builder = new ModuleBuilder();
  builder.define("spread", { parameters: 1, returns: false }, (code) => {
    const step = code.local();
    code.loop((next) => {
      const position = code.hold(load32(STEPS, step));
      const change = code.hold(load32(STEPS + WORD, step));
      const first = code.hold(position.shiftRight(PHASE_BITS).times(WORD));
      const row = code.hold(position.and(PHASES - 1).times(TAPS * WORD));
      for (let offset = 0; offset < TAPS * WORD; offset += LANES * WORD) {
        const added = byLane("multiply32", splat(change), load128(KERNEL + offset, row));
        code.store128(DIFFERENCES + offset, first, byLane("add32", load128(DIFFERENCES + offset, first), added));
      }
      code.set(step, step.plus(2 * WORD));
      code.branchIf(step.isBelow(code.parameter(0)), next);
    });
  });
  return new WebAssembly.Module(builder.encode());
}

/** Spreads steps over the samples around them, four at a time. It keeps nothing, so every renderer can share one. */
export class StepSpreader {
  /** By how much each sample differs from the one before. */
  readonly differences: Int32Array;
  private readonly batch: Int32Array;
  private readonly spreadBatch: (bytes: number) => void;

  constructor() {
    const memory = createMemory(DIFFERENCES + MOST_SAMPLES * WORD);
    new Int32Array(memory.buffer, KERNEL).set(stepKernel());
    this.batch = new Int32Array(memory.buffer, STEPS, BATCH_WORDS);
    this.differences = new Int32Array(memory.buffer, DIFFERENCES, MOST_SAMPLES);
    const { exports } = new WebAssembly.Instance(buildModule(), { env: { memory } });
    this.spreadBatch = exports.spread as (bytes: number) => void;
  }

  /** Adds to `differences`. The first `words` of `steps` are pairs: a position in phases, and a change of level. */
  spread(steps: Int32Array, words: number): void {
    for (let from = 0; from < words; from += BATCH_WORDS) {
      const batch = steps.subarray(from, Math.min(words, from + BATCH_WORDS));
      this.batch.set(batch);
      this.spreadBatch(batch.byteLength);
    }
  }
}
