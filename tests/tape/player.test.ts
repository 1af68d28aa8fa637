import { zlibSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readTape, TAPE_END, TAPE_SELECT, TapePlayer, tapeSeconds } from "../../src/tape/index.ts";
import {
  bytes,
  chunk,
  file,
  filler,
  jump,
  loop,
  pause,
  pureData,
  pzx,
  romPulses,
  saved,
  sequence,
  signal,
  sized,
  standard,
  tap,
  text,
  tone,
  tzx,
  u16,
  u24,
  u32,
} from "./make.ts";

const play = (...blocks) => signal(readTape(tzx(...blocks)));
const lengths = (...blocks) =>
  play(...blocks)
    .map(Math.abs)
    .slice(0, -1);
const MS = 3500;

describe("TZX signals", () => {
  test("a standard block plays the ROM's pulses, starting low", () => {
    const data = saved(0xff, [0xa5]);
    const runs = play(standard(data));
    expect(runs.slice(0, 2)).toEqual([-2168, 2168]);
    expect(runs.map(Math.abs)).toEqual([...romPulses(data), MS, 999 * MS]);
  });

  test("a turbo block plays its own timings, and only the used bits of its last byte", () => {
    const turbo = bytes(0x11, u16(1000), u16(300), u16(400), u16(500), u16(900), u16(2), 2, u16(0), u24(1), 0x80);
    expect(lengths(turbo)).toEqual([1000, 1000, 300, 400, 900, 900, 500, 500]);
  });

  test("used bits above 8 mean 8, and 0 drops the last byte", () => {
    expect(lengths(pureData(5, 9, [0], 200))).toHaveLength(16);
    expect(lengths(pureData(5, 9, [0, 0xff], 0))).toEqual(Array(16).fill(5));
  });

  test("a pause closes a low pulse with a millisecond high, and the next pulse starts low", () => {
    expect(play(sequence(100), pause(10), sequence(200, 300))).toEqual([-100, MS, -9 * MS - 200, 300, -MS]);
    expect(play(sequence(100, 100), pause(10))).toEqual([-100, 100, -10 * MS]);
  });

  test("nothing comes between data blocks with a pause of 0", () => {
    expect(play(pureData(5, 9, [0], 1), pureData(7, 9, [0], 1))).toEqual([-5, 5, -7, 7, -MS]);
  });

  test("the last pulse is closed at a stop and at the end", () => {
    expect(play(sequence(100), pause(0), sequence(200, 300))).toEqual([-100, MS, "stop", 200, -300, MS]);
  });

  test("stop if 48K stops only a 48K", () => {
    const tape = readTape(tzx(sequence(100), sized(0x2a), sequence(200)));
    expect(signal(tape, { is48K: true })).toContain("stop");
    expect(signal(tape, { is48K: false })).toEqual([-100, 200, -MS]);
  });

  test("set level decides the next pulse's level", () => {
    expect(play(sized(0x2b, 1), sequence(100), sized(0x2b, 1), sequence(50))).toEqual([150, -MS]);
  });

  test("a direct recording plays its levels, and its last level stays", () => {
    const direct = bytes(0x15, u16(79), u16(0), 4, u24(2), 0b1110_0000, 0b0011_0000);
    expect(play(direct, sequence(1000))).toEqual([3 * 79, -7 * 79, 2 * 79 + 1000, -MS]);
  });

  test.each([1, 2])("a CSW block with compression %i carries the fraction of a T-state", (compression) => {
    const runs = bytes(1, 1, 1, 0, u32(44_097));
    const block = sized(0x18, u16(0), u24(44_100), compression, u32(4), compression === 2 ? zlibSync(runs) : runs);
    expect(lengths(block)).toEqual([79, 79, 80, 3_500_000 - 238]);
  });

  test("generalized data plays a pilot, then codes of two bits with each kind of start", () => {
    const symbols = [
      bytes(0, u16(10), u16(11)),
      bytes(1, u16(20), u16(0)),
      bytes(2, u16(30), u16(0)),
      bytes(3, u16(40), u16(0)),
    ];
    const block = sized(
      0x19,
      u16(0),
      u32(1),
      1,
      1,
      u32(5),
      2,
      4,
      0,
      u16(100),
      0,
      u16(3),
      ...symbols,
      0b00_01_10_11,
      0b11_000000,
    );
    expect(play(block)).toEqual([-100, 100, -100, 10, -(11 + 20 + 30), 80, -MS]);
  });
});

describe("TZX control blocks", () => {
  test("a loop plays its number of passes", () => {
    expect(lengths(loop(3, sequence(7)), sequence(9))).toEqual([7, 7, 7, 9]);
  });

  test("a jump counts blocks of every kind", () => {
    expect(lengths(jump(3), text("x"), sequence(7), sequence(9))).toEqual([9]);
  });

  test("calls are made in turn, may hold a loop, and then go on after the call", () => {
    const call = bytes(0x26, u16(3), u16(3), u16(5), u16(3));
    const blocks = [call, sequence(1), jump(7), sequence(2), [0x27], loop(2, sequence(3)), [0x27]];
    expect(lengths(...blocks)).toEqual([2, 3, 3, 2, 1]);
  });

  test("a select block plays on, or waits for a choice if asked to", () => {
    const tape = readTape(tzx(bytes(0x28, u16(5), 1, u16(2), 1, "B"), sequence(7), sequence(9)));
    expect(tape.blocks[0]).toMatchObject({ choices: [{ by: 2, text: "B" }] });
    expect(new TapePlayer(tape).next()).toBe(7);
    expect(new TapePlayer(tape, { stopAtSelect: true }).next()).toBe(TAPE_SELECT);
  });

  test.each([0, 500, -500])("a wild jump of %i is reported and ignored", (by) => {
    const tape = readTape(tzx(jump(by), sequence(7)));
    expect(tape.findings).toMatchObject([{ code: "wild-jump", block: 0, offset: 10 }]);
    expect(signal(tape)[0]).toBe(-7);
  });

  test("an endless loop with sound plays for as long as it is asked to", () => {
    expect(signal(readTape(tzx(sequence(7), jump(-1))), {}, 1000)).toHaveLength(1000);
  });

  test("an endless loop in which no time passes ends the tape", () => {
    expect(new TapePlayer(readTape(tzx(tone(0, 65_535), text("x"), jump(-2)))).next()).toBe(TAPE_END);
  });

  test("a silent loop of many passes is left at once, and the tape goes on", () => {
    expect(lengths(loop(65_535, ...Array(100).fill(text("x"))), sequence(7))).toEqual([7]);
  });

  test("four billion codes that take no room in the file take none in memory", () => {
    const tape = readTape(tzx(sized(0x19, u16(0), u32(0), 0, 0, u32(4e9), 1, 1, 0, u16(35))));
    expect(tapeSeconds(tape)).toBe(40_000);
    expect(signal(tape, {}, 3)).toEqual([-35, 35, -35]);
  });
});

describe("PZX and CSW signals", () => {
  test("PULS starts low, and has repeats, long pulses and pulses of no length", () => {
    const tape = readTape(pzx(chunk("PULS", ...[0, 0x8002, 50, 0x8001, 0x8001, 2, 0x8000, 0x9000].map(u16))));
    expect(signal(tape)).toEqual([50, -50, 0x10002, -0x9000, MS]);
  });

  test("DATA has its own level, sequences and tail, and PAUS holds a level", () => {
    const data = chunk("DATA", u32(0x8000_0002), u16(945), 1, 2, u16(10), u16(20), u16(21), 0b0100_0000);
    const tape = readTape(pzx(data, chunk("JUNK", 1), chunk("PAUS", u32(0x8000_0064)), chunk("STOP", u16(0))));
    expect(signal(tape)).toEqual([10, -20, 21, -945, 100, "stop"]);
  });

  test("CSW 1 and 2 play the same pulses, from the level in their flags", () => {
    const runs = bytes(10, 20, 0, u32(300));
    const first = bytes("Compressed Square Wave\x1a", 1, 1, u16(35_000), 1, 1, 0, 0, 0, runs);
    const second = bytes(
      "Compressed Square Wave\x1a",
      2,
      0,
      u32(35_000),
      u32(3),
      2,
      1,
      2,
      new Uint8Array(18),
      zlibSync(runs),
    );
    expect(signal(readTape(first))).toEqual([1000, -2000, 30_000, -MS]);
    expect(signal(readTape(second))).toEqual([1000, -2000, 30_000, -MS]);
  });
});

describe("positions and records", () => {
  const blocks = file(3, "code", filler(40));
  const spelt = (data) => bytes(tone(2168, 3223), sequence(667, 735), pureData(855, 1710, data, 8, 1000));
  const sampled = (data) =>
    sized(
      0x18,
      u16(1000),
      u24(44_100),
      1,
      u32(0),
      romPulses(data).map((t) => Math.round(t / 79.365)),
    );
  const spellings = { "one block": standard, "tone, sync and pure data": spelt, samples: sampled };

  test("a position that has been through JSON carries on with the same pulses", () => {
    const tape = readTape(tzx(loop(3, standard(blocks[1], 5)), sampled(blocks[1])));
    const [steady, hopping] = [new TapePlayer(tape), new TapePlayer(tape)];
    for (let i = 0, length = 0; length !== TAPE_END; i++) {
      if (i % 97 === 0) {
        const position = JSON.parse(JSON.stringify(hopping.position));
        hopping.seek(0);
        hopping.position = position;
      }
      length = steady.next();
      if (hopping.next() !== length || hopping.level !== steady.level) expect.fail(`differs at pulse ${i}`);
    }
    expect(hopping.position).toEqual(steady.position);
  });

  test.each(Object.keys(spellings))("a file spelt as %s is listed, and can be skipped record by record", (name) => {
    const tape = readTape(tzx(text("first"), pause(500), ...blocks.map(spellings[name])));
    expect(tape.files).toMatchObject([{ name: "code", data: filler(40), health: "good" }]);
    expect(tape.records.map((record) => record.standard)).toEqual([true, true]);
    const player = new TapePlayer(tape);
    const heard = [0, 1, 2].map(() => {
      const next = player.peekRecord();
      player.skipRecord();
      return next;
    });
    expect(heard).toEqual([0, 1, "end"]);
  });

  test.each([0, 1, 1000])("skipping a record after %i pulses leaves the player where playing it would", (before) => {
    const tape = readTape(tap(...blocks));
    const [played, skipped] = [new TapePlayer(tape), new TapePlayer(tape)];
    for (const _ of romPulses(blocks[0])) played.next();
    for (let i = 0; i < before; i++) skipped.next();
    skipped.skipRecord();
    for (let i = 0; i < 5; i++) expect([skipped.next(), skipped.position]).toEqual([played.next(), played.position]);
  });

  test("in the middle of a block, or before a custom signal, there is no record to trap", () => {
    const player = new TapePlayer(readTape(tap(blocks[0], saved(0xff, filler(500)), blocks[1])));
    player.seekRecord(1);
    for (let i = 0; i < 3300; i++) player.next();
    expect(player.peekRecord()).toBeUndefined();
    expect(new TapePlayer(readTape(tzx(tone(1000, 2000), standard(blocks[0])))).peekRecord()).toBeUndefined();
  });

  test("a block that runs on into pure data is not one that the ROM's trap may take", () => {
    const tape = readTape(tzx(standard(blocks[1], 0), pureData(855, 1710, [1, 2])));
    expect(tape.records).toMatchObject([{ standard: false }]);
  });
});
