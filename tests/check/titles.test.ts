import { describe, expect, test } from "vitest";
import { listFile, salvageTape } from "../../src/basic/index.ts";
import { checkTape, findTitles } from "../../src/check/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { aerco } from "../tape/disks/images.ts";
import { bytes, file, filler, saved } from "../tape/make.ts";
import { lines, program, tapeOf, withCode } from "./programs.ts";

const titles = (...files) => findTitles(tapeOf(...files)).map(({ files }) => files.join());
const code = file(3, "code", filler(100));
const plain = program("plain", ["PRINT 1"]);

async function verdicts(...files) {
  const found = [];
  for await (const { verdict } of checkTape(tapeOf(...files), { machine: "48" })) found.push(verdict);
  return found;
}

/** Line 20 has a number that ends LIST, until line 10 has mended it. */
function selfMending(first = "POKE 23780,0") {
  const text = lines([first, "GO TO 30", 'LOAD ""CODE', 'LOAD ""']);
  text[4 + text[2]] = 0xff;
  return file(0, "hidden", text, 10);
}

describe("a loader that is protected against LIST keeps its files", () => {
  test("behind a false line number", () => {
    expect(titles(selfMending(), code, plain, plain)).toEqual(["0,1,2", "3"]);
  });

  test("in a line whose length is 0", () => {
    const text = bytes(0, 0, 0, 0, lines(['LOAD ""CODE: RANDOMIZE USR 32768']).subarray(4));
    expect(titles(file(0, "zero", text, 0), code, [saved(0xff, filler(9))], plain)).toEqual(["0,1,2", "3"]);
  });

  test("behind backspaces", () => {
    const body = bytes(8, 8, 8, lines(['BORDER 0: LOAD ""CODE']).subarray(4));
    expect(titles(file(0, "back", bytes(0, 0, body.length, 0, body), 0), code, plain)).toEqual(["0,1", "2"]);
  });

  test("in stages that its own code loads, until a whole game is in", () => {
    const body = bytes(lines(["PRINT USR 23773"]).subarray(4, -1), ":!", 0x80, 0x81, 0x0d);
    const stage = (length) => [...file(0, "stage", bytes(0, 0, body.length, 0, body), 0), saved(0xff, filler(length))];
    expect(titles(stage(300), stage(6912), stage(30_000), stage(30_000))).toEqual(["0,1,2,3,4,5", "6,7"]);
  });
});

test("a protected program is not salvaged, and its listing says that it may have no fault", async () => {
  const [whole, broken] = [tapeOf(selfMending()), tapeOf(selfMending("PRINT 1"))];
  expect((await salvageTape(whole)).salvaged).toEqual([]);
  expect((await salvageTape(broken)).salvaged).toMatchObject([{ lines: [10, 30, 40] }]);
  expect((await listFile(whole.files[0])).damage).toContain("protection");
  expect((await listFile(broken.files[0])).damage).not.toContain("protection");
});

describe("a program among a loader's files", () => {
  const loader = program("game", ['LOAD ""CODE', 'LOAD ""CODE']);
  const stray = program("stray", ['LOAD ""CODE']);

  test("stays in the title if the loader passes over it", () => {
    expect(titles(loader, stray, code, code, plain)).toEqual(["0,1,2,3", "4"]);
  });

  test("begins a title if the files behind it are all its own", () => {
    expect(titles(loader, loader, code, code)).toEqual(["0", "1,2,3"]);
    expect(titles(loader, stray, code)).toEqual(["0", "1,2"]);
  });

  test("begins a title if the loader may never come to its LOADs", () => {
    expect(titles(program("menu", ['IF a THEN LOAD ""CODE']), plain, code)).toEqual(["0", "1", "2"]);
  });
});

test("code that draws and jumps to a HALT has stopped, and code that returns with interrupts off has hung", async () => {
  // DI; LD A,12; LD (5800),A.
  const draw = [0xf3, 0x3e, 0x12, 0x32, 0x00, 0x58];
  expect(await verdicts(withCode(draw, 0x18, 0x01, 0x00, 0x76))).toEqual(["runs"]);
  expect(await verdicts(withCode(draw, 0xc9))).toEqual(["crashed"]);
});

test("the line that saved a loader does not take the next title", () => {
  const loader = program("game", ['LOAD ""CODE: RANDOMIZE USR 32768', 'SAVE "game" LINE 1: LOAD ""']);
  expect(titles(loader, code, plain)).toEqual(["0,1", "2"]);
});

test("on a disk, a program has only the data that it names", () => {
  const basic = (name, ...texts) => ({ name, type: 0, data: lines(texts), p1: 10, p2: lines(texts).length });
  const data = (name) => ({ name, type: 3, data: filler(9), p1: 32_768 });
  const menu = basic("menu", 'CAT "Font.bin",: RANDOMIZE USR 32768', 'LOAD "game"');
  const disk = readTape(aerco([menu, data("font"), data("letter"), basic("game", "PRINT 1")]));
  expect(findTitles(disk).map(({ files }) => files.join())).toEqual(["0,1", "2", "3"]);
});

test("a loader that is machine code from its first byte begins a title", () => {
  const text = bytes(0x31, 0xff, 0x7f, 0xf3, lines(["OVER USR 23755"]).subarray(4, -1), 0xc9);
  expect(titles(withCode(0xc9), file(0, "next", text, 10), [saved(0xff, filler(9))])).toEqual(["0,1", "2,3"]);
});
