import { describe, expect, it } from "vitest";
import { SYSVAR } from "../../src/basic-rom/index.ts";
import { createTape, dataBlock, fileBlocks, standardBlock } from "../../src/tape/index.ts";
import { MODEL_IDS } from "../../src/ula/index.ts";
import {
  caller,
  code,
  command,
  OWN_LOAD,
  OWN_ROUTINES,
  open,
  ownRoutines,
  pattern,
  program,
  SPEEDS,
} from "./helpers.ts";

describe("the trap", () => {
  const good = dataBlock(0xff, pattern(20));
  const flipped = standardBlock(good.data.map((byte, i) => (i === 5 ? byte ^ 0x10 : byte)));
  const cases = {
    "a good block": [good, caller(0x556, 0x9000, 20)],
    "a wrong flag": [good, caller(0x556, 0x9000, 20, 0x42)],
    "a bad checksum": [flipped, caller(0x556, 0x9000, 20)],
    "a block that runs out": [good, caller(0x556, 0x9000, 30)],
    "a block that is too long": [good, caller(0x556, 0x9000, 10)],
    "a block that wraps past FFFF": [good, caller(0x556, 0xfff8, 20)],
    "a good verify": [dataBlock(0xff, new Uint8Array(20)), caller(0x556, 0x9000, 20, 0xff, false)],
    "a failed verify": [dataBlock(0xff, Uint8Array.of(0, 0, 7, 0)), caller(0x556, 0x9000, 4, 0xff, false)],
  };

  it.each(Object.keys(cases))("leaves what the ROM leaves at real speed, after %s", async (name) => {
    const [block, bytes] = cases[name];
    const ends = [];
    for (const loadSpeed of SPEEDS) {
      const spectrum = await open([block], { load: false, loadSpeed });
      const { machine } = spectrum;
      machine.poke(0x8000, Uint8Array.from(bytes));
      machine.trap(machine.board.locate(0x800d), () => {
        const { a, f, h, de, ix, sp } = machine.board.cpu;
        const ranOut = name.includes("runs out");
        const memory = [machine.board.read(0x9000, 32), machine.board.read(0xfff8, 8)];
        ends.push({ a: ranOut ? 0 : a, f: ranOut ? f & 0x41 : f, h, de, ix, sp, memory });
      });
      await command(spectrum, "PRINT USR 32768");
    }
    expect(ends).toHaveLength(2);
    expect(ends[0]).toEqual(ends[1]);
  });

  it.each(MODEL_IDS)("gives the same program and variables as real speed on the %s", async (machine) => {
    const blocks = [await program("p", '10 LET a=5: LOAD ""CODE : PRINT PEEK 30001'), code("c", 30000, [1, 99])];
    const [instant, real] = await Promise.all(SPEEDS.map((loadSpeed) => open(blocks, { machine, loadSpeed })));
    for (const spectrum of [instant, real]) {
      expect((await spectrum.waitForReport()).text).toBe("0 OK, 10:3");
      expect(spectrum.screen.lines()).toContain("99");
    }
    expect(instant.machine.program()).toEqual(real.machine.program());
    expect(real.machine.board.frame - instant.machine.board.frame).toBeGreaterThan(600);
  });

  it("does not fire at the same address of another ROM", async () => {
    const spectrum = await open([good], { machine: "128", load: false });
    spectrum.machine.setRegisters({ pc: 0x056b, af: 0x0040, altAf: 0xff01, de: 20, ix: 0x9000 });
    spectrum.machine.step();
    expect(spectrum.machine.board.read(0x9000, 20)).toEqual(new Uint8Array(20));
  });

  it("lets a damaged block give the ROM's own report", async () => {
    const [header, data] = await program("p", "10 PRINT 1");
    const spectrum = await open([header, standardBlock(data.data.map((byte, i) => (i === 3 ? ~byte : byte)))]);
    expect(spectrum.machine.report.text).toBe("R Tape loading error, 0:1");
    expect(spectrum.notes.join()).toMatch(/checksum/);
  });
});

describe("the way to start", () => {
  it.each(["48", "128", "plus2a", "ts2068"])("is RUN for a program with no autostart on the %s", async (machine) => {
    const spectrum = await open([await program("p", '10 PRINT "ran"', null)], { machine });
    expect((await spectrum.waitForReport()).text).toBe("0 OK, 10:1");
  });

  it("is GO TO when variables were saved with it", async () => {
    const lines = (await program("p", "10 PRINT a*2", null))[1].data.slice(1, -1);
    const header = { type: "program", name: "p", parameter1: 32768, parameter2: lines.length } as const;
    const spectrum = await open([fileBlocks(header, Uint8Array.of(...lines, 0x61, 0, 0, 21, 0, 0))]);
    await spectrum.waitForText("42");
  });

  it('is LOAD ""CODE for a screen', async () => {
    const spectrum = await open([code("pic", 16384, pattern(6912))]);
    expect(spectrum.screen.bytes()).toEqual(pattern(6912));
  });

  it.each(["48", "128", "ts2068"])("moves the %s's stack out of the way of CODE that fills memory", async (machine) => {
    const spectrum = await open([code("big", 32768, pattern(32768))], { machine });
    expect(spectrum.machine.board.read(0xff00, 256)).toEqual(pattern(32768).slice(-256));
    expect((await spectrum.waitForReport()).code).toBe("0");
  });

  it("ends when the program's own block is in, before what it loads next", async () => {
    const spectrum = await open([await program("p", '10 LOAD ""CODE'), code("c", 40000, [7])]);
    expect(spectrum.machine.program().program.length).toBeGreaterThan(0);
    expect(spectrum.machine.board.peek(40000)).toBe(0);
  });

  it("says so when the tape ends first", async () => {
    const spectrum = await open([(await program("p", "10 PRINT 1"))[0]]);
    expect(spectrum.notes).toContain("The tape ended before a program had loaded.");
  });

  it("names the tape's files when asked for one that it lacks", async () => {
    await expect(open([await program("one", "1 REM")], { load: "two" })).rejects.toThrow(/no file named "two".*"one"/);
  });
});

describe("a loader of the program's own", () => {
  const turbo = (payload, pauseMs = 1000) => ({
    ...dataBlock(0xff, payload),
    timing: { pilot: 2168, pilotCount: 3223, sync: [667, 735], zero: 513, one: 1026 },
    pauseMs,
  });
  const parts = async (text, isTurbo) => [
    await program("p", `10 CLEAR 32767: LOAD ""CODE : LOAD ""CODE\n${text}`),
    code("loader", OWN_ROUTINES, await ownRoutines(isTurbo)),
    code("call", 0x8000, [...caller(OWN_LOAD, 0x9000, 50), ...[0xaf, 0xdb, 0xfe, 0x2f, 0xe6, 0x1f, 0x28, 0xf8, 0xc9]]),
  ];
  const WAIT_FOR_KEY = 0x8000 + 19;

  it.each(SPEEDS)("reads a turbo block at %s speed, and asks for hurry only if instant", async (loadSpeed) => {
    const spectrum = await open([...(await parts("20 PRINT USR 32768", true)), turbo(pattern(50))], { loadSpeed });
    await spectrum.waitFor(() => spectrum.deck.block === 6 && spectrum.deck.progress > 0.5);
    expect(spectrum.machine.hurry).toBe(loadSpeed === "instant");
    await spectrum.waitForReport();
    expect(spectrum.machine.board.read(0x9000, 50)).toEqual(pattern(50));
    expect(spectrum.deck.playing).toBe(false);
  });

  it.each([0, 1000])("is not overtaken by the tape while it waits for a key, with %i ms gaps", async (pauseMs) => {
    const text = `20 LET a=USR 32768: RANDOMIZE USR ${WAIT_FOR_KEY}: PRINT "ok";a;USR 32768`;
    const blocks = [1, 2].map((seed) => ({ ...dataBlock(0xff, pattern(50, seed)), pauseMs }));
    const spectrum = await open([...(await parts(text, false)), blocks]);
    await spectrum.runFrames(1000);
    expect([spectrum.deck.playing, spectrum.deck.listening]).toEqual([false, false]);
    await spectrum.press("a");
    await spectrum.waitForText("ok11");
    expect(spectrum.machine.board.read(0x9000, 50)).toEqual(pattern(50, 2));
  });

  it("gets the tape started again after a stop block", async () => {
    const stop = { kind: "stop", only48K: false };
    const spectrum = await open([...(await parts('20 PRINT "ok";USR 32768', true)), stop, turbo(pattern(50))]);
    await spectrum.waitForText("ok1");
  });
});

describe("the hand controls", () => {
  it("hold a stopped tape against a waiting loader, until play", async () => {
    const spectrum = await open([await program("p", '10 PRINT "in"')], { loadSpeed: "real", wait: false });
    const { deck } = spectrum;
    await spectrum.waitFor(() => deck.seconds > 1);
    deck.stop();
    const { seconds } = deck;
    await spectrum.runFrames(300);
    expect([deck.playing, deck.listening, deck.seconds]).toEqual([false, true, seconds]);
    deck.play();
    await spectrum.waitForText("0 OK");
  });

  it("play a tape to nobody in its true time, and stop at a stop block", async () => {
    const second = { kind: "pause", tstates: 3_500_000 };
    const spectrum = await open([second, second, { kind: "stop", only48K: false }, second], {
      machine: "ts2068",
      load: false,
    });
    const { board } = spectrum.machine;
    const start = board.frame;
    spectrum.deck.play();
    await spectrum.waitFor(() => !spectrum.deck.playing);
    expect(board.frame - start).toBeCloseTo(2 * 60.11, -0.5);
    expect(spectrum.deck.block).toBe(3);
  });

  it("wind to a block, and refuse one that is not there", async () => {
    const spectrum = await open([await program("a", '1 PRINT "first"'), await program("b", '1 PRINT "second"')], {
      load: false,
    });
    spectrum.deck.seek(2);
    await command(spectrum, 'LOAD ""');
    expect(spectrum.screen.text()).toContain("second");
    expect(() => spectrum.deck.seek(9)).toThrow(/0 to 4/);
  });
});

it.each(SPEEDS)("asks which entry of a TZX menu to take, at %s speed", async (loadSpeed) => {
  const menu = {
    kind: "select",
    choices: [
      { by: 1, text: "English" },
      { by: 3, text: "Deutsch" },
    ],
  };
  const spectrum = await open([menu, await program("a", '1 PRINT "hello"'), await program("b", '1 PRINT "hallo"')], {
    loadSpeed,
    wait: false,
  });
  let asked = 0;
  spectrum.machine.on("question", () => asked++);
  spectrum.machine.runFrames(400);
  expect([asked, spectrum.deck.question.choices]).toEqual([1, ["English", "Deutsch"]]);
  spectrum.deck.answer(1);
  await spectrum.waitForText("hallo");
});

describe("a program put in memory", () => {
  const bytesOf = async (text) => (await program("p", text))[1].data.slice(1, -1);

  it.each(MODEL_IDS)("runs on the %s, and leaves the deck's tape in", async (machine) => {
    const spectrum = await open([code("c", 30000, [7])], { machine, load: false, loadSpeed: "real" });
    const { tape } = spectrum.deck;
    const bytes = await bytesOf("10 PRINT 6*7");
    spectrum.machine.loadProgram({ bytes, autostart: 0 });
    await spectrum.runFrames(250);
    expect(spectrum.screen.lines()).toContain("42");
    expect(spectrum.machine.program().program).toEqual(bytes);
    expect(spectrum.deck.tape).toBe(tape);
  });

  it("can keep the machine code above RAMTOP, and load what followed the original", async () => {
    const original = await program("p", '10 CLEAR 39999: POKE 40000,77: LOAD ""CODE');
    const spectrum = await open([original, code("c", 30000, [7])]);
    await spectrum.waitForReport();
    const bytes = await bytesOf('10 LOAD ""CODE : PRINT PEEK 40000;"/";PEEK 30000');
    spectrum.machine.loadProgram({ bytes, autostart: 0, keepMemory: true });
    await spectrum.waitForText("77/7");
    expect(spectrum.machine.board.peekWord(SYSVAR.RAMTOP)).toBe(39999);
  });
});

it("goes on when another side is inserted for a waiting loader", async () => {
  const spectrum = await open([await program("p", '10 LOAD ""CODE : PRINT PEEK 30000')]);
  await spectrum.runFrames(100);
  expect([spectrum.deck.listening, spectrum.deck.ended]).toEqual([true, true]);
  spectrum.deck.insert(createTape(code("c", 30000, [77])));
  await spectrum.waitForText("77");
});
