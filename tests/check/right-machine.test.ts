import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkTape, chooseModel } from "../../src/check/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { writeTape } from "../../src/tape/index.ts";
import { jszx, scratch } from "../cli/jszx.ts";
import { bytes, file } from "../tape/make.ts";
import { lines, program, tapeOf, withCode } from "./programs.ts";

const modelOf = async (tape, options?) => (await chooseModel(tape, options)).model;
const RET = 0xc9;
/** LD A,2; CALL the routine that opens a channel; CALL the one that clears the screen. */
const callsRom = (open, clear) => [0x3e, 2, 0xcd, open & 255, open >> 8, 0xcd, clear & 255, clear >> 8, RET];
const [FOR_TIMEX, FOR_SPECTRUM] = [callsRom(0x1230, 0x08a6), callsRom(0x1601, 0x0d6b)];
const calledLater = (code) => [
  ...program("a", ['CLEAR 32767: LOAD ""CODE', "PAUSE 0: RANDOMIZE USR 32768"]),
  ...file(3, "code", bytes(code), 32_768),
];

describe("machine code", () => {
  test("goes to the ROM whose routines it calls, though it has not yet been called", async () => {
    expect(await chooseModel(tapeOf(calledLater(FOR_TIMEX)))).toMatchObject({
      model: "ts2068",
      reason: expect.stringContaining("calls"),
    });
    expect(await modelOf(tapeOf(calledLater(FOR_SPECTRUM)))).toBe("48");
  });

  test("is read in DATA statements too", async () => {
    const poker = program("a", [
      "PAUSE 0",
      "FOR i=0 TO 8: READ b: POKE 40000+i,b: NEXT i: RANDOMIZE USR 40000",
      `DATA ${FOR_TIMEX}`,
    ]);
    expect(await modelOf(tapeOf(poker))).toBe("ts2068");
  });

  test("that calls nothing goes where it does not hang", async () => {
    // LD A,(PROG+1); CP 68; RET Z; DI; HALT.
    const fussy = [0x3a, 0x54, 0x5c, 0xfe, 0x68, 0xc8, 0xf3, 0x76];
    const blocks = [
      ...program("a", ['CLEAR 32767: LOAD ""CODE', "RANDOMIZE USR 32768: INPUT a"]),
      ...file(3, "c", bytes(fussy), 32_768),
    ];
    expect(await modelOf(tapeOf(blocks))).toBe("ts2068");
  });

  test("that calls nothing follows the other programs on its tape", async () => {
    expect(await modelOf(tapeOf(calledLater([RET]), program("b", ["SOUND 8,15"], "ts2068")))).toBe("ts2068");
  });

  test("for the Spectrum outweighs a REM that names the TS2068, if it fails there", async () => {
    const loader = program("a", [
      "REM for the TS2068 with the other ROM",
      'CLEAR 25999: LOAD ""CODE',
      "RANDOMIZE USR 32768: INPUT a",
    ]);
    expect(await modelOf(tapeOf(loader, file(3, "c", bytes(FOR_SPECTRUM), 32_768)))).toBe("48");
  });

  test("for another ROM than the one that was asked for gets a note", async () => {
    const { value } = await checkTape(tapeOf(calledLater(FOR_TIMEX)), { machine: "48" }).next();
    expect(value).toMatchObject({ machine: "48", notes: [expect.stringContaining("TS2068's ROM")] });
  });

  test("that tries the 128K's paging stays on the 48K if its name says so, and it runs there", async () => {
    // LD BC,7FFD; LD A,11; OUT (C),A; one red cell; then EI and HALT for ever.
    const tape = tapeOf(withCode(0x01, 0xfd, 0x7f, 0x3e, 0x11, 0xed, 0x79, 0x32, 0, 0x58, 0xfb, 0x76, 0x18, 0xfc));
    expect((await chooseModel(tape, { name: "tests-48k.tap" })).model).toBe("48");
    expect((await chooseModel(tape, { name: "tests-48k-128k.tap" })).model).toBe("128");
  });

  test.each([
    ["THIS PROGRAM WILL ONLY RUN ON A 128K SPECTRUM", "128"],
    ["128K only!", "128"],
    ["Only 3 lives, and 128 rooms", "48"],
  ])("that says %j goes to the %s", async (message, model) => {
    expect(await modelOf(tapeOf(program("a", ["RANDOMIZE USR 82", `PRINT "${message}"`, "PAUSE 0"])))).toBe(model);
  });

  test("that crashes a 128K by reading its paging port goes to the +2A", async () => {
    // DI; LD BC,7FFD; IN A,(C); then RST 0 if what is at C000 has gone; else one red cell, EI and HALT for ever.
    const code = [0xf3, 0x01, 0xfd, 0x7f, 0xed, 0x78, 0x3a, 0, 0xc0, 0xfe, 18, 0xc2, 0, 0, 0x32, 0, 0x58, 0xfb, 0x76];
    const loader = ['CLEAR 32767: LOAD ""CODE', "POKE 23388,17: OUT 32765,17: POKE 49152,18: RANDOMIZE USR 32768"];
    const tape = tapeOf(program("a", loader), file(3, "code", bytes(code, 0x18, 0xfd), 32_768));
    expect(await modelOf(tape)).toBe("plus2a");
  });

  test("that writes a row of keys to port FD stays on the 48K", async () => {
    // Prints a star, then for ever: LD A,7F; OUT (FD),A; IN A,(FE).
    const game = withCode(0x3e, 2, 0xcd, 0x01, 0x16, 0x3e, 0x2a, 0xd7, 0x3e, 0x7f, 0xd3, 0xfd, 0xdb, 0xfe, 0x18, 0xf8);
    expect(await modelOf(tapeOf(game))).toBe("48");
    // The name asks for a 128K, where the write shows the empty second screen.
    expect(await modelOf(tapeOf(game), { name: "game 128.tap" })).toBe("48");
  });
});

test("a © in line 0, and a slip for port 65533, are no signs of a Timex", async () => {
  const notice = bytes(0, 0, 4, 0, 0x7f, "me", 13, lines(["OUT 65535,2"]));
  expect(await modelOf(tapeOf(file(0, "a", notice, 10)))).toBe("48");
});

describe("USR 0 mode", () => {
  const banks = [file(3, "one", bytes(11), 49_152), file(3, "three", bytes(33), 49_152)];
  const demo = (page) => {
    const texts = [
      "CLEAR 32767: LET p=32765",
      `${page(17)}: LOAD ""CODE`,
      `${page(19)}: LOAD ""CODE`,
      `${page(17)}: PRINT "got ";PEEK 49152`,
    ];
    return tapeOf(program("demo", texts), ...banks);
  };

  test.each([
    [true, (value) => `OUT 32765,${value}`],
    [true, (value) => `OUT p,${value}`],
    [undefined, (value) => `POKE 23388,${value}: OUT 32765,${value}`],
  ])("is %s for a loader that pages with %s", async (usr0, page) => {
    expect(await chooseModel(demo(page))).toMatchObject({ model: "128" });
    expect((await chooseModel(demo(page))).usr0).toBe(usr0);
    await (await Spectrum.open(demo(page))).waitForText("got 11");
  });

  test("is not chosen for BASIC that pages in the 128K editor's ROM", async () => {
    expect(await chooseModel(tapeOf(program("a", ["OUT 32765,5"])))).toEqual({
      model: "128",
      reason: expect.any(String),
    });
  });

  test("is chosen on a 128K that was asked for, and can be asked for by itself", async () => {
    await (
      await Spectrum.open(
        demo((value) => `OUT 32765,${value}`),
        { machine: "plus2a" },
      )
    ).waitForText("got 11");
    const empty = await Spectrum.open(undefined, { usr0: true });
    expect([empty.machine.model.id, empty.screen.shows("1982 Sinclair")]).toEqual(["128", true]);
    await expect(Spectrum.open(undefined, { usr0: true, machine: "48" })).rejects.toThrow("no USR 0 mode");
  });
});

describe("a preferred model", () => {
  test.each([
    ["ts2068", "ts2068", program("a", ["PRINT 1"])],
    ["ts2068", "ts2068", calledLater([RET])],
    ["ts2068", "48", calledLater(FOR_SPECTRUM)],
    ["ts2068", "48", program("a", ["PAUSE 0", "RANDOMIZE USR 23760"])],
    ["ts2068", "128", program("a", ['PLAY "a"'], "128")],
    ["plus2", "plus2", program("a", ['PLAY "a"'], "128")],
    ["128", "ts2068", calledLater(FOR_TIMEX)],
  ])("%s gives %s", async (prefer, model, blocks) => {
    expect(await modelOf(tapeOf(blocks), { prefer })).toBe(model);
  });

  test("is an option of run", async () => {
    const at = scratch();
    writeFileSync(at("a.tap"), writeTape(tapeOf(program("a", ['PRINT "prog ";PEEK 23636'])), "tap").bytes);
    expect((await jszx("run", at("a.tap"), "--prefer", "ts2068")).stdout).toContain("prog 104");
  });
});
