import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  applyRepairs,
  createTape,
  findingNotes,
  openTape,
  readTape,
  standardBlock,
  writeTape,
} from "../../../src/tape/index.ts";
import { lacksShared, shared } from "../../needs.ts";
import { bytes, file, u16 } from "../make.ts";
import {
  blockPulses,
  CLOCK,
  contents,
  hex,
  pulseOfBit,
  RATE,
  ROM,
  random,
  randomBytes,
  record,
  silence,
  TURBO,
  wav,
  withHiss,
} from "./cassette.ts";

const [A, B, C] = [
  ["one", 120],
  ["two", 700],
  ["three", 90],
].map(([name, length], i) => file(3, name, randomBytes(length, i + 1)));
const SIDE = [...A, ...B, ...C];

/** A playing of these blocks, with a dropout at each [block, byte, seconds]. */
function take(blocks, dropouts = [], timingOf = () => ROM) {
  const { samples, at } = record(blocks.map((block) => blockPulses(block, timingOf(block))));
  for (const [block, byte, seconds] of dropouts) {
    const pulse = pulseOfBit(Math.floor(8 * byte), timingOf(blocks[block]));
    silence(samples, at(block, pulse), seconds);
  }
  return wav([withHiss(samples, 0.01, dropouts.length + 1)]);
}

const healths = ({ files }) => files.map(({ health }) => health);

describe("several takes give each block once,", () => {
  test("from a take that heard it whole, which is no repair", () => {
    const tape = readTape(take(SIDE, [[1, 50, 0.05]]), { takes: [take(SIDE, [[3, 300, 0.05]])] });
    expect(contents(tape)).toEqual(SIDE.map(hex));
    expect(healths(tape)).toEqual(["good", "good", "good"]);
    expect(tape.recording.reports.map(({ take }) => take)).toEqual([0, 1, 0, 0, 0, 0]);
  });

  test("or pieced together, when that is asked for", () => {
    const [first, takes] = [take(SIDE, [[3, 50, 0.05]]), [take(SIDE, [[3, 300, 0.05]])]];
    expect(readTape(first, { takes }).findings.map(({ code }) => code)).toContain("repair-offered");
    const tape = readTape(first, { takes, repair: true });
    expect(contents(tape)).toEqual(SIDE.map(hex));
    expect(healths(tape)).toEqual(["good", "repaired", "good"]);
    expect(applyRepairs(readTape(first, { takes }))).toEqual(tape);
  });

  test("or pieced together from three, when any two have lost the same place", () => {
    const [first, ...takes] = [
      [100, 300],
      [300, 500],
      [500, 100],
    ].map((places) =>
      take(
        B,
        places.map((byte) => [1, byte, 0.04]),
      ),
    );
    expect(healths(readTape(first, { takes: takes.slice(1), repair: true }))).toEqual(["damaged"]);
    expect(contents(readTape(first, { takes, repair: true }))).toEqual(B.map(hex));
  });

  test.each([
    ["the second is only of the damaged program", take(SIDE, [[3, 50, 0.05]]), take(B)],
    ["the first lacks a header", take(SIDE.toSpliced(2, 1)), take(SIDE)],
    ["the first lacks a program", take([...A, ...C]), take(SIDE)],
    ["the first began late", take([...B, ...C]), take([...A, ...B])],
    ["the second ran on further", take([...A, ...B]), take([...B, ...C])],
    ["the first stops in a block", take([...A, B[0], B[1].subarray(0, 200)]), take(SIDE)],
    [
      "the second winds back and plays a program again",
      take(SIDE, [[3, 50, 0.05]]),
      take([...B, ...C, ...B], [[1, 9, 0.1]]),
    ],
    ["the first has only the ends of a header", take(SIDE, [[2, 1.5, 0.07]]), take(SIDE)],
    ["the second has only the ends of a header", take(SIDE), take(SIDE, [[2, 1.5, 0.07]])],
    ["the second has only the flag of some data", take(SIDE), take(SIDE, [[5, 3.5, 0.6]])],
    ["the first has only pulses left of a header", take(SIDE, [[2, -100, 1.2]]), take(SIDE)],
    [
      "the first has only pulses left of a header, and the second a dropout in the block before it",
      take(SIDE, [[2, -100, 1.2]]),
      take(SIDE, [[1, 50, 0.05]]),
    ],
  ])("when %s", (_, first, second) => {
    const tape = readTape(first, { takes: [second] });
    expect(tape.blocks.map(({ data, kind }) => (data ? hex(data) : kind))).toEqual(SIDE.map(hex));
  });

  test("and twice if it was saved twice", () => {
    const twice = [...A, ...A];
    expect(contents(readTape(take(twice, [[3, 9, 0.05]]), { takes: [take(twice, [[1, 9, 0.05]])] }))).toEqual(
      twice.map(hex),
    );
  });

  test("and keep both of two programs that differ in a byte", () => {
    const later = file(3, "one", randomBytes(120, 1).with(7, 7));
    expect(contents(readTape(take([...A, ...C]), { takes: [take([...later, ...C])] }))).toEqual(
      [...A, ...later, ...C].map(hex),
    );
  });

  test("and a turbo block from the take in which it is unbroken", () => {
    const turbo = randomBytes(600, 9);
    const timingOf = (block) => (block === turbo ? TURBO : ROM);
    const side = [...A, turbo, ...C];
    const tape = readTape(take(side, [[2, 300, 0.05]], timingOf), { takes: [take(side, [], timingOf)] });
    expect(tape.blocks.map(({ data, kind }) => (data ? hex(data) : kind))).toEqual(side.map(hex));
  });
});

test("a take of another side is added, with a warning", () => {
  const tape = readTape(take(A), { takes: [take(C)] });
  expect(contents(tape)).toEqual([...A, ...C].map(hex));
  expect(tape.findings).toMatchObject([{ severity: "warning", code: "other-side" }]);
});

test("a take that is no recording, or is silent, is named", async () => {
  const tap = writeTape(createTape(A.map((block) => standardBlock(block))), "tap").bytes;
  await expect(openTape(take(A), { takes: [tap] })).rejects.toThrow(/^Take 2: This is not a recording/);
  await expect(openTape(take(A), { takes: [wav([new Float32Array(RATE)])] })).rejects.toThrow(
    /^Take 2: No tape signal/,
  );
  await expect(openTape(tap, { takes: [take(A)] })).rejects.toThrow(/no recording/);
});

describe.each(["tzx", "pzx"])("a saved %s", (format) => {
  const saved = (tape, as = format) => readTape(writeTape(tape, as).bytes);

  test("records a repair, and keeps the record through another format", () => {
    const tape = saved(readTape(take(SIDE, [[3, 50, 0.05]]), { takes: [take(SIDE, [[3, 300, 0.05]])], repair: true }));
    for (const each of [tape, saved(tape), saved(saved(tape, "pzx"), "tzx")]) {
      expect(healths(each)).toEqual(["good", "repaired", "good"]);
      expect(each.findings).toMatchObject([{ severity: "repair", code: "two-copies", file: 1 }]);
      expect(each.findings[0].message).toMatch(
        /\(data of two\) is a repair, made by piecing .* in take 2\. .* in byte \d\d\.$/,
      );
    }
    expect(writeTape(tape, "tap").losses).toContainEqual(expect.stringMatching(/cannot hold the record of a repair/));
  });

  test("records damage that the checksum does not show, and which bytes it cost", () => {
    const blank = file(3, "blank", randomBytes(200).fill(0, 50, 150));
    const heard = readTape(take(blank, [[1, 100, 0.02]]));
    expect(contents(heard)).toEqual(blank.map(hex));
    expect(saved(heard).files).toMatchObject([{ health: "damaged" }]);
    expect(saved(heard).findings).toMatchObject([{ code: "dropout", unheard: heard.findings[0].unheard }]);
  });

  test("keeps a note of any length whole", () => {
    const text = `is a salvage: ${"line 10 is missing; ".repeat(40)}and no more.`;
    const [header, data] = A.map((block) => standardBlock(block));
    const tape = saved(createTape([header, ...findingNotes({ severity: "repair", code: "salvage", text }), data]));
    expect(tape.findings).toMatchObject([{ code: "salvage", message: expect.stringContaining(text) }]);
  });
});

describe("between several dropouts", () => {
  const WORDS = [
    '\xf5"HELLO"',
    "\xf1a=a+1\x0e\0\0\x01\0\0",
    "\xec100\x0e\0\0d\0\0",
    "\xea the quick brown fox",
    "\xeen$",
  ];
  const program = (next) =>
    bytes(
      ...Array.from({ length: 30 }, (_, i) => {
        const body = `${Array.from({ length: 2 + 3 * next() }, () => WORDS[Math.floor(5 * next())]).join(":")}\r`;
        return bytes([(10 * i + 10) >> 8, (10 * i + 10) & 255], u16(body.length), body);
      }),
    );
  /** The stretches of a block that are not marked as unheard. */
  const heardParts = ({ blocks, findings }) => {
    const edges = [0, ...findings[0].unheard.flat(), blocks[1].data.length];
    return edges.flatMap((from, i) => (i % 2 ? [] : [{ from, data: blocks[1].data.subarray(from, edges[i + 1]) }]));
  };

  test.each([1, 2, 3, 4, 5])("every byte that is not marked is a byte of the program (seed %i)", (seed) => {
    const next = random(seed);
    const blocks = file(0, "lines", program(next));
    const tape = readTape(
      take(
        blocks,
        [150, 400, 650, 900].map((byte) => [1, byte + 80 * next(), 0.005 + 0.15 * next()]),
      ),
    );
    const parts = heardParts(tape);
    expect(parts).toHaveLength(5);
    for (const { data } of parts) expect(Buffer.from(blocks[1]).includes(data)).toBe(true);
    expect(tape.blocks[1].data).toHaveLength(blocks[1].length);
  });

  test("the lengths of the lines put each byte in its true place", () => {
    const lines = Array.from({ length: 20 }, (_, i) =>
      bytes(
        [0, i + 1],
        u16(56),
        "\xea",
        randomBytes(54, i).map((byte) => (i % 2 ? 0x7f : 0x40 | (byte & 1))),
        "\r",
      ),
    );
    const blocks = file(0, "lines", bytes(...lines));
    const tape = readTape(
      take(
        blocks,
        [3, 8, 12, 17].map((line) => [1, 60 * line + 15.3, 0.09]),
      ),
    );
    const parts = heardParts(tape);
    expect(parts).toHaveLength(5);
    for (const { from, data } of parts) expect(hex(data)).toBe(hex(blocks[1].subarray(from, from + data.length)));
  });

  test("bytes that nothing can put in step are marked", () => {
    const tape = readTape(
      take(B, [
        [1, 100, 0.05],
        [1, 300, 0.05],
      ]),
    );
    expect(tape.findings[0].unheard).toHaveLength(1);
    for (const { from, data } of heardParts(tape)) expect(hex(data)).toBe(hex(B[1].subarray(from, from + data.length)));
  });
});

test.each([
  ["header", 2, 24],
  ["header", 2, 56],
  ["data", 3, 24],
  ["data", 3, 56],
])("a dropout in the pilot of a file's %s, block %i, costs nothing if %i pulses follow it", (_, block, left) => {
  const pulses = left + 64;
  const tape = readTape(take(SIDE, [[block, -pulses / 16, (64 * ROM.pilot) / CLOCK]]));
  expect(tape.blocks.map(({ data, kind }) => (data ? hex(data) : kind))).toEqual(SIDE.map(hex));
  expect(tape.findings).toEqual([]);
});

describe("after a lost sync pulse", () => {
  test("the block is still its header's data, and its bytes are in place", () => {
    const tape = readTape(take(B, [[1, -10, 0.15]]));
    expect(tape.files).toMatchObject([{ name: "two", health: "damaged" }]);
    expect(hex(tape.blocks[1].data.subarray(20))).toBe(hex(B[1].subarray(20)));
  });

  test.each([
    ["first", false],
    ["second", true],
  ])("in the %s take, the other fills the gap though it has a dropout soon after", (_, isSecond) => {
    const both = [take(B, [[1, -20, 0.25]]), take(B, [[1, 100, 0.05]])];
    const [first, ...takes] = isSecond ? both.toReversed() : both;
    const tape = readTape(first, { takes, repair: true });
    expect(contents(tape)).toEqual(B.map(hex));
    expect(healths(tape)).toEqual(["repaired"]);
  });

  test("the checksum confirms a repair, if nothing after the flag was lost", () => {
    const tape = readTape(take(B, [[1, -2, 0.024]]), { repair: true });
    expect(contents(tape)).toEqual(B.map(hex));
    expect(tape.findings).toMatchObject([{ severity: "repair", code: "lost-sync" }]);
  });
});

describe.skipIf(lacksShared("cases/recordings"))("the shared recordings", () => {
  const read = (name) => readFileSync(shared(`cases/recordings/${name}.wav`));
  const club = () => readTape(readFileSync(shared("cases/tapes/club.tap")));

  test("of two takes give the tape once, and its TZX says that it is a repair", () => {
    const tape = readTape(read("take-a"), { takes: [read("take-b")], repair: true });
    expect(contents(tape)).toEqual(contents(club()));
    expect(healths(readTape(writeTape(tape, "tzx").bytes))).toEqual(["repaired"]);
  });

  test("with no sync pulse gives all but the first bytes, in place", () => {
    const { files, findings } = readTape(read("sync-dropout"));
    const [[, lost]] = findings[0].unheard;
    expect(lost).toBeLessThan(16);
    expect(hex(files[0].data.subarray(lost))).toBe(hex(club().files[0].data.subarray(lost)));
  });

  test.each(["rf64", "stale-size"])("open whole: %s", (name) => {
    expect(healths(readTape(read(name)))).toEqual(["good"]);
  });
});
