import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createTape, readTape } from "../../../src/tape/index.ts";
import { decodePulses, findRecords } from "../../../src/tape/recording/index.ts";
import { file, romPulses, saved, signal } from "../make.ts";
import {
  blockPulses,
  CLOCK,
  contents,
  hex,
  RATE,
  random,
  randomBytes,
  record,
  TURBO,
  total,
  wav,
  withHiss,
} from "./cassette.ts";

const [HEADER, DATA] = file(0, "loader", randomBytes(60));
const PAUSE = 3_500_000;
const played = (blocks) => signal(createTape(blocks)).map(Math.abs);

/** A scheme like no ROM's: a pilot with clicks in it, then one pulse of four lengths for each two bits. */
const ODD = [
  ...Array.from({ length: 600 }, (_, i) => (i % 200 < 198 ? 2165 : 714)),
  ...[...randomBytes(400)].flatMap((byte) => [6, 4, 2, 0].map((n) => 500 + 350 * ((byte >> n) & 3))),
  900,
];

/** The worst difference between some pulses and the stretch of others that they best match. */
function mismatch(wanted, got) {
  let best = Infinity;
  for (let start = 0; start + wanted.length <= got.length; start++) {
    let worst = 0;
    for (let i = wanted.length - 1; i >= 0 && worst < best; i--)
      worst = Math.max(worst, Math.abs(wanted[i] - got[start + i]));
    best = Math.min(best, worst);
  }
  return best;
}

describe("pulses", () => {
  test("from the ROM's SAVE become standard blocks, with the pause between them", () => {
    const blocks = decodePulses([...romPulses(HEADER), 945, PAUSE, ...romPulses(DATA), 945]);
    expect(blocks).toEqual([
      {
        kind: "data",
        data: HEADER,
        usedBits: 8,
        pauseMs: 1000,
        timing: expect.objectContaining({ pilot: 2168, pilotCount: 8063 }),
      },
      {
        kind: "data",
        data: DATA,
        usedBits: 8,
        pauseMs: 1000,
        timing: expect.objectContaining({ zero: 855, pilotCount: 3223 }),
      },
    ]);
  });

  test("give back any bytes at any turbo speed, with their timing", () => {
    const scheme = fc.record({
      zero: fc.integer({ min: 200, max: 650 }),
      ratio: fc.double({ min: 1.6, max: 2.6, noNaN: true }),
    });
    fc.assert(
      fc.property(scheme, fc.uint8Array({ minLength: 8, maxLength: 80 }), ({ zero, ratio }, payload) => {
        const one = Math.round(zero * ratio);
        const timing = { pilot: Math.round(1.4 * one), count: 300, sync: [zero, zero + 30], zero, one };
        const data = Uint8Array.of(...payload, 0x55);
        const pulses = blockPulses(data, timing);
        const { count: pilotCount, ...lengths } = timing;
        expect(findRecords(pulses)).toEqual([
          {
            data,
            usedBits: 8,
            timing: { ...lengths, pilotCount },
            start: 0,
            pilotEnd: 300 * timing.pilot,
            end: total(pulses),
          },
        ]);
      }),
      { seed: 4, numRuns: 100 },
    );
  });

  test("give back any bytes at the ROM's speed, however lopsided the halves", () => {
    fc.assert(
      fc.property(fc.uint8Array({ minLength: 2, maxLength: 40 }), fc.integer({ min: -250, max: 250 }), (data, skew) => {
        const pulses = blockPulses(saved(data[0], data.subarray(1))).map(
          (length, i) => length + (i & 1 ? skew : -skew),
        );
        expect(contents({ blocks: decodePulses(pulses) })).toEqual([hex(saved(data[0], data.subarray(1)))]);
      }),
      { seed: 4, numRuns: 100 },
    );
  });

  test("of blocks with no pause between them stay apart", () => {
    const blocks = decodePulses([...romPulses(HEADER), ...romPulses(DATA), 945, ...romPulses(DATA), 945]);
    expect(contents({ blocks })).toEqual([HEADER, DATA, DATA].map(hex));
  });

  test("keep a last bit that has no closing edge, and a last byte that is not whole", () => {
    expect(decodePulses([...romPulses(DATA).slice(0, -1), PAUSE])[0].data).toEqual(DATA);
    expect(decodePulses(blockPulses(DATA, TURBO).slice(0, -6))[0].usedBits).toBe(5);
  });

  test("in an unknown scheme play back exactly, next to a block too", () => {
    const pulses = [...blockPulses(DATA, TURBO), 3000, ...ODD, 50_000, ...ODD];
    expect(played(decodePulses(pulses)).slice(0, pulses.length)).toEqual(pulses);
  });

  test("of any lengths that spell no bytes play back exactly", () => {
    const run = fc.tuple(
      fc.integer({ min: 1, max: 150 }),
      fc.oneof(fc.integer({ min: 1, max: 4000 }), fc.constantFrom(855, 1710, 2168)),
    );
    fc.assert(
      fc.property(fc.array(run, { minLength: 3, maxLength: 30 }), (runs) => {
        const pulses = runs.flatMap(([count, length]) => Array(count).fill(length));
        const blocks = decodePulses(pulses);
        fc.pre(blocks.every(({ kind }) => kind !== "data"));
        expect(played(blocks).slice(0, pulses.length)).toEqual(pulses);
      }),
      { seed: 4, numRuns: 200 },
    );
  });

  test("of a BEEP are not data", () => {
    expect(decodePulses(Array(500).fill(6689), { dataOnly: true })).toEqual([]);
  });

  test("of the longest block that the ROM can save are one block", () => {
    const data = saved(0xff, randomBytes(65_535));
    expect(contents({ blocks: decodePulses([...blockPulses(data), 945]) })).toEqual([hex(data)]);
  });
});

describe("in a hissing recording", () => {
  const payload = randomBytes(500, 3);
  const bursts = [romPulses(HEADER), blockPulses(DATA), [...blockPulses(payload, TURBO), 900], ODD];
  const read = (speed, options = {}) => {
    const { samples } = record(bursts.map((pulses) => pulses.map((length) => length / speed)));
    return readTape(wav([withHiss(samples, 0.08)]), options);
  };

  test.each([1, 1.06])(
    "at %d times the speed, turbo data and an unknown scheme keep their timing to within a sample",
    (speed) => {
      const tape = read(speed);
      expect(contents(tape)).toEqual([HEADER, DATA, payload].map(hex));
      expect(tape.recording.reports.map(({ health }) => health)).toEqual(["good", "good", "unchecked"]);
      const heard = played(tape.blocks);
      expect(mismatch(bursts[2].slice(2, -1), heard)).toBeLessThan(CLOCK / RATE);
      expect(mismatch(ODD.slice(2, -1), heard)).toBeLessThan(CLOCK / RATE);
    },
  );

  test("a custom signal keeps its polarity, and can be turned over", () => {
    const syncs = (tape) =>
      [TURBO.sync[0], 714].map((length) => {
        const runs = signal(createTape(tape.blocks.slice(length === 714 ? 3 : 2)));
        return Math.sign(
          runs.find(
            (run, i) =>
              i > 150 &&
              Math.abs(runs[i - 1]) > 1100 &&
              Math.abs(runs[i - 9]) > 1100 &&
              Math.abs(Math.abs(run) - length) < 40,
          ),
        );
      });
    expect(syncs(read(1))).toEqual([1, 1]);
    expect(syncs(read(1, { invert: true }))).toEqual([-1, -1]);
  });

  test("hiss alone leaves nothing behind", () => {
    const { samples } = record([blockPulses(HEADER), [], [], [], [], [], [], [], [], blockPulses(DATA), [], []]);
    const tape = readTape(wav([withHiss(samples, 0.2)]));
    expect(tape.blocks.map(({ kind }) => kind)).toEqual(["data", "data"]);
    expect(Math.abs(tape.blocks[0].pauseMs - 4500)).toBeLessThan(20);
  });
});

test("a deck whose speed wanders by 4% is followed", () => {
  const data = saved(0xff, randomBytes(800));
  const next = random(5);
  let time = 0;
  const pulses = blockPulses(data).map((length) => {
    time += length;
    return length * (1 + 0.03 * Math.sin(time / 4e5) + 0.01 * Math.sin(time / 3e4) + 0.02 * (next() - 0.5));
  });
  expect(contents(readTape(wav([withHiss(record([pulses]).samples, 0.3)])))).toEqual([hex(data)]);
});
