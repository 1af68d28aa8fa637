import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { readTape } from "../../src/index.ts";
import { program } from "../check/programs.ts";
import { bytes, file, filler, saved, tap, u16 } from "../tape/make.ts";
import { blockPulses, pulseOfBit, record, silence, wav } from "../tape/recording/cassette.ts";
import { jszx, scratch } from "./jszx.ts";

/** One red pixel at the top left, on bright yellow. */
const SCREEN = new Uint8Array(6912).fill(0x72, 6144).with(0, 0x80);
const GAME = [
  ...program("game", ['LOAD "pic" SCREEN$', 'LOAD "" CODE', "RANDOMIZE USR 30000"]),
  ...file(3, "pic", SCREEN, 16_384),
  ...file(3, "code", filler(100), 30_000),
  saved(0xff, filler(30)),
];
const [OTHER, TWIN] = [program("../x", ["STOP"]), program("GAME", ["PRINT 1"])];

function folderOf(files = {}) {
  const at = scratch();
  for (const [name, contents] of Object.entries({ "club.tap": tap(...GAME, ...OTHER, ...TWIN), ...files }))
    writeFileSync(at(name), contents);
  return at;
}
const read = (path) => new Uint8Array(readFileSync(path));
const filesOf = (path) => readTape(read(path)).files;

test("tape list numbers the files as the other commands do", async () => {
  expect((await jszx("tape", "list", folderOf()("club.tap"))).stdout).toMatch(
    /^No\. .*\n +1 +1 +game .*\n +2 +3 +pic /m,
  );
});

describe("tape split", () => {
  test("writes each title whole, under a safe name of its own", async () => {
    const at = folderOf();
    expect(await jszx("tape", "split", at("club.tap"), "-o", at("new/out"), "--format", "tap")).toMatchObject({
      status: 0,
      stderr: "",
    });
    expect(readdirSync(at("new/out")).sort()).toEqual(["GAME-2.tap", "game.tap", "x.tap"]);
    expect(read(at("new/out/game.tap"))).toEqual(tap(...GAME));
    expect(read(at("new/out/GAME-2.tap"))).toEqual(tap(...TWIN));
  });

  test("writes nothing if a name is taken, unless it is forced, and never replaces its input", async () => {
    const at = folderOf({ "x.tzx": "mine", "game.tap": tap(...GAME) });
    expect(await jszx("tape", "split", at("club.tap"), "-o", at())).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/x\.tzx exists.*--force/),
    });
    expect(readdirSync(at()).sort()).toEqual(["club.tap", "game.tap", "x.tzx"]);
    expect((await jszx("tape", "split", at("club.tap"), "-o", at(), "--force")).status).toBe(0);
    expect(filesOf(at("x.tzx"))).toHaveLength(1);
    expect((await jszx("tape", "split", at("game.tap"), "-o", at(), "--force", "--format", "tap")).stderr).toMatch(
      /is the input/,
    );
  });

  test("makes exact titles of two damaged takes, and each records its own repair", async () => {
    const take = (byte) => {
      const { samples, at } = record([...file(3, "code", filler(100)), ...TWIN].map((block) => blockPulses(block)));
      silence(samples, at(1, pulseOfBit(8 * byte)), 0.02);
      return wav([samples]);
    };
    const at = folderOf({ "a.wav": take(20), "b.wav": take(70) });
    const { stdout, status } = await jszx(
      "tape",
      "split",
      at("a.wav"),
      "--take",
      at("b.w*"),
      "--repair",
      "-o",
      at("out"),
    );
    expect([status, stdout]).toEqual([0, expect.stringMatching(/code\.tzx +1 +repaired\n.*GAME\.tzx +2 +good/)]);
    expect(filesOf(at("out/code.tzx"))).toMatchObject([{ data: filler(100), health: "repaired" }]);
    expect((await jszx("tape", "list", at("out/code.tzx"))).stdout).toMatch(
      /^repair: .* is a repair, made by piecing/m,
    );
    expect((await jszx("tape", "split", at("a.wav"), "-o", at("plain"))).status).toBe(1);
  });

  test("gives sound that reads back as the title", async () => {
    const at = folderOf({ "two.tap": tap(...OTHER, ...TWIN) });
    await jszx("tape", "split", at("two.tap"), "-o", at("out"), "--format", "wav");
    expect(readTape(read(at("out/GAME.wav"))).records.map(({ data }) => data)).toEqual(TWIN);
  });
});

describe("tape edit", () => {
  test("keeps, drops and renames by the numbers of the input", async () => {
    const at = folderOf();
    const flags = "--keep 6,1-4 --drop 3 --rename 6=a=b --rename 2=new --title Best --year 1985".split(" ");
    const { status, stderr } = await jszx("tape", "edit", at("club.tap"), "-o", at("a.tzx"), ...flags);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/game still says LOAD "pic"/)]);
    expect(filesOf(at("a.tzx")).map(({ name }) => name)).toEqual(["a=b", "game", "new", ""]);
    expect((await jszx("tape", "list", at("a.tzx"))).stdout).toContain("Title: Best; Year: 1985");
  });

  test.each([
    ["--keep 7", /no file 7: the tape has 6 files/],
    ["--keep 1-999999999", /no file 999999999/],
    ["--keep 0", /as in 3,1,5-7/],
    ["--keep 3-1", /as in 3,1,5-7/],
    ["--drop 1-6", /leaves no file/],
    ["--rename 9=x", /no file 9/],
    ["--rename 4=x", /File 4 has no header/],
    ["--rename x", /as in 2=HANGMAN/],
  ])("%s is refused, and nothing is written", async (flags, reason) => {
    const at = folderOf();
    expect(await jszx("tape", "edit", at("club.tap"), "-o", at("a.tzx"), ...flags.split(" "))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(reason),
    });
    expect(readdirSync(at())).toEqual(["club.tap"]);
  });
});

describe("tape join", () => {
  test("takes the files of a +3 disk", async () => {
    const at = scratch();
    await jszx("run", "--machine", "plus3", "--type", '1 cls\nsave "one"\n', "--save-disk", at("a.dsk"));
    expect(await jszx("tape", "join", at("a.dsk"), "-o", at("a.tap"))).toMatchObject({ status: 0 });
    expect((await jszx("basic", "list", at("a.tap"))).stdout).toMatch(/^ *1 CLS/m);
  });

  test("takes a listing, a screen, binaries and a tape", async () => {
    const at = folderOf({
      "go.bas": "10 PRINT 1\n",
      "títle-screen.scr": SCREEN,
      "a.bin": filler(9),
      "b.bin": filler(3),
      "me@home.tap": tap(...TWIN),
    });
    const inputs = ["go.bas", "títle-screen.scr", "?.bin@0x8000", "me@home.tap"].map((name) => at(name));
    expect(await jszx("tape", "join", ...inputs, "-o", at("all.tap"))).toMatchObject({ status: 0, stderr: "" });
    expect(filesOf(at("all.tap"))).toMatchObject([
      { name: "go", type: "program" },
      { name: "title-scre", address: 16_384, data: SCREEN },
      { name: "a", address: 32_768, data: filler(9) },
      { name: "b" },
      { name: "GAME" },
    ]);
  });

  test.each([
    ["a.bin", /a\.bin@32768/],
    ["a.bin@65530", /a\.bin: 300 bytes do not fit/],
    ["a.bin@high", /whole number/],
    ["none.bin@0", /no such file/],
    ["all.tap", /is the input/],
  ])("%s is refused", async (input, reason) => {
    const at = folderOf({ "a.bin": filler(300), "all.tap": tap(...TWIN) });
    expect(await jszx("tape", "join", at(input), "-o", at("all.tap"))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(reason),
    });
    expect(read(at("all.tap"))).toEqual(tap(...TWIN));
  });
});

describe("tape extract", () => {
  const small = (value) => [0, 0, value, 0, 0];
  const extras = tap(
    ...file(1, "scores", bytes(2, u16(2), u16(2), ...[1, 2, 3, 4].map(small)), 0x8100),
    ...file(2, "words", bytes(2, u16(2), u16(5), "cat  horse"), 0xd700),
    ...file(3, "letter", bytes("Dear editor,".padEnd(64), "".padEnd(64), "  It costs \x605.".padEnd(64)), 32_000),
  );

  test("writes every file's bytes, and a listing or a picture where there is one", async () => {
    const at = folderOf();
    expect((await jszx("tape", "extract", at("club.tap"), "-o", at("out"))).status).toBe(0);
    expect(readdirSync(at("out")).sort().join(" ")).toBe(
      "GAME-2.bas GAME-2.bin code.bin file-4.bin game.bas game.bin pic.bin pic.png x.bas x.bin",
    );
    expect(read(at("out/code.bin"))).toEqual(filler(100));
    expect(readFileSync(at("out/game.bas"), "utf8")).toMatch(/10 LOAD "pic" ?SCREEN\$/);
    const { width, height, data } = decode(read(at("out/pic.png")));
    expect([width, height, ...data.subarray(0, 8)]).toEqual([256, 192, 255, 0, 0, 255, 255, 255, 0, 255]);
  });

  test("writes arrays and a Tasword document as text", async () => {
    const at = folderOf({ "more.tap": extras });
    await jszx("tape", "extract", at("more.tap"), "-o", at("out"));
    expect(["scores", "words", "letter"].map((name) => readFileSync(at(`out/${name}.txt`), "utf8"))).toEqual([
      "DIM a(2,2)\n1, 2\n3, 4\n",
      "DIM w$(2,5)\ncat\nhorse\n",
      "Dear editor,\n\n  It costs £5.\n",
    ]);
  });

  test("refuses a file or standard output as its folder, and a name that is taken", async () => {
    const at = folderOf();
    mkdirSync(at("out/pic.png"), { recursive: true });
    for (const [folder, reason] of [
      [at("club.tap"), /needs a folder/],
      ["-", /needs a folder/],
      [at("out"), /pic\.png exists/],
    ]) {
      expect(await jszx("tape", "extract", at("club.tap"), "-o", folder)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(reason),
      });
    }
  });
});

describe("--salvage", () => {
  const LINES = program(
    "lines",
    Array.from({ length: 12 }, (_, i) => `PRINT "this is line ${i + 1}"`),
  );

  test("makes a program that loads of a damaged recording, which is never called good", async () => {
    const { samples, at: timeOf } = record(LINES.map((block) => blockPulses(block)));
    silence(samples, timeOf(1, pulseOfBit(8 * 100)), 0.1);
    const at = folderOf({ "a.wav": wav([samples]) });
    expect((await jszx("tape", "convert", at("a.wav"), at("plain.tzx"))).stderr).toMatch(/With --salvage/);
    for (const input of ["a.wav", "plain.tzx"]) {
      expect(await jszx("tape", "convert", at(input), at("a.tzx"), "--salvage")).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/is a salvage.* 50/),
      });
      expect(filesOf(at("a.tzx"))).toMatchObject([{ name: "lines", health: "repaired" }]);
    }
    expect((await jszx("tape", "convert", at("a.wav"), at("a.tap"), "--salvage")).stderr).toMatch(
      /TAP cannot hold the record/,
    );
  });

  test("gives headerless BASIC a header, and says when there is nothing to do", async () => {
    const at = folderOf({ "bare.tap": tap(LINES[1]) });
    expect((await jszx("tape", "split", at("bare.tap"), "-o", at("out"), "--salvage")).status).toBe(0);
    expect(filesOf(at("out/file 1.tzx"))).toMatchObject([{ type: "program", health: "repaired" }]);
    expect((await jszx("tape", "convert", at("club.tap"), at("a.tzx"), "--salvage")).stderr).toMatch(/no BASIC here/);
  });
});
