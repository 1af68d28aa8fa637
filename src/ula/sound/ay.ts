import { Envelope, type Generator, Noise, Tone } from "./ay-generators.ts";
import { FULL_SCALE, type StepBuffer } from "./step-buffer.ts";

const NOISE_PERIOD = 6;
const MIXER = 7;
const VOLUME_A = 8;
const ENVELOPE_FINE = 11;
const ENVELOPE_COARSE = 12;
const ENVELOPE_SHAPE = 13;
const USES_ENVELOPE = 0x10;
const ALL_CHANNELS = 0b111;
/** Later than any T-state of a frame. */
const NEVER = 2 ** 29;

const CHANNEL_PEAK = 0.15 * FULL_SCALE;
/** The converter is logarithmic: each step down is 3 dB. */
const LEVELS = Int32Array.from({ length: 16 }, (_, volume) =>
  volume === 0 ? 0 : (CHANNEL_PEAK * (volume & 1 ? 1 : Math.SQRT1_2)) / (1 << ((15 - volume) >> 1)),
);

/** The sound of an AY-3-8912. It jumps from one audible change to the next instead of counting the chip's clock. */
export class Ay {
  private readonly registers: Uint8Array = new Uint8Array(ENVELOPE_SHAPE + 1);
  private readonly tones: readonly [Tone, Tone, Tone] = [new Tone(), new Tone(), new Tone()];
  private readonly noise: Noise = new Noise();
  private readonly envelope: Envelope = new Envelope();
  private readonly generators: readonly Generator[] = [...this.tones, this.noise, this.envelope];
  /** What each channel gives while its gate is open. */
  private readonly amplitudes: Int32Array = new Int32Array(3);
  // A bit for each channel, set if it can be heard to follow that generator.
  private toned: number = 0;
  private noisy: number = 0;
  private shaped: number = 0;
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
    this.route();
    this.mix(tstate);
  }

  endFrame(frameLength: number): void {
    this.runTo(frameLength);
    for (const generator of this.generators) generator.next -= frameLength;
  }

  private runTo(until: number): void {
    const { noise, envelope } = this;
    const [a, b, c] = this.tones;
    for (;;) {
      const { toned } = this;
      const nextA = toned & 1 ? a.next : NEVER;
      const nextB = toned & 2 ? b.next : NEVER;
      const nextC = toned & 4 ? c.next : NEVER;
      const nextNoise = this.noisy ? noise.next : NEVER;
      const now = Math.min(nextA, nextB, nextC, nextNoise, this.shaped ? envelope.next : NEVER);
      if (now > until) break;
      if (now === nextNoise) noise.tick();
      else if (now === nextA || now === nextB || now === nextC) (now === nextA ? a : now === nextB ? b : c).tick();
      else this.stepEnvelope(now);
      this.mix(now);
    }
    for (const generator of this.generators) generator.catchUp(until);
  }

  private stepEnvelope(now: number): void {
    this.envelope.catchUp(now);
    this.route();
  }

  /** Works out how loud each channel is, and which generators can be heard. The rest are left to fall behind. */
  private route(): void {
    const { registers, envelope, amplitudes } = this;
    let toned = 0;
    let sounding = 0;
    let shaped = 0;
    for (let channel = 0; channel < 3; channel++) {
      const bit = 1 << channel;
      const volume = registers[VOLUME_A + channel]!;
      const amplitude = LEVELS[volume & USES_ENVELOPE ? envelope.volume : volume]!;
      const hasTone = (registers[MIXER]! & bit) === 0;
      const averaged = hasTone && this.tones[channel]!.ultrasonic;
      amplitudes[channel] = averaged ? amplitude >> 1 : amplitude;
      if (volume & USES_ENVELOPE && !envelope.finished) shaped |= bit;
      if (amplitude > 0 || shaped & bit) sounding |= bit;
      if (hasTone && !averaged) toned |= bit;
    }
    this.toned = toned & sounding;
    this.noisy = ~(registers[MIXER]! >> 3) & sounding;
    this.shaped = shaped;
  }

  private mix(tstate: number): void {
    const { tones, amplitudes } = this;
    const toneGates = ~this.toned | tones[0].high | (tones[1].high << 1) | (tones[2].high << 2);
    const open = toneGates & (~this.noisy | (ALL_CHANNELS * this.noise.high));
    const level = (open & 1) * amplitudes[0]! + ((open >> 1) & 1) * amplitudes[1]! + ((open >> 2) & 1) * amplitudes[2]!;
    if (level !== this.level) this.steps.add(tstate, level - this.level);
    this.level = level;
  }
}
