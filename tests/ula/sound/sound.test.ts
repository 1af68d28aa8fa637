import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { JszxError } from "../../../src/errors.ts";
import { Board, frameTStates, MODELS, powerOnState, SoundRenderer, WavRecorder } from "../../../src/ula/index.ts";
import { lacks } from "../../needs.ts";

const RATE = 48_000;

/** Writes are [device, register, value, T-state since the start]. */
function render(modelId, writes, frames, tapeEdges = undefined) {
  const model = MODELS[modelId];
  const length = frameTStates(model);
  const renderer = new SoundRenderer(model, RATE);
  const samples = [];
  for (let frame = 0; frame < frames; frame++) {
    const start = frame * length;
    const now = writes.filter((write) => write[3] >= start && write[3] < start + length);
    const tape = tapeEdges && {
      level: tapeEdges.filter((t) => t < start).length & 1,
      edges: tapeEdges.filter((t) => t >= start && t < start + length + 64).map((t) => t - start),
    };
    const forEachWrite = (visit) => {
      for (const [device, register, value, t] of now) visit(device, register, value, t - start);
    };
    samples.push(...renderer.render({ ulaWrites: now.length, tape, forEachWrite }));
  }
  return Float32Array.from(samples);
}

const square = (halfPeriod, tstates) =>
  Array.from({ length: Math.floor(tstates / halfPeriod) }, (_, i) => ["fe", 0, i & 1 ? 0 : 0x10, i * halfPeriod]);
const ay = (registers, t = 0) => Object.entries(registers).map(([register, value]) => ["ay", +register, value, t]);

/** The amplitude at one frequency, through a Blackman window. */
function amplitude(samples, hz) {
  let [re, im, total] = [0, 0, 0];
  samples.forEach((sample, i) => {
    const turn = (2 * Math.PI * i) / samples.length;
    const weight = 0.42 - 0.5 * Math.cos(turn) + 0.08 * Math.cos(2 * turn);
    re += weight * sample * Math.cos((2 * Math.PI * hz * i) / RATE);
    im += weight * sample * Math.sin((2 * Math.PI * hz * i) / RATE);
    total += weight;
  });
  return (2 * Math.hypot(re, im)) / total;
}
const rms = (samples) => Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);
const between = (samples, from, to) => samples.subarray(Math.round(from * RATE), Math.round(to * RATE));

describe("the beeper", () => {
  test("a square wave has odd harmonics that fall as 1/n, and no even ones", () => {
    const sound = render("48", square(1750, 2e6), 25);
    const fundamental = amplitude(sound, 1000);
    expect(fundamental).toBeGreaterThan(0.1);
    expect(amplitude(sound, 3000) / fundamental).toBeCloseTo(1 / 3, 2);
    expect(amplitude(sound, 7000) / fundamental).toBeCloseTo(1 / 7, 2);
    expect(amplitude(sound, 2000) / fundamental).toBeLessThan(1e-3);
  });

  test("harmonics above half the sample rate do not fold back: each alias is 60 dB down", () => {
    const sound = render("48", square(333, 2e6), 25);
    const hz = 3_500_000 / 666;
    for (let n = 5; n < 40; n += 2) {
      const alias = Math.abs(n * hz - RATE * Math.round((n * hz) / RATE));
      expect(amplitude(sound, alias) / amplitude(sound, hz)).toBeLessThan(1e-3);
    }
  });

  test("a carrier too high to hear is heard only by its mark-space ratio", () => {
    const writes = [];
    for (let t = 0; t < 1e6; t += 100) {
      writes.push(
        ["fe", 0, 0x10, t],
        ["fe", 0, 0, t + Math.round(50 + 40 * Math.sin((2 * Math.PI * 440 * t) / 3.5e6))],
      );
    }
    const sound = between(render("48", writes, 14), 0.08, 0.28);
    expect(amplitude(sound, 440) / Math.SQRT2 / rms(sound)).toBeGreaterThan(0.98);
  });

  test("a level that is held dies away to true silence, and the border makes no sound", () => {
    const sound = render(
      "48",
      [
        ["fe", 0, 0x10, 100],
        ["fe", 0, 0x17, 1e6],
      ],
      20,
    );
    expect(Math.max(...sound)).toBeGreaterThan(0.3);
    expect(between(sound, 0.2, 0.39).every((sample) => sample === 0)).toBe(true);
  });

  test("a program's OUTs are heard at the pitch that their T-states give", () => {
    // DI; loop: XOR 16; OUT (254),A; LD B,100; DJNZ $; JR loop. Half a cycle is 7 + 11 + 7 + 1295 + 12 T-states.
    const board = new Board("48", [new Uint8Array(16_384)]);
    board.write(0x8000, Uint8Array.of(0xf3, 0xee, 0x10, 0xd3, 0xfe, 0x06, 100, 0x10, 0xfe, 0x18, 0xf6));
    board.cpu.pc = 0x8000;
    const renderer = new SoundRenderer(board.model, RATE);
    const sound = [];
    for (let frame = 0; frame < 25; frame++) {
      board.run();
      sound.push(...renderer.render(board.lastFrame));
    }
    const hz = 3_500_000 / (2 * 1332);
    expect(amplitude(sound, hz)).toBeGreaterThan(10 * amplitude(sound, hz + 6));
    expect(amplitude(sound, hz)).toBeGreaterThan(10 * amplitude(sound, hz - 6));
  });
});

test("the tape is heard at its own pitch, more quietly than the beeper", () => {
  const edges = Array.from({ length: 900 }, (_, i) => 2168 * i + 30);
  const pilot = amplitude(render("48", [], 25, edges), 3_500_000 / 4336);
  expect(pilot).toBeGreaterThan(0.03);
  expect(pilot).toBeLessThan(amplitude(render("48", square(2168, 2e6), 25), 3_500_000 / 4336));
});

test.each([
  ["48", 69_888 / 3_500_000],
  ["128", 70_908 / 3_546_900],
  ["ts2068", 58_688 / 3_528_000],
])("an hour on the %s gives an hour of samples, to the sample", (model, frameSeconds) => {
  const renderer = new SoundRenderer(MODELS[model], 44_100);
  const silence = { ulaWrites: 0, tape: undefined, forEachWrite() {} };
  const frames = Math.round(3600 / frameSeconds);
  let count = 0;
  for (let frame = 0; frame < frames; frame++) count += renderer.render(silence).length;
  expect(Math.abs(count - frames * frameSeconds * 44_100)).toBeLessThan(1.001);
});

describe("the AY, by its data sheet", () => {
  test.each([
    ["128", 1_773_450],
    ["ts2068", 1_764_000],
  ])("each channel's tone on the %s is its clock over 16 times the period", (model, clock) => {
    const sound = render(model, ay({ 0: 0x2c, 1: 1, 2: 100, 4: 77, 7: 0x38, 8: 15, 9: 15, 10: 15 }), 60);
    for (const period of [300, 100, 77]) {
      const hz = clock / (16 * period);
      expect(amplitude(sound, hz)).toBeGreaterThan(10 * amplitude(sound, hz + 4));
    }
  });

  test("two steps of volume halve the amplitude, and 0 is silent", () => {
    const at = (volume) => amplitude(render("128", ay({ 0: 100, 7: 0x3e, 8: volume }), 10), 1_773_450 / 1600);
    expect(at(13) / at(15)).toBeCloseTo(0.5, 2);
    expect(at(0)).toBe(0);
  });

  test("a 48K has no AY", () => {
    expect(rms(render("48", ay({ 0: 100, 7: 0x3e, 8: 15 }), 5))).toBe(0);
  });

  test("noise has no pitch, and a null in its spectrum at the rate of its clock", () => {
    const sound = render("128", ay({ 6: 20, 7: 0x37, 8: 15 }), 40);
    const band = (hz) => rms(Array.from({ length: 9 }, (_, i) => amplitude(sound, hz + 10 * (i - 4))));
    expect(band(500) / band(1000)).toBeGreaterThan(0.5);
    expect(band(500) / band(1000)).toBeLessThan(2);
    expect(band(1_773_450 / (16 * 20))).toBeLessThan(band(1000) / 10);
  });

  // Each ramp of a shape: falling, rising, staying low or staying high.
  const SHAPES = "\\__ \\__ \\__ \\__ /__ /__ /__ /__ \\\\\\ \\__ \\/\\ \\‾‾ /// /‾‾ /\\/ /__".split(" ");
  test.each(SHAPES.map((picture, shape) => [shape, picture]))("envelope %i has the shape %s", (shape, picture) => {
    const ramp = (256 * 700) / 1_773_450;
    const sound = render("128", ay({ 0: 20, 7: 0x3e, 8: 16, 11: 700 & 255, 12: 700 >> 8, 13: shape }), 16);
    const loud = (at) => amplitude(between(sound, at * ramp, (at + 0.04) * ramp), 1_773_450 / 320) > 0.04;
    const drawn = [0, 1, 2].map((n) => ["_", "/", "\\", "‾"][2 * loud(n + 0.01) + loud(n + 0.95)]);
    expect(drawn.join("")).toBe(picture);
  });

  test("writing the same shape again starts the envelope again", () => {
    const sound = render("128", [...ay({ 0: 20, 7: 0x3e, 8: 16, 11: 200, 13: 0 }), ...ay({ 13: 0 }, 709_380)], 12);
    expect(rms(between(sound, 0.18, 0.199))).toBeLessThan(1e-3);
    expect(rms(between(sound, 0.2, 0.205))).toBeGreaterThan(0.03);
  });

  test("with tone and noise off, writes to the volume play samples", () => {
    const writes = Array.from({ length: 400 }, (_, i) => ["ay", 8, i & 1 ? 0 : 15, 10 + i * 3547]);
    expect(amplitude(render("128", [...ay({ 7: 0x3f }), ...writes], 20), 500)).toBeGreaterThan(0.05);
  });

  test("a tone that was sounding in a restored state sounds", () => {
    const state = powerOnState("128");
    state.ay.registers.set([100, 0, 0, 0, 0, 0, 0, 0x3e, 15]);
    const renderer = new SoundRenderer(MODELS["128"], RATE);
    renderer.sync(state);
    const sound = renderer.render({ ulaWrites: 0, tape: undefined, forEachWrite() {} });
    expect(amplitude(sound, 1_773_450 / 1600)).toBeGreaterThan(0.05);
  });
});

test.each([0, 7999, 44_100.5, Number.NaN, 1e9])("a sample rate of %d is refused", (rate) => {
  expect(() => new SoundRenderer(MODELS["48"], rate)).toThrow(JszxError);
});

test.skipIf(lacks("sox"))("sox reads back the samples that were recorded as a WAV", () => {
  const samples = Float32Array.from({ length: 70_001 }, (_, i) => 1.2 * Math.sin(i / 10));
  const recorder = new WavRecorder(22_050);
  recorder.add(samples.subarray(0, 999));
  recorder.add(samples.subarray(999));
  // Without dither, and at the rate that was given: any other would be resampled to another length.
  const raw = execFileSync("sox", "-D -t wav - -t f32 -r 22050 -c 1 -".split(" "), { input: recorder.bytes() });
  const back = new Float32Array(Uint8Array.from(raw).buffer);
  expect(back.length).toBe(samples.length);
  expect(back.every((sample, i) => Math.abs(sample - Math.max(-1, Math.min(1, samples[i]))) < 1e-4)).toBe(true);
});
