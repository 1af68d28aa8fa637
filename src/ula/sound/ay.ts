import { Envelope, type Generator, Noise, Tone } from "./ay-generators.ts";
import type { StepBuffer } from "./step-buffer.ts";

const NOISE_PERIOD = 6;
const MIXER = 7;
const VOLUME_A = 8;
const ENVELOPE_FINE = 11;
const ENVELOPE_COARSE = 12;
const ENVELOPE_SHAPE = 13;
const USES_ENVELOPE = 0x10;
const TONE_OFF = 0x01;
const NOISE_OFF = 0x08;

const CHANNEL_PEAK = 0.15;
/** The converter is logarithmic: each step down is 3 dB. */
const LEVELS = Float64Array.from({ length: 16 }, (_, volume) =>
  volume === 0 ? 0 : (CHANNEL_PEAK * (volume & 1 ? 1 : Math.SQRT1_2)) / (1 << ((15 - volume) >> 1)),
);

/** The sound of an AY-3-8912. It jumps from one audible change to the next instead of counting the chip's clock. */
export class Ay {
  private readonly registers: Uint8Array = new Uint8Array(ENVELOPE_SHAPE + 1);
  private readonly tones: readonly Tone[] = [new Tone(), new Tone(), new Tone()];
  private readonly noise: Noise = new Noise();
  private readonly envelope: Envelope = new Envelope();
  private readonly generators: readonly Generator[] = [...this.tones, this.noise, this.envelope];
  private audible: Generator[] = [];
  private level: number = 0;

  constructor(private readonly steps: StepBuffer) {}

  /** Takes on a saved state's registers. It holds no envelope position, so a shape starts again only if it differs. */
  sync(registers: Uint8Array): void {
    this.registers.forEach((value, register) => {
      if (value !== registers[register]) this.write(register, registers[register]!, 0);
    });
  }

  write(register: number, value: number, tstate: number): void {
    const { registers } = this;
    if (register > ENVELOPE_SHAPE || (register !== ENVELOPE_SHAPE && registers[register] === value)) return;
    this.runTo(tstate);
    registers[register] = value;
    if (register < NOISE_PERIOD) {
      this.tones[register >> 1]!.setPeriod(registers[register & ~1]! | (registers[register | 1]! << 8), tstate);
    } else if (register === NOISE_PERIOD) {
      this.noise.setPeriod(value, tstate);
    } else if (register === ENVELOPE_FINE || register === ENVELOPE_COARSE) {
      this.envelope.setPeriod(registers[ENVELOPE_FINE]! | (registers[ENVELOPE_COARSE]! << 8), tstate);
    } else if (register === ENVELOPE_SHAPE) {
      this.envelope.restart(value, tstate);
    }
    this.findAudible();
    this.mix(tstate);
  }

  endFrame(frameLength: number): void {
    this.runTo(frameLength);
    for (const generator of this.generators) generator.next -= frameLength;
    if (this.audible.length > 0) this.findAudible();
  }

  private runTo(until: number): void {
    const { audible } = this;
    while (audible.length > 0) {
      let first = audible[0]!;
      for (let i = 1; i < audible.length; i++) if (audible[i]!.next < first.next) first = audible[i]!;
      const now = first.next;
      if (now > until) break;
      first.catchUp(now);
      this.mix(now);
    }
    for (const generator of this.generators) generator.catchUp(until);
  }

  private findAudible(): void {
    const { registers, envelope } = this;
    const audible: Generator[] = [];
    let noisy = false;
    let shaped = false;
    this.tones.forEach((tone, channel) => {
      const moving = (registers[VOLUME_A + channel]! & USES_ENVELOPE) !== 0 && !envelope.finished;
      if (!moving && this.volume(channel) === 0) return;
      const off = registers[MIXER]! >> channel;
      if (!(off & TONE_OFF) && !tone.ultrasonic) audible.push(tone);
      noisy ||= !(off & NOISE_OFF);
      shaped ||= moving;
    });
    if (noisy) audible.push(this.noise);
    if (shaped) audible.push(envelope);
    this.audible = audible;
  }

  private volume(channel: number): number {
    const volume = this.registers[VOLUME_A + channel]!;
    return volume & USES_ENVELOPE ? this.envelope.volume : volume;
  }

  private mix(tstate: number): void {
    let level = 0;
    for (let channel = 0; channel < 3; channel++) {
      const tone = this.tones[channel]!;
      const off = this.registers[MIXER]! >> channel;
      const toneGate = off & TONE_OFF ? 1 : tone.ultrasonic ? 0.5 : tone.high;
      const noiseGate = off & NOISE_OFF ? 1 : this.noise.high;
      level += toneGate * noiseGate * LEVELS[this.volume(channel)]!;
    }
    if (level !== this.level) this.steps.add(tstate, level - this.level);
    this.level = level;
  }
}
