import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  createTape,
  editTape,
  joinTapes,
  readTape,
  safeFileNames,
  splitTape,
  TapeError,
  writeTape,
} from "../../../src/index.ts";
import { program } from "../../check/programs.ts";
import { scratch } from "../../cli/jszx.ts";
import { lacks } from "../../needs.ts";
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
} from "../make.ts";
import { blockPulses, pulseOfBit, record, silence, wav } from "../recording/cassette.ts";

const inTzx = (blocks) => bytes(...blocks.map((block) => standard(block)));
const [ONE, TWO, THREE] = ["one", "two", "three"].map((name, i) => file(3, name, filler(20 + i)));
const turbo = (data, pilot, pauseMs = 500) =>
  bytes(0x11, ...[pilot, 667, 735, 855, 1710, 3223].map(u16), 8, u16(pauseMs), u24(data.length), data);
const info = (...fields) => {
  const body = bytes(fields.length, ...fields.map(([id, words]) => bytes(id, words.length, words)));
  return bytes(0x32, u16(body.length), body);
};
const csw = (pulses, compression = 1) => {
  const data = bytes(
    ...pulses.map((length) => (length < 256 * 79 ? Math.round(length / 79) : bytes(0, u32(length / 79)))),
  );
  return sized(
    0x18,
    u16(0),
    u24(44_304),
    compression,
    u32(pulses.length),
    compression === 2 ? deflateSync(data) : data,
  );
};
const asTzx = (tape) => writeTape(tape, "tzx").bytes;

/** A loader's blocks, each spelt in a way that our writer would not choose. */
const CUSTOM = bytes(
  0x21,
  4,
  "Fast",
  loop(3, tone(2100, 1), sequence(700, 700)),
  tone(2100, 300),
  sequence(700, 700),
  pureData(500, 1000, saved(0xff, filler(9)), 8, 20),
  0x22,
  turbo(saved(0xff, filler(5)), 2168),
  csw([800, 900, 1000, 1100], 2),
  pause(300),
);
const GAME = bytes(text("Game"), inTzx(program("game", ["RANDOMIZE USR 30000"])), CUSTOM);

describe("editing a TZX leaves byte for byte", () => {
  const about = info([0, "Club"], [0x42, "odd"]);
  const tape = readTape(tzx(about, inTzx(ONE), GAME, inTzx(TWO)));

  test("everything, when nothing is asked", () => {
    expect(asTzx(editTape(tape, {}))).toEqual(tzx(about, inTzx(ONE), GAME, inTzx(TWO)));
  });

  test("the files that it moves, with their notes, clicks and custom signal", () => {
    expect(asTzx(editTape(tape, { keep: [4, 1, 2, 3] }))).toEqual(tzx(about, inTzx(TWO), GAME));
  });

  test("all but the header that it renames", () => {
    const renamed = file(3, "\x60 and \x7f", filler(21));
    expect(asTzx(editTape(tape, { rename: { 4: "£ and ©" } }))).toEqual(tzx(about, inTzx(ONE), GAME, inTzx(renamed)));
  });

  test("each title that it cuts out, which remembers where it came from", () => {
    const titles = splitTape(readTape(tzx(info([0, "Club"]), inTzx(ONE), GAME, inTzx(program("last", ["STOP"])))));
    expect(titles.map(({ fileName, files }) => [fileName, files])).toEqual([
      ["one", [0]],
      ["game", [1, 2, 3]],
      ["last", [4]],
    ]);
    expect(asTzx(titles[1].tape)).toEqual(tzx(info([8, "Club"]), GAME));
  });

  test("the tapes that it joins", () => {
    expect(asTzx(joinTapes([readTape(tzx(GAME)), readTape(tap(...ONE))]))).toEqual(tzx(GAME, inTzx(ONE)));
  });

  test("but not a block that a program has changed", () => {
    const [block] = readTape(tzx(turbo(ONE[1], 2000))).blocks;
    expect(asTzx(createTape([{ ...block, pauseMs: 7 }]))).toEqual(tzx(turbo(ONE[1], 2000, 7)));
  });
});

test("editing a PZX leaves its chunks as they were", () => {
  const chunks = (data) =>
    bytes(
      chunk("PULS", ...[0x8000 | 4000, 2168, 0x8000 | 4063, 2168, 667, 735].map(u16)),
      chunk("DATA", u32(2 ** 31 + 8 * data.length), u16(945), 2, 2, ...[855, 855, 1710, 1710].map(u16), data),
      chunk("PAUS", u32(3_500_000)),
    );
  const edited = editTape(readTape(pzx(...[...ONE, ...TWO].map(chunks))), { keep: [1, 0], rename: { 0: "uno" } });
  expect(writeTape(edited, "pzx").bytes).toEqual(pzx(...[...TWO, ...file(3, "uno", filler(20))].map(chunks)));
});

describe("files can be cut out of", () => {
  test.each([
    ["a tape that jumps", tzx(jump(4), inTzx(TWO), jump(4), inTzx(ONE), jump(-5), inTzx(THREE))],
    ["one long recording", tzx(csw([...ONE, ...TWO, ...THREE].flatMap((block) => [...romPulses(block), 3_500_000])))],
    ["a loop", tzx(loop(2, inTzx([...ONE, ...TWO])), inTzx(THREE))],
    ["one group", tzx(0x21, 1, "A", inTzx([...ONE, ...TWO, ...THREE]), 0x22)],
  ])("%s", (_, image) => {
    const edited = editTape(readTape(image), { keep: [2, 0], rename: { 0: "first" } });
    expect(writeTape(edited, "tap").bytes).toEqual(tap(...THREE, ...file(3, "first", filler(20))));
    expect(edited.blocks.filter(({ kind }) => /group|jump/.test(kind))).toEqual([]);
  });
});

test("a new description moves no jump off its target", () => {
  const tape = readTape(tzx(info([0, "Old"], [3, "1983"]), jump(3), inTzx(TWO), inTzx(ONE)));
  const edited = readTape(asTzx(editTape(tape, { title: "New", author: "Me", year: "" })));
  expect(edited.blocks[0].fields).toEqual([
    { name: "Title", text: "New" },
    { name: "Author", text: "Me" },
  ]);
  expect(signal(edited)).toEqual(signal(tape));
  expect(signal(editTape(tape, { title: "", year: "" }))).toEqual(signal(tape));
});

test("a file that ended its tape gets a pause when another follows it", () => {
  const abrupt = readTape(tzx(inTzx(ONE), standard(TWO[0]), standard(TWO[1], 0)));
  expect(editTape(abrupt, { keep: [1, 0] }).blocks[2]).toEqual({ kind: "pause", tstates: 3_500_000 });
  expect(joinTapes([abrupt, abrupt]).blocks[4]).toEqual({ kind: "pause", tstates: 3_500_000 });
});

test("a tape that goes round for ever plays once when another is joined to it", () => {
  const joined = joinTapes([readTape(tzx(inTzx(ONE), jump(-2))), readTape(tap(...TWO))]);
  expect(signal(joined)).toEqual(signal(readTape(tap(...ONE, ...TWO))));
});

test("renaming does not mend a damaged header", () => {
  const tape = readTape(tap(ONE[0].with(18, ONE[0][18] ^ 1), ONE[1]));
  expect(editTape(tape, { rename: { 0: "new" } }).files).toMatchObject([{ name: "new", health: "damaged" }]);
});

test("the record of damage goes with its file", () => {
  const blank = file(3, "blank", new Uint8Array(200));
  const { samples, at } = record([...ONE, ...blank].map((block) => blockPulses(block)));
  silence(samples, at(3, pulseOfBit(800)), 0.02);
  const heard = readTape(wav([samples]));
  const healths = (tape) => readTape(asTzx(tape)).files.map(({ health }) => health);
  expect(splitTape(heard).map(({ tape }) => healths(tape))).toEqual([["good"], ["damaged"]]);
  expect(healths(editTape(heard, { keep: [1, 0], rename: { 1: "x" } }))).toEqual(["damaged", "good"]);
  expect(healths(joinTapes([heard, heard]))).toEqual(["good", "damaged", "good", "damaged"]);
});

test.each([
  [{ keep: [3] }, /no file 4: the tape has 2 files/],
  [{ rename: { 1: "x" } }, /File 2 has no header/],
  [{ rename: { 0: "elevenchars" } }, /longer than ten characters/],
  [{ rename: { 0: "né" } }, /has no "é"/],
])("%j is refused with the reason", (edits, reason) => {
  expect(() => editTape(readTape(tap(...ONE, TWO[1])), edits)).toThrow(reason);
});

test("a mutated tape splits into titles that hold all its files, or is refused", () => {
  const original = tzx(info([0, "Club"]), loop(2, inTzx(ONE)), GAME, jump(1), inTzx(TWO));
  const contents = (files) => files.map(({ data }) => data.join());
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), { maxLength: 3 }), (edits) => {
      const mutant = edits.reduce((image, [at, byte]) => image.with(at, byte), original);
      try {
        const tape = readTape(mutant);
        expect(splitTape(tape).flatMap((title) => contents(title.tape.files))).toEqual(contents(tape.files));
      } catch (error) {
        if (!(error instanceof TapeError)) throw error;
      }
    }),
    { seed: 16, numRuns: 200 },
  );
});

test.skipIf(lacks("tzxlist", "tapeconv"))(
  "Fuse's utilities read an edited rescue, with its notes, in each format",
  () => {
    const { samples, at } = record([...ONE, ...TWO].map((block) => blockPulses(block)));
    silence(samples, at(3, pulseOfBit(80)), 0.02);
    const tape = editTape(readTape(wav([samples])), { keep: [1, 0], title: "Side A", year: "1985" });
    const path = scratch();
    for (const format of ["tzx", "pzx", "tap"]) {
      writeFileSync(path(`a.${format}`), writeTape(tape, format).bytes);
      const listed = execFileSync("tzxlist", [path(`a.${format}`)], { encoding: "utf8" });
      expect(listed.includes("The next block is damaged")).toBe(format !== "tap");
    }
  },
);

describe("names for files", () => {
  test.each([
    ["../../etc", "etc"],
    ["a/b\\c:d*", "a_b_c_d"],
    [" -rf", "rf"],
    ["con", "con_"],
    ["LPT1.x", "LPT1_.x"],
    ["dots...", "dots"],
    ["▛▜??", "untitled"],
    ["España 2", "España 2"],
  ])("%j becomes %j", (name, expected) => {
    expect(safeFileNames([name])).toEqual([expected]);
  });

  test("differ even where case is ignored, and leave a real name to its owner", () => {
    expect(safeFileNames(["Game", "GAME", "game-2", "game", "", "?"])).toEqual([
      "Game",
      "GAME-3",
      "game-2",
      "game-4",
      "untitled",
      "untitled-2",
    ]);
  });
});
