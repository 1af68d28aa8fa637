import { describe, expect, test } from "vitest";
import { chooseModel, findBetterModel } from "../../src/check/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { bytes, file, filler, standard, tzx } from "../tape/make.ts";
import { program, tapeOf, withCode } from "./programs.ts";

const modelOf = async (tape, options?) => (await chooseModel(tape, options)).model;
const RET = 0xc9;
const FOR_EVER = [0x18, 0xfe];

describe("from what is written on the tape", () => {
  test.each([
    ["128", [0, 1, 0, 0, 3, 1]],
    ["48", [0, 3, 2, 0, 1, 0]],
    ["48", [0, 0, 0]],
    ["ts2068", [0, 7, 0]],
    ["plus2a", [0, 5, 1]],
    ["128", [0, 1, 3]],
    ["128", [3, 0, 1]],
  ])("the hardware list chooses %s for %j", async (model, entries) => {
    const blocks = program("a", ["PRINT 1"]).map((block) => standard(block));
    expect(await modelOf(readTape(tzx(bytes(0x33, entries.length / 3, entries), ...blocks)))).toBe(model);
  });

  test.each([
    ["ts2068", "SOUND 8,15", "ts2068"],
    ["ts2068", "PRINT FREE", "ts2068"],
    ["ts2068", "OUT 245,8: OUT 246,15"],
    ["ts2068", 'RANDOMIZE USR VAL "100": LOAD "a.C1"CODE'],
    ["ts2068", "PRINT PEEK 26710"],
    ["ts2068", "REM for the T/S 2068"],
    ["128", 'PLAY "abc"', "128"],
    ["128", 'OUT VAL "32765",17'],
    ["128", "OUT 65533,8: OUT 49149,15"],
    ["tc2048", "OUT 255,6"],
    ["48", "OUT 254,2: OUT 255,0: OUT 32765,48"],
    ["48", 'PRINT "{|}~ OUT 255,6": REM OUT 32765,17 ~'],
  ])("%s is chosen for %s", async (model, text, dialect = "48") => {
    expect(await modelOf(tapeOf(program("a", [text], dialect)))).toBe(model);
  });

  test("code in a REM line, called where a TS2068 has it, chooses that", async () => {
    const choice = await chooseModel(tapeOf(program("a", ["REM xxxxxxxx", "RANDOMIZE USR 26715"])));
    expect(choice).toEqual({ model: "ts2068", reason: expect.stringContaining("REM line") });
  });

  test("each program has its own model, and a loader has that of the program that it loads", async () => {
    const tape = tapeOf(program("a", ["PRINT 1"]), program("b", ['LOAD ""']), program("c", ["OUT 255,2"]));
    expect([await modelOf(tape), await modelOf(tape, { file: 1 }), await modelOf(tape, { file: "c" })]).toEqual([
      "48",
      "tc2048",
      "tc2048",
    ]);
  });
});

describe("from a trial load", () => {
  // Each port's number is worked out, so that no search of the bytes could find it.
  test.each([
    ["128", [0x06, 0x7f, 0x0e, 0xfd, 0x3e, 0x13, 0xed, 0x79]],
    ["tc2048", [0x3e, 0x01, 0x3c, 0xd3, 0xff]],
    ["ts2068", [0x3e, 0x08, 0xd3, 0xf5, 0x3c, 0xd3, 0xf6]],
    ["48", [0x3e, 0x02, 0xd3, 0xfe]],
  ])("code that writes to the ports of %s chooses it", async (model, code) => {
    expect(await modelOf(tapeOf(withCode(code, RET)))).toBe(model);
  });

  test("paging code counts while the program may yet reach it, and not once it has ended", async () => {
    const paging = [0x01, 0xfd, 0x7f, 0xed, 0x79];
    expect(await modelOf(tapeOf(withCode(FOR_EVER, paging)))).toBe("128");
    expect(await modelOf(tapeOf(withCode(RET, paging)))).toBe("48");
  });

  test("without a trial, more than a 48K can hold chooses the 128K", async () => {
    const tape = tapeOf(withCode(RET), ...[1, 2].map(() => file(3, "more", filler(40_000))));
    expect(await modelOf(tape, { trial: false })).toBe("128");
  });

  // PROG's high byte is 104 on a TS2068 and 92 on the others.
  const fussy = program("fussy", ["IF PEEK 23636<100 THEN RETURN", "GO TO 20"]);

  test("a program that fails on one model is offered one on which it runs", async () => {
    expect(await findBetterModel(tapeOf(fussy), 0, "48")).toEqual({
      model: "ts2068",
      reason: expect.stringContaining("7 RETURN without GO"),
    });
  });

  test("a program that needs a 128K's keywords is offered one, unless it is on one of that family", async () => {
    const tape = tapeOf(file(0, "a", bytes(0, 10, 2, 0, 0xa3, 13), 10));
    expect(await findBetterModel(tape, 0, "48")).toMatchObject({ model: "128" });
    expect(await findBetterModel(tape, 0, "plus2")).toBeUndefined();
  });

  test("a program that fails everywhere, or only after some typing, is offered none", async () => {
    expect(await findBetterModel(tapeOf(program("a", ["PRINT 1/0"])), 0, "48")).toBeUndefined();
    expect(await findBetterModel(tapeOf(program("a", ["INPUT a", "PRINT 1/a"])), 0, "48")).toBeUndefined();
  });
});
