// Recordings of our own making, from the ROM's constants and the WAV specification.
import { bytes, u16, u32 } from "../make.ts";

export const RATE = 44_100;
export const CLOCK = 3_500_000;
export const ROM = { pilot: 2168, count: 2200, sync: [667, 735], zero: 855, one: 1710 };
export const TURBO = { pilot: 1200, count: 1500, sync: [400, 450], zero: 420, one: 840 };

/** Seeded numbers from 0 up to 1. */
export function random(seed) {
  let state = seed * 2_654_435_761 + 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export function randomBytes(length, seed = 1) {
  const next = random(seed);
  return Uint8Array.from({ length }, () => 256 * next());
}

const bitsOf = (data) => [...data].flatMap((byte) => [7, 6, 5, 4, 3, 2, 1, 0].map((n) => (byte >> n) & 1));

export function blockPulses(data, { pilot, count, sync, zero, one } = ROM) {
  return [...Array(count).fill(pilot), ...sync, ...bitsOf(data).flatMap((bit) => (bit ? [one, one] : [zero, zero]))];
}

/** The index, among a block's pulses, of the first pulse of a bit. */
export const pulseOfBit = (bit, timing = ROM) => timing.count + timing.sync.length + 2 * bit;

export const total = (pulses) => pulses.reduce((sum, length) => sum + length, 0);

/** Bursts of pulses as sound, each after half a second of silence. `at` gives the time of any pulse, in seconds. */
export function record(bursts, { rate = RATE, level = 0.5, square = false } = {}) {
  const starts = [];
  let time = 0;
  for (const pulses of bursts) {
    starts.push(time + CLOCK / 2);
    time += CLOCK / 2 + total(pulses);
  }
  const samples = new Float32Array(Math.ceil((time / CLOCK + 0.1) * rate));
  bursts.forEach((pulses, burst) => {
    let from = (starts[burst] * rate) / CLOCK;
    pulses.forEach((length, index) => {
      const to = from + (length * rate) / CLOCK;
      const [a, b] = square ? [Math.round(from), Math.round(to)] : [from, to];
      for (let i = Math.floor(a); i < b; i++) {
        samples[i] += (index & 1 ? -level : level) * (Math.min(b, i + 1) - Math.max(a, i));
      }
      from = to;
    });
  });
  const at = (burst, pulse) => (starts[burst] + total(bursts[burst].slice(0, pulse))) / CLOCK;
  return { samples, at };
}

export function withHiss(samples, level, seed = 1) {
  const next = random(seed);
  return samples.map((sample) => sample + level * (2 * next() - 1));
}

export function silence(samples, from, seconds) {
  samples.fill(0, Math.round(from * RATE), Math.round((from + seconds) * RATE));
}

export function formatChunk({ tag = 1, channels = 1, rate = RATE, bits = 16, extensible = false } = {}) {
  const frame = (channels * bits) / 8;
  const common = bytes(
    u16(extensible ? 0xfffe : tag),
    u16(channels),
    u32(rate),
    u32(rate * frame),
    u16(frame),
    u16(bits),
  );
  const body = extensible ? bytes(common, u16(22), u16(bits), u32(0), u16(tag), new Uint8Array(14)) : common;
  return bytes("fmt ", u32(body.length), body);
}

/** A WAV file of one or more channels. `before` is other chunks, and `size` what the data chunk claims. */
export function wav(channels, { float = false, bits = 16, before = [], size = undefined, ...format } = {}) {
  const data = Buffer.alloc((channels[0].length * channels.length * bits) / 8);
  const fullScale = 2 ** (bits - 1) - 1;
  for (let i = 0, at = 0; i < channels[0].length; i++) {
    for (const channel of channels) {
      const whole = Math.round(Math.max(-1, Math.min(1, channel[i])) * fullScale);
      if (float) at = bits === 32 ? data.writeFloatLE(channel[i], at) : data.writeDoubleLE(channel[i], at);
      else at = bits === 8 ? data.writeUInt8(whole + 128, at) : data.writeIntLE(whole, at, bits / 8);
    }
  }
  const chunks = bytes(...before, formatChunk({ tag: float ? 3 : 1, channels: channels.length, bits, ...format }));
  const head = bytes("RIFF", u32(12 + chunks.length + data.length), "WAVE", chunks, "data", u32(size ?? data.length));
  return Buffer.concat([head, data]);
}

export const hex = (data) => Buffer.from(data).toString("hex");
/** The contents of a tape's data blocks, in a form that compares quickly. */
export const contents = ({ blocks }) => blocks.filter(({ kind }) => kind === "data").map(({ data }) => hex(data));
