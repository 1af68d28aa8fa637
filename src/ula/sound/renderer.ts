import { JszxError } from "../../errors.ts";
import type { FrameEvents } from "../frame-events.ts";
import { frameTStates, type Model } from "../models.ts";
import type { BoardState } from "../state.ts";
import { Ay } from "./ay.ts";
import { FULL_SCALE, StepBuffer } from "./step-buffer.ts";

const MIN_SAMPLE_RATE = 8000;
const MAX_SAMPLE_RATE = 192_000;

// With the AY's three channels, everything at once stays under full scale.
const SPEAKER = Math.round(0.35 * FULL_SCALE);
/** MIC shares the speaker's pin and moves it a little, which is why SAVE is faintly heard. */
const MIC = Math.round(0.04 * FULL_SCALE);
const TAPE = Math.round(0.1 * FULL_SCALE);
/** By bits 4 and 3 of port FE. */
const BEEPER_LEVELS = Int32Array.of(0, MIC, SPEAKER, SPEAKER + MIC);

/** Makes the sound of the beeper, the tape and the AY from the writes that a frame logged. */
export class SoundRenderer {
  private readonly frameLength: number;
  private readonly steps: StepBuffer;
  private readonly ay: Ay | undefined;
  private beeperBits: number = 0;
  private tapeLevel: number = 0;

  constructor(model: Model, sampleRate: number) {
    if (!Number.isInteger(sampleRate) || sampleRate < MIN_SAMPLE_RATE || sampleRate > MAX_SAMPLE_RATE) {
      throw new JszxError(`A sample rate must be a whole number from 8,000 to 192,000, not ${sampleRate}.`);
    }
    this.frameLength = frameTStates(model);
    this.steps = new StepBuffer(model.clockHz, this.frameLength, sampleRate);
    this.ay = model.sound === "beeper" ? undefined : new Ay(this.steps);
  }

  /** Catches up with a board whose last writes were not rendered, as after a restore. */
  sync(state: Pick<BoardState, "ports" | "ay">): void {
    this.beeperBits = (state.ports.fe >> 3) & 3;
    this.ay?.sync(state.ay.registers);
  }

  /** One frame of mono sound, with full scale at ±1, in a buffer that the next call overwrites. */
  render(events: FrameEvents): Float32Array {
    events.forEachWrite(this.write);
    this.ay?.endFrame(this.frameLength);
    if (events.tape) this.playTape(events.tape.level, events.tape.edges);
    return this.steps.endFrame();
  }

  private readonly write = (device: "fe" | "ay", register: number, value: number, tstate: number): void => {
    if (device === "ay") {
      this.ay?.write(register, value, tstate);
      return;
    }
    const bits = (value >> 3) & 3;
    if (bits === this.beeperBits) return;
    this.steps.add(tstate, BEEPER_LEVELS[bits]! - BEEPER_LEVELS[this.beeperBits]!);
    this.beeperBits = bits;
  };

  private playTape(level: number, edges: ArrayLike<number>): void {
    if (level !== this.tapeLevel) this.flipTape(0);
    // Edges past the frame's end are given again with the next frame.
    for (let i = 0; i < edges.length && edges[i]! < this.frameLength; i++) this.flipTape(edges[i]!);
  }

  private flipTape(tstate: number): void {
    this.tapeLevel ^= 1;
    this.steps.add(tstate, this.tapeLevel ? TAPE : -TAPE);
  }
}
