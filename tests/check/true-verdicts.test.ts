import { readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { checkMachine, checkTape, findTitles } from "../../src/check/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { jszx, scratch } from "../cli/jszx.ts";
import { bytes, file, filler, header, saved, tap } from "../tape/make.ts";
import { lines, program, tapeOf, withCode } from "./programs.ts";

async function check(tape, options?) {
  const checks = [];
  for await (const each of checkTape(tape, options)) checks.push(each);
  return checks;
}
const only = async (blocks, options?) => (await check(tapeOf(blocks), options))[0];
const says = (text) => expect.stringContaining(text);
const [DI, HALT, RET] = [0xf3, 0x76, 0xc9];
/** LD A,12; LD (5800),A: one red cell. */
const DRAW = [0x3e, 0x12, 0x32, 0x00, 0x58];

describe("crashed", () => {
  test.each([
    ["reset the machine", program("a", ["RANDOMIZE USR 0"])],
    ["reset the machine", program("a", ["PAUSE 600", "RANDOMIZE USR 0"])],
    ["hung", withCode(DI, HALT)],
    ["hung", withCode(DI, 0x3c, 0x00, 0x18, 0xfc)],
    ["shows nothing new", withCode(DI, 0x31, 0, 0x90, 0x21, 0, 0x90, 0x34, 0x23, 0x28, 0xfc, 0x18, 0xf7)],
    ["wiped itself out", program("a", ["RANDOMIZE USR 4535"])],
    ["no report of BASIC's", withCode(0xcf, 0x70)],
    // DI; LD HL,4000; then for ever LD A,R; ADD A,L; LD (HL),A; INC HL; RES 5,H.
    ["rubbish", withCode(DI, 0x21, 0, 0x40, 0xed, 0x5f, 0x85, 0x77, 0x23, 0xcb, 0xac, 0x18, 0xf7)],
  ])("is the verdict on a program that has %s", async (reason, blocks) => {
    expect(await only(blocks, { machine: "48" })).toMatchObject({ verdict: "crashed", reason: says(reason) });
  });

  test.each([
    ["stops on purpose after drawing", withCode(DRAW, DI, HALT)],
    ["has machine code that does NEW, and stays above RAMTOP", withCode(0xc3, 0xb7, 0x11)],
    ["loads the same file for ever", [...program("a", ['LOAD "b"CODE: GO TO 10']), ...file(3, "b", filler(9), 40_000)]],
    // DI; then for ever IN A,(1F).
    ["waits for the joystick alone", withCode(DRAW, DI, 0xdb, 0x1f, 0x18, 0xfc)],
    ["clears its loader with NEW", program("a", ["CLEAR 50000: NEW"])],
    // DI; then a count of 32 bits, just above the stack.
    [
      "works for long with interrupts off",
      withCode(DRAW, DI, 0x31, 0, 0x90, 0x21, 0, 0x90, 0x34, 0x23, 0x28, 0xfc, 0x18, 0xf7),
    ],
  ])("is not the verdict on a program that %s", async (_, blocks) => {
    expect((await only(blocks)).verdict).toBe("runs");
  });
});

test("machine code that fills the screen with rubbish has crashed, though the ROM still reads the keys", async () => {
  const scribble = withCode(0x21, 0, 0x40, 0xed, 0x5f, 0x85, 0x77, 0x23, 0x7c, 0xfe, 0x5b, 0x20, 0xf6, 0x18, 0xf1);
  expect(await only(scribble, { machine: "48" })).toMatchObject({ verdict: "crashed", reason: says("rubbish") });
});

test("CODE with no program is not blamed for landing on BASIC", async () => {
  expect(await only(file(3, "text", filler(20_000), 23_755))).toMatchObject({ verdict: "loads", machine: "48" });
});

test("a character set that lands on the stack is not taken for a program", async () => {
  const sets = [0xff, 0x00, 0x20].map((byte) => file(3, "font", new Uint8Array(768).fill(byte), 64_768));
  expect((await check(tapeOf(...sets))).map(({ verdict }) => verdict)).toEqual(["loads", "loads", "loads"]);
});

test.each(["48", "128", "ts2068"])(
  "code that stops at once has hung, whatever BASIC had printed: %s",
  async (machine) => {
    const loader = program("a", ['CLEAR 32767: LOAD ""CODE: PRINT "Here we go": RANDOMIZE USR 32768']);
    const verdict = async (...code) => (await only([...loader, ...file(3, "c", bytes(...code))], { machine })).verdict;
    expect([await verdict(DI, HALT), await verdict(DRAW, DI, HALT)]).toEqual(["crashed", "runs"]);
  },
);

describe("a protected loader", () => {
  /** LD IX,A000; LD DE,9; LD A,FF; SCF; CALL LD-BYTES. */
  const LOAD_NINE = [0xdd, 0x21, 0, 0xa0, 0x11, 9, 0, 0x3e, 0xff, 0x37, 0xcd, 0x56, 0x05];
  const WAIT_FOR_EVER = [0xfb, HALT, 0x18, 0xfc];

  test("runs, though its header calls its lines variables", async () => {
    const kept = file(0, "b", bytes(0x61, 0, 0, 7, 0, 0), 32_768, 0);
    const loader = file(0, "a", lines(['LOAD ""CODE: RANDOMIZE USR 32768']), 10, 0);
    expect((await only([...loader, ...file(3, "c", bytes(DRAW, WAIT_FOR_EVER))])).verdict).toBe("runs");
    expect(await only(kept)).toMatchObject({ verdict: "loads", reason: says("only variables") });
  });

  test("is not damaged for having a block that is shorter than its header says", async () => {
    const short = [header(3, "short", 30_000), saved(0xff, filler(9))];
    const blocks = [...withCode(LOAD_NINE, LOAD_NINE, LOAD_NINE, WAIT_FOR_EVER), ...short, saved(0xff, filler(9))];
    expect(await check(tapeOf(blocks))).toMatchObject([{ verdict: "runs", notes: [says("protection")] }]);
    expect((await check(tapeOf(withCode(WAIT_FOR_EVER), short))).map(({ verdict }) => verdict)).toEqual([
      "runs",
      "damaged",
    ]);
  });

  test("is watched while it works with nothing on the screen", async () => {
    // CLS; then 500 times HALT and count in memory; then RST 0.
    const slow = [0xcd, 0x6b, 0x0d, 0x01, 0xf4, 0x01, HALT, 0x0b, 0xed, 0x43, 0, 0xa0, 0x78, 0xb1, 0x20, 0xf6, 0xc7];
    expect((await only(withCode(slow), { machine: "48" })).verdict).toBe("crashed");
  });

  test("has not hung while it counts in registers", async () => {
    // DI; 18 times 65,536 passes of 26 T-states, which is nine seconds; EI; RET.
    const delay = [DI, 0x16, 18, 0x0b, 0x78, 0xb1, 0x20, 0xfb, 0x15, 0x20, 0xf8, 0xfb, RET];
    expect(await only(withCode(delay), { machine: "48" })).toMatchObject({ verdict: "runs", reason: says("0 OK") });
  });

  test("may have a side of blocks that all lack the ROM's checksum, but one among good blocks is damaged", async () => {
    const [good, odd] = [saved(0xff, filler(9)), bytes(0xff, 1, 2, 3, 4)];
    expect(await check(tapeOf([odd, odd]))).toMatchObject([{ verdict: "loads", notes: [says("checksum")] }]);
    expect(await check(tapeOf([good, odd]))).toMatchObject([{ verdict: "damaged" }]);
  });
});

test("a snapshot of a machine with nothing to do is not said to run", async () => {
  const { machine } = await Spectrum.open();
  expect(checkMachine(machine)).toMatchObject({ verdict: "loads", reason: says("waiting for a command") });
});

describe("waiting", () => {
  test.each([
    ['a CODE file named "part 2"', program("a", ['LOAD "part 2"CODE'])],
    ["a program of any name", program("a", ['LOAD ""'])],
    ["more than this tape has", withCode(0xdd, 0x21, 0, 0xa0, 0x11, 9, 0, 0x3e, 0xff, 0x37, 0xc3, 0x56, 0x05)],
  ])("names %s", async (what, blocks) => {
    expect(await only(blocks)).toMatchObject({ verdict: "waiting", reason: says(what) });
  });

  test("is the verdict when another file was played in the missing one's place, and did not do", async () => {
    const asker = program("a", ['CLEAR 32767: LOAD "engine"CODE 32768', "RANDOMIZE USR 32768"]);
    expect(await only([...asker, ...file(3, "other", bytes(0xc7))])).toMatchObject({
      verdict: "waiting",
      reason: says('"engine"'),
    });
  });
});

test("a loop that reads the keys until two readings agree is no loader", async () => {
  // LD BC,7FFE; then for ever: IN D,(C); IN A,(C); CP D; JR NZ to the first; NOP; JR to the first.
  const debounce = [0x01, 0xfe, 0x7f, 0xed, 0x50, 0xed, 0x78, 0xba, 0x20, 0xf9, 0x00, 0x18, 0xf6];
  expect(await only(withCode(debounce))).toMatchObject({ verdict: "runs", machine: "48" });
});

describe("needs", () => {
  const betaLine = Array(9).fill("DEF FN a()=USR 58368").join(":");
  const beta = bytes(lines([betaLine]).with(1, 0), lines(["PRINT 1", "PRINT FN a()"]));
  test.each([
    ["Larken", program("a", ['RANDOMIZE USR 100: LOAD "b.C1"CODE'])],
    ["Larken", program("a", ['PRINT #4: LOAD "b.B1"'])],
    ["Oliger", program("a", ['LOAD /"b"'])],
    ["Aerco", program("a", ['CAT "b.bin",'])],
    ["Aerco", program("a", ["OUT 244,1: PRINT 1"])],
    ["Microdrive", program("a", ['LOAD *"m";1;"b"'])],
    ["the +3's", program("a", ['CAT "*.sna"'])],
    ["Microdrive", withCode(0xcf, 0x31)],
    ["TR-DOS", withCode(0x0e, 0x05, 0xcd, 0x13, 0x3d, 0xc7)],
    ["TR-DOS", program("a", ['RANDOMIZE USR 15619: REM : LOAD "b"'])],
    ["esxDOS", withCode(0xcf, 0x9a)],
    ["Spectranet", withCode(0x21, 0x00, 0x3e, 0xcd, 0xfa, 0x3f, 0xc7)],
    ["Beta Basic", file(0, "a", beta, 10)],
    ["Beta Basic", file(0, "a", bytes(0, 10, 3, 0, 0x83, "a", 13), 10)],
    ["ZX-Uno", program("a", ["OUT 64571,64: OUT 64827,3", "PAUSE 0"])],
  ])("names %s", async (what, blocks) => {
    expect(await only(blocks)).toMatchObject({ verdict: "needs", reason: says(what) });
  });

  test("is only a note while the program does not come to those lines, and a REM is no command", async () => {
    const [unreached, remark] = await check(
      tapeOf(program("a", ["PAUSE 0", 'SAVE /"a"']), program("b", ["REM /x", "PAUSE 0"])),
    );
    expect(unreached).toMatchObject({ verdict: "runs", notes: [says("Oliger")] });
    expect(remark).toMatchObject({ verdict: "runs", machine: "48", notes: [] });
  });
});

test("BASIC that has lost its header is damaged, unless a program may load it as it is", async () => {
  const [, lost] = program("lost", ["PRINT 1", "PRINT 2", "PRINT 3"]);
  expect(await check(tapeOf([lost]))).toMatchObject([{ verdict: "damaged", reason: says("lost its header") }]);
  expect(await check(tapeOf(withCode(RET), [lost]))).toMatchObject([{ verdict: "runs" }]);
});

describe("the watch", () => {
  test.each([
    ["FOR i=1 TO 20: PAUSE 50: NEXT i"],
    ["FOR i=1 TO 4000: NEXT i"],
    ['FOR i=1 TO 1500: IF INKEY$="" THEN NEXT i'],
    ["BEEP 9,0: BEEP 9,0"],
    ["PLOT RND*99,RND*99: POKE 40000,PEEK 40000+1: PAUSE 2: IF PEEK 40000<250 THEN GO TO 10"],
  ])("sees the error after %s", async (delay) => {
    expect((await only(program("a", [delay, "RETURN"]))).verdict).toBe("report");
  });

  test.each([["PAUSE 0"], ["PAUSE 60000"], ["INPUT a"], ['IF INKEY$="" THEN GO TO 10']])(
    "ends at %s, and presses no key",
    async (wait) => {
      expect(await only(program("a", [wait, "RETURN"]), { picture: true })).toMatchObject({
        verdict: "runs",
        reason: says("for a key"),
      });
    },
  );

  test("ends early at a loop that changes only the screen", async () => {
    const { reason } = await only(program("a", ["PLOT RND*255,RND*175", "PRINT AT 0,0;RND", "GO TO 10"]));
    expect(Number(/after (\d+) seconds/.exec(reason)[1])).toBeLessThan(15);
  });

  test("runs a program whose starting line is past its last", async () => {
    expect((await only(file(0, "a", lines(["RETURN"]), 8224))).verdict).toBe("report");
  });
});

describe("a title in stages", () => {
  const code = file(3, "code", bytes(RET), 40_000);
  const stage = program("stage", ["RANDOMIZE USR 40000", "PAUSE 0"]);

  test("has one verdict, which lists what it loaded and uses", async () => {
    const loader = program("loader", ['CLEAR 39999: LOAD ""CODE: LOAD ""', "LPRINT 1"]);
    expect(await check(tapeOf(loader, code, stage, program("other", ["STOP"])))).toMatchObject([
      { program: "loader", file: 0, verdict: "runs", loaded: [1, 2], uses: ["machine code", "printer"] },
      { program: "other", file: 3, loaded: [], uses: [] },
    ]);
  });

  test("is followed past a key, when a later stage fails by itself", async () => {
    const loader = program("loader", ['CLEAR 39999: LOAD ""CODE', 'PAUSE 0: LOAD ""']);
    expect((await check(tapeOf(loader, code, stage)))[1]).toMatchObject({
      program: "stage",
      verdict: "runs",
      notes: [says('"loader"')],
    });
  });

  test("does not blame a stage that it cannot reach, unless the loader does nothing for it", async () => {
    const locked = (before) => program("loader", [before, 'INPUT a$: IF a$<>"open" THEN GO TO 20', 'LOAD ""']);
    expect((await check(tapeOf(locked('CLEAR 39999: LOAD ""CODE'), code, stage)))[1].verdict).toBe("loads");
    expect((await check(tapeOf(locked("CLS"), stage)))[1].verdict).toBe("crashed");
  });

  test("is told from its neighbours by what its programs load", () => {
    const tape = tapeOf(
      program("game", ['LOAD ""SCREEN$: LOAD "main"']),
      file(3, "picture", filler(6912), 16_384),
      program("main", ["RANDOMIZE USR 40000"]),
      [saved(0xff, filler(9))],
      program("plain", ["INPUT n$: LOAD n$"]),
      program("words", ['LOAD "data" DATA a$()']),
      file(2, "fruit", bytes(1, 1, 0, "a")),
      file(2, "nuts", bytes(1, 1, 0, "b")),
      file(3, "stray", filler(9)),
    );
    expect(findTitles(tape).map(({ name, files }) => `${name} ${files}`)).toEqual([
      "game 0,1,2,3",
      "plain 4",
      "words 5,6,7",
      "stray 8",
    ]);
  });

  test("can be checked alone, or left out", async () => {
    const tape = tapeOf(program("a", ["STOP"]), program("b", ["STOP"]));
    expect(await check(tape, { file: 1 })).toMatchObject([{ program: "b" }]);
    expect(await check(tape, { forFile: (index) => (index ? { skip: true } : { machine: "128" }) })).toMatchObject([
      { machine: "128" },
    ]);
  });
});

describe("the screenshot", () => {
  const isRed = ({ picture }) => {
    const [red, green] = picture.pixels.subarray(4 * (120 * 320 + 160));
    return red > 150 && green === 0;
  };
  const red = file(3, "red", bytes(new Uint8Array(6144).fill(0xfe), new Uint8Array(768).fill(0x3a)), 16_384);

  test.each([["CLS: PAUSE 0"], ['CLS: PRINT "Stop the tape": GO TO 30'], ["CLS"], ["RANDOMIZE USR 0"]])(
    "is the loading screen, and not what %s leaves",
    async (ending) => {
      const blocks = [...program("a", ['LOAD ""SCREEN$', ending, "GO TO 30"]), ...red];
      expect(isRed(await only(blocks, { picture: true }))).toBe(true);
    },
  );

  test("is the program's own, however little it shows, and not the text of its loading", async () => {
    const lines = ['PRINT "Please wait for the tape while the rest of this program loads"', 'LOAD ""CODE', "PAUSE 50"];
    const blocks = [
      ...program("a", [...lines, 'PAPER 2: CLS: PRINT "Guess": PAUSE 0']),
      ...file(3, "c", filler(9), 40_000),
    ];
    expect(isRed(await only(blocks, { picture: true }))).toBe(true);
  });

  test('is of what follows "Stop the tape", or the keys that were given', async () => {
    const fill = "FOR y=70 TO 85: PLOT INK 2;0,y: DRAW INK 2;255,0: NEXT y";
    expect(
      isRed(await only(program("a", ['PRINT "STOP THE TAPE": PAUSE 0', fill, "PAUSE 0"]), { picture: true })),
    ).toBe(true);
    const menu = program("a", ["INPUT a: IF a=7 THEN PAPER 2: CLS", "PAUSE 0"]);
    expect([
      isRed(await only(menu, { picture: true })),
      isRed(await only(menu, { picture: true, keys: "7\n" })),
    ]).toEqual([false, true]);
  });
});

describe("tape check", () => {
  test("turns a ZIP's sides, runs a snapshot, names another machine's file, and counts the rest", async () => {
    const at = scratch();
    const sideA = tap(...program("one", ['POKE 40000,201: LOAD ""']));
    const sideB = tap(...program("two", ["RANDOMIZE USR 40000"]));
    writeFileSync(
      at("a.zip"),
      zipSync({ "Game side B.tap": sideB, "Game side A.tap": sideA, "cover.txt": bytes("Hi") }),
    );
    const running = await Spectrum.open(tapeOf(program("a", ["PAUSE 100", "RETURN"])));
    writeFileSync(at("b.z80"), running.machine.snapshot("z80"));
    writeFileSync(at("c.scl"), bytes("SINCLAIR", filler(100)));
    const stages = [program("a", ['CLEAR 39999: PAUSE 0: LOAD ""']), program("b", ["RETURN"])];
    writeFileSync(at("d.tap"), tap(...stages.flat()));
    writeFileSync(at("readme"), "Hello");
    const { stdout, stderr, status } = await jszx("tape", "check", at(), "--json", "--prefer", "tc2048", "--jobs", "1");
    expect(JSON.parse(stdout)).toMatchObject([
      { path: at("a.zip/Game side A.tap"), file: 1, machine: "tc2048", verdict: "runs", notes: [says("side B")] },
      { path: at("b.z80"), verdict: "report" },
      { verdict: "unreadable", reason: says("TR-DOS") },
      { file: 1 },
      { file: 2, partOf: 1 },
    ]);
    expect([status, stderr]).toEqual([1, says("2 other files were passed over")]);
  });

  test.skipIf(process.platform !== "linux")("takes wildcards, and names that are not UTF-8", async () => {
    const at = scratch();
    const name = Buffer.concat([Buffer.from(at("Espa")), Buffer.of(0xf1), Buffer.from("a.tap")]);
    writeFileSync(name, tap(...program("a", ["STOP"])));
    writeFileSync(at("b.tap"), readFileSync(name));
    const { stdout } = await jszx("tape", "check", at(), at("b*"), "--json", "--jobs", "1");
    expect(JSON.parse(stdout).map(({ verdict }) => verdict)).toEqual(["runs", "runs", "runs"]);
  });
});

describe("a little CODE over the stack", () => {
  const open = (blocks) => Spectrum.open(tap(...blocks), { machine: "48" });

  test("is given a CLEAR, and arrives whole", async () => {
    const font = Uint8Array.from({ length: 768 }, (_, i) => i & 0x7e);
    const { machine } = await open(file(3, "font", font, 64_768));
    machine.runFrames(50);
    expect([machine.board.read(64_768, 768), machine.board.peekWord(23_730)]).toEqual([font, 64_767]);
  });

  test("starts itself if it lays its own address there", async () => {
    const start = bytes(DRAW, 0x18, 0xfe, new Uint8Array(57), ...Array(12).fill([0x00, 0xff]));
    const { machine } = await open(file(3, "start", start, 0xff00));
    machine.runFrames(50);
    expect(machine.board.peek(0x5800)).toBe(0x12);
  });
});
