import { describe, expect, test } from "vitest";
import { openTape, readTape } from "../../../src/tape/index.ts";
import { file, saved } from "../make.ts";
import {
  blockPulses,
  contents,
  hex,
  pulseOfBit,
  RATE,
  random,
  randomBytes,
  record,
  silence,
  wav,
  withHiss,
} from "./cassette.ts";

const [HEADER, DATA] = file(3, "PRECIOUS", randomBytes(300));

/** A recording of these blocks, with a dropout at each [block, byte, seconds]. */
function withDropouts(blocks, dropouts, { hiss = 0.01, seed = 1 } = {}) {
  const { samples, at } = record(blocks.map((block) => blockPulses(block)));
  const times = dropouts.map(([block, byte]) => at(block, pulseOfBit(Math.floor(8 * byte))));
  for (const [i, time] of times.entries()) silence(samples, time, dropouts[i][2]);
  return { file: wav([withHiss(samples, hiss, seed)]), times };
}

const repairs = (tape) => tape.recording.reports.map(({ repair }) => repair && hex(repair.bytes));

describe("a dropout", () => {
  const { file: recording, times } = withDropouts([HEADER, DATA], [[1, 100.5, 0.04]]);
  const tape = readTape(recording);
  const [header, data] = tape.recording.reports;

  test("is placed to the byte and the millisecond", () => {
    expect([header.health, data.health]).toEqual(["good", "damaged"]);
    expect(data.faults).toMatchObject([{ kind: "dropout", byte: 100 }]);
    expect(Math.abs(data.faults[0].time - times[0])).toBeLessThan(0.001);
    expect(Math.abs(data.faults[0].duration - 0.04)).toBeLessThan(0.003);
    expect(tape.files[0].health).toBe("damaged");
    expect(tape.findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(
        /^Block 2 \(data of PRECIOUS\).* lost for 4\d ms at 0:04\.\d{3}, in byte 100; the first 99 of 300/,
      ),
    ]);
  });

  test("costs only the bytes that it covers", () => {
    expect(hex(tape.blocks[1].data.subarray(0, 100))).toBe(hex(DATA.subarray(0, 100)));
    expect(hex(tape.blocks[1].data.subarray(110))).toBe(hex(DATA.subarray(110)));
    expect(data.repair).toBeUndefined();
  });

  test("comes with a waveform that is flat where it is and loud either side", () => {
    const { start, duration, min, max } = data.faults[0].waveform;
    const swing = (from, to) => {
      const [a, b] = [from, to].map((time) => Math.round(((times[0] + time - start) / duration) * min.length));
      return Math.max(...max.subarray(a, b)) - Math.min(...min.subarray(a, b));
    };
    expect(swing(0.002, 0.038)).toBeLessThan(10);
    expect(Math.min(swing(-0.01, -0.002), swing(0.042, 0.05))).toBeGreaterThan(240);
  });

  test("in the pilot tone costs nothing", () => {
    const { samples, at } = record([blockPulses(HEADER), blockPulses(DATA)]);
    silence(samples, at(1, 1900), 0.08);
    expect(readTape(wav([samples]))).toMatchObject({ blocks: [{ data: HEADER }, { data: DATA }], findings: [] });
  });

  test("that is silent is not listened to again, but one that hides the signal in one channel is", async () => {
    const bytesRead = async (recording) => {
      let total = 0;
      const read = (offset, length) => {
        total += length;
        return recording.subarray(offset, offset + length);
      };
      return [(await openTape({ size: recording.length, read })).files[0].health, Math.floor(total / recording.length)];
    };
    expect(await bytesRead(recording)).toEqual(["damaged", 1]);
    const { samples, at } = record([blockPulses(HEADER), blockPulses(DATA)]);
    const cancelling = samples.map((sample, i) =>
      Math.abs(i / RATE - at(1, pulseOfBit(900))) < 0.03 ? -sample : sample,
    );
    expect((await bytesRead(wav([samples, cancelling])))[0]).toBe("good");
  });

  test("that only weakens the signal costs nothing", () => {
    const { samples, at } = record([blockPulses(HEADER), blockPulses(DATA)]);
    const middle = at(1, pulseOfBit(1000)) * RATE;
    const sagging = samples.map((sample, i) => sample * (1 - 0.97 * Math.exp(-(((i - middle) / 900) ** 2))));
    expect(contents(readTape(wav([withHiss(sagging, 0.003)])))).toEqual([HEADER, DATA].map(hex));
  });
});

test("the two zeros that begin a program's header do not pass for a block", () => {
  const { file: recording } = withDropouts(file(0, "prog", randomBytes(20)), [[0, 2.2, 0.01]]);
  expect(readTape(recording).recording.reports[0]).toMatchObject({ health: "damaged", faults: [{ byte: 2 }] });
});

test("a recording that stops in the middle of a block keeps its whole bytes", () => {
  const tape = readTape(wav([record([blockPulses(HEADER), blockPulses(DATA).slice(0, pulseOfBit(1603))]).samples]));
  expect(contents(tape)[1]).toBe(hex(DATA.subarray(0, 200)));
  expect(tape.recording.reports[1].faults).toMatchObject([{ kind: "cut-off", byte: 200 }]);
});

describe("two copies", () => {
  const twice = [HEADER, DATA, HEADER, DATA];

  test("give a repair that is offered, and is applied and labelled only when asked for", () => {
    const { file: recording } = withDropouts(twice, [
      [1, 50, 0.05],
      [3, 200, 0.1],
    ]);
    const offered = readTape(recording);
    expect(repairs(offered)).toEqual([undefined, hex(DATA), undefined, hex(DATA)]);
    expect(offered.files.map(({ health }) => health)).toEqual(["damaged", "damaged"]);
    expect(offered.findings.filter(({ code }) => code === "repair-offered")).toHaveLength(2);

    const applied = readTape(recording, { repair: true });
    expect(contents(applied)).toEqual(twice.map(hex));
    expect(applied.files.map(({ health }) => health)).toEqual(["repaired", "repaired"]);
    expect(applied.findings[0]).toMatchObject({ severity: "repair", code: "two-copies" });
  });

  test.each([1, 2, 3])("with several dropouts each, among rows of zeros, give the original (seed %i)", (seed) => {
    const next = random(seed);
    const payload = randomBytes(400, seed).fill(0, 60, 150).fill(0xff, 250, 300);
    const [header, data] = file(3, "ROWS", payload);
    const dropouts = [10, 70, 130, 190, 250, 310].map((byte, i) => [
      i & 1 ? 3 : 1,
      byte + 25 * next(),
      0.06 * next() + 0.002,
    ]);
    const tape = readTape(withDropouts([header, data, header, data], dropouts, { hiss: 0.1, seed }).file, {
      repair: true,
    });
    expect(contents(tape)).toEqual([header, data, header, data].map(hex));
  });

  test.each([1, 2, 3])("give the original when their dropouts are full of noise (seed %i)", (seed) => {
    const { samples, at } = record(twice.map((block) => blockPulses(block)));
    for (const [block, byte] of [
      [1, 30],
      [3, 90],
      [1, 160],
      [3, 240],
    ]) {
      const noise = withHiss(new Float32Array(300 * seed), 0.7, seed + byte);
      samples.set(noise, Math.round(at(block, pulseOfBit(8 * byte)) * RATE));
    }
    expect(contents(readTape(wav([samples]), { repair: true }))).toEqual(twice.map(hex));
  });

  test("mend a header, a lost start and a lost end", () => {
    const dropouts = [
      [2, 6, 0.01],
      [1, -1, 0.1],
      [3, 280, 0.4],
    ];
    expect(contents(readTape(withDropouts(twice, dropouts).file, { repair: true }))).toEqual(twice.map(hex));
  });

  test("mend a copy from which a piece of tape was cut", () => {
    const cut = blockPulses(DATA).toSpliced(pulseOfBit(700), 400, 9000, 9000);
    const { samples, at } = record([HEADER, null, HEADER, DATA].map((block) => (block ? blockPulses(block) : cut)));
    silence(samples, at(3, pulseOfBit(2000)), 0.02);
    expect(repairs(readTape(wav([samples])))[1]).toBe(hex(DATA));
  });

  test("that sound clean but each have a wrong byte give the original", () => {
    const blocks = [HEADER, DATA.with(40, DATA[40] ^ 0x13), HEADER, DATA.with(222, DATA[222] ^ 0x40)];
    expect(repairs(readTape(withDropouts(blocks, []).file))[1]).toBe(hex(DATA));
  });

  test("give no repair when the checksum cannot tell which is right", () => {
    const blocks = [HEADER, DATA.with(40, DATA[40] ^ 4), HEADER, DATA.with(222, DATA[222] ^ 4)];
    expect(repairs(readTape(withDropouts(blocks, []).file))).toEqual(Array(4).fill(undefined));
  });

  test("give no repair when both have lost the same place", () => {
    const { file: recording } = withDropouts(twice, [
      [1, 100, 0.05],
      [3, 103, 0.05],
    ]);
    expect(repairs(readTape(recording))).toEqual(Array(4).fill(undefined));
  });

  test("are not confused with another file of the same name and length", () => {
    const blocks = [HEADER, DATA, HEADER, saved(0xff, randomBytes(300, 2))];
    for (const byte of [0.5, 1.5, 100]) {
      expect(repairs(readTape(withDropouts(blocks, [[1, byte, 0.05]]).file))).toEqual(Array(4).fill(undefined));
    }
  });
});

describe("a doubtful bit", () => {
  /** The data block with these bits drawn out or cut short until they are just on the wrong side of halfway. */
  function smeared(bits) {
    const pulses = blockPulses(DATA);
    for (const bit of bits)
      pulses.fill(pulses[pulseOfBit(bit)] > 1000 ? 1230 : 1335, pulseOfBit(bit), pulseOfBit(bit + 1));
    return wav([record([blockPulses(HEADER), pulses]).samples]);
  }

  test.each([901, 902, 903, 904, 1500, 2410])("(bit %i) is pinned down by the checksum", (bit) => {
    const tape = readTape(smeared([bit]));
    expect(tape.recording.reports[1]).toMatchObject({
      health: "damaged",
      faults: [{ kind: "doubtful-bit", byte: bit >> 3 }],
      repair: { method: "doubtful-bit", bytes: DATA },
    });
    expect(tape.blocks[1].data[bit >> 3]).toBe(DATA[bit >> 3] ^ (0x80 >> (bit & 7)));
  });

  test("is not guessed at when two are wrong", () => {
    expect(readTape(smeared([901, 1500])).recording.reports[1].repair).toBeUndefined();
  });

  test("is not invented for a block that sounds clean but has the wrong checksum", () => {
    const [, report] = readTape(withDropouts([HEADER, DATA.with(9, DATA[9] ^ 1)], []).file).recording.reports;
    expect(report).toMatchObject({ health: "damaged", faults: [{ kind: "checksum" }] });
    expect(report.repair).toBeUndefined();
  });
});
