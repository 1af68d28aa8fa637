import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { FAULTS, Studio } from "../../../bench/cassette-studio.ts";
import { openTape, readTape, TapeError } from "../../../src/tape/index.ts";
import { lacks } from "../../needs.ts";
import { bytes, chunk, file, u32 } from "../make.ts";
import {
  blockPulses,
  contents,
  formatChunk,
  hex,
  pulseOfBit,
  ROM,
  randomBytes,
  record,
  wav,
  withHiss,
} from "./cassette.ts";

const BLOCKS = file(3, "tiny", randomBytes(40));
const WANTED = BLOCKS.map(hex);
const BURSTS = BLOCKS.map((block) => blockPulses(block));
const { samples, at } = record(BURSTS);
const negated = samples.map((sample) => -sample);
const nothing = new Float32Array(samples.length);

describe.skipIf(lacks("sox", "tape2wav"))("the LIST tape, through tape2wav and sox,", () => {
  const path = "tapes/list-3.5.tap";
  let folder: string;
  let studio: Studio;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "jszx-"));
    studio = new Studio(folder, path);
  });
  afterAll(() => rmSync(folder, { recursive: true }));

  test.each(FAULTS)("is the same with $name: $required $unit", ({ make, required }) => {
    const tape = readTape(readFileSync(make(studio, required)));
    const original = readTape(readFileSync(path));
    expect(contents(tape)).toEqual(contents(original));
    expect(tape.blocks.map(({ timing }) => timing)).toEqual(original.blocks.map(({ timing }) => timing));
    expect(tape.findings).toEqual([]);
  });
});

describe("a WAV is read", () => {
  test.each([
    { bits: 8 },
    { bits: 24 },
    { bits: 32 },
    { bits: 32, float: true },
    { bits: 64, float: true },
    { bits: 24, extensible: true },
    { bits: 32, float: true, extensible: true },
    { size: 0 },
    { size: 0xffff_ffff },
  ])("with %j", (format) => {
    expect(readTape(wav([samples], format))).toMatchObject({ blocks: BLOCKS.map((data) => ({ data })), findings: [] });
  });

  test.each([8000, 11_025, 22_050, 48_000, 192_000])("when it is perfectly square at %i Hz", (rate) => {
    expect(
      contents(readTape(wav([record(BURSTS, { rate, square: true, level: 1 }).samples], { rate, bits: 8 }))),
    ).toEqual(WANTED);
  });

  test("past chunks of odd length", () => {
    expect(contents(readTape(wav([samples], { before: [chunk("LIST", "odd"), [0]] })))).toEqual(WANTED);
  });

  test("though its floats are not all numbers", () => {
    const spoilt = samples.with(100, Number.NaN).with(200, Infinity).with(300, 1e30);
    expect(contents(readTape(wav([spoilt], { float: true, bits: 32 })))).toEqual(WANTED);
  });

  test("when it ends with the last pulse", () => {
    expect(contents(readTape(wav([samples.subarray(0, Math.round(at(1, Infinity) * 44_100))])))).toEqual(WANTED);
  });

  test("with noise louder than the signal", () => {
    expect(contents(readTape(wav([withHiss(samples, 0.6).map((sample) => sample / 2)])))).toEqual(WANTED);
  });

  test.each([
    ["the left is dead", [nothing, samples]],
    ["they are out of phase", [samples, negated]],
    ["the left is loud noise", [withHiss(nothing, 1), samples.map((sample) => sample / 10)]],
    [
      "the same loud noise is on both",
      [samples, negated].map((side) =>
        withHiss(
          side.map((x) => x / 10),
          0.9,
        ),
      ),
    ],
    ["there are six", [samples, nothing, nothing, nothing, nothing, nothing]],
  ])("from its channels when %s", (_, channels) => {
    expect(readTape(wav(channels))).toMatchObject({ blocks: BLOCKS.map((data) => ({ data })), findings: [] });
  });

  test("from whichever channel is good for each block", () => {
    const sides = [0, 1].map((block) => {
      const side = samples.map((sample) => sample / 10);
      const from = Math.round(at(block, pulseOfBit(50)) * 44_100);
      side.set(withHiss(new Float32Array(900), 1), from);
      return side;
    });
    const tape = readTape(wav(sides));
    expect(contents(tape)).toEqual(WANTED);
    expect(tape.recording.reports.map(({ channel }) => channel)).toEqual(["right", "left"]);
  });

  test("as far as it goes, with a warning, when the file is cut off", () => {
    const whole = wav([samples]);
    const tape = readTape(whole.subarray(0, whole.length - 4001));
    expect(contents(tape)).toEqual(WANTED);
    expect(tape.findings).toMatchObject([{ severity: "warning", code: "cut-off" }]);
  });
});

describe("a WAV is refused, with the reason,", () => {
  const riff = (...chunks) => bytes("RIFF", u32(0), "WAVE", ...chunks);
  const some = chunk("data", new Uint8Array(64));

  test.each([
    [/compressed \(MP3\)/, riff(formatChunk({ tag: 0x55 }), some)],
    [/0 channels/, riff(formatChunk({ channels: 0 }), some)],
    [/4,000 samples a second/, riff(formatChunk({ rate: 4000 }), some)],
    [/samples of 48 bits/, riff(formatChunk({ bits: 48 }), some)],
    [/no format chunk/, riff(some)],
    [/no samples/, riff(formatChunk())],
    [/No tape signal/, wav([nothing])],
    [/No tape signal/, wav([withHiss(nothing, 0.5)])],
    [/No tape signal/, wav([nothing.map((_, i) => Math.sin((2 * Math.PI * 50 * i) / 44_100))])],
  ])("%s", (reason, recording) => {
    expect(() => readTape(recording)).toThrow(reason);
    expect(() => readTape(recording)).toThrow(TapeError);
  });

  test("past twelve hours, before any sample is read", async () => {
    const start = wav([samples], { size: 0 });
    const read = (offset, length) => (offset < 44 ? start.subarray(offset, offset + length) : expect.unreachable());
    const endless = {
      size: 12.1 * 3600 * 88_200,
      read: (offset, length) => (offset === 44 ? start.subarray(44, 52) : read(offset, length)),
    };
    await expect(openTape(endless)).rejects.toThrow(/limit of 12 hours/);
  });

  test("or read, however it is mutated", () => {
    const short = BLOCKS.map((block) => blockPulses(block, { ...ROM, count: 300 }));
    const original = wav([record(short, { rate: 11_025 }).samples], { rate: 11_025, bits: 8 });
    const edit = fc.tuple(
      fc.oneof(fc.nat(43), fc.nat(original.length - 1)),
      fc.nat(255),
      fc.constantFrom(1, 1, 1, 30, 400),
    );
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 4 }), fc.option(fc.nat(original.length)), (edits, cut) => {
        const mutant = Uint8Array.from(original.subarray(0, cut ?? undefined));
        for (const [offset, byte, length] of edits) mutant.fill(byte, offset, offset + length);
        try {
          return JSON.stringify(readTape(mutant).findings).search(/NaN|undefined|null|Infinity/) < 0;
        } catch (error) {
          return error instanceof TapeError;
        }
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe("long work", () => {
  const damaged = samples.slice();
  // Loud noise, unlike silence, is listened to again in every way.
  damaged.set(withHiss(new Float32Array(900), 1), Math.round(at(1, pulseOfBit(100)) * 44_100));
  const recording = wav([damaged, damaged], { bits: 32 });
  const source = (reads) => ({
    size: recording.length,
    read: async (offset, length) => reads.push(length) && recording.subarray(offset, offset + length),
  });

  test("is read in pieces, shows progress that only rises, and ends as it does in memory", async () => {
    const [reads, progress] = [[], []];
    const tape = await openTape(source(reads), { onProgress: (fraction) => progress.push(fraction) });
    expect(Math.max(...reads)).toBeLessThanOrEqual(2 ** 20);
    expect(progress.length).toBeGreaterThan(5);
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(progress.at(-1)).toBe(1);
    expect(tape).toEqual(readTape(recording));
  });

  test("stops at once when it is cancelled", async () => {
    const controller = new AbortController();
    const reads = [];
    const onProgress = () => {
      reads.length = 0;
      controller.abort();
    };
    await expect(openTape(source(reads), { signal: controller.signal, onProgress })).rejects.toMatchObject({
      name: "AbortError",
    });
    expect(reads).toEqual([]);
  });
});
