import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { History, Replay, RzxRecorder, runUntil } from "../../src/debug/index.ts";
import { JszxError } from "../../src/errors.ts";
import { scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";
import { runFuse } from "./fuse.ts";
import { boardOf, openCode, openHangman, openListing } from "./helpers.ts";

async function play(file, options = {}) {
  const replay = new Replay(file);
  const spectrum = await replay.open(options);
  await spectrum.waitFor(() => replay.ended);
  return spectrum;
}

/** Records from the first frame of a load, so that the ROM's boot and every block are in it. */
async function recordHangman(options, ending = async () => {}) {
  const spectrum = await openHangman({ wait: false, ...options });
  const recorder = new RzxRecorder(spectrum.machine);
  await spectrum.waitForText("-----");
  await spectrum.type("azpl");
  await ending(spectrum);
  return { spectrum, file: recorder.finish() };
}

/** An RZX file with no packing, laid out by hand from the specification. */
function handMade(snapshot, frames, inputFlags = 0) {
  const long = (value) => [value, value >> 8, value >> 16, value >> 24];
  const body = frames.flatMap(([fetches, reads]) => [fetches, fetches >> 8, reads.length, 0, ...reads]);
  return Uint8Array.from([
    ...[0x52, 0x5a, 0x58, 0x21, 0, 13, ...long(0)],
    ...[0x30, ...long(17 + snapshot.length), ...long(0), 0x53, 0x5a, 0x58, 0, ...long(snapshot.length), ...snapshot],
    ...[0x80, ...long(18 + body.length), ...long(frames.length), 0, ...long(100), ...long(inputFlags), ...body],
  ]);
}

/** With no interrupts, for ever: IN A,(FE); LD (HL),A; INC L; JR. Four fetches a turn. */
async function readerSnapshot() {
  const { machine } = await openCode([0xdb, 0xfe, 0x77, 0x2c, 0x18, 0xfa]);
  machine.setRegisters({ hl: 0xa000, iff1: false });
  return machine.snapshot("szx");
}

describe("a recording replays bit for bit", () => {
  it.each([
    ["48", "instant"],
    ["48", "real"],
    ["128", "instant"],
    ["plus2a", "instant"],
    ["ts2068", "instant"],
  ])("on the %s, through %s tape loads", async (machine, loadSpeed) => {
    const { spectrum, file } = await recordHangman({ machine, loadSpeed });
    const replayed = await play(file, { translate: machine !== "48" || loadSpeed === "real" });
    expect(replayed.screen.text()).toContain("APPL-");
    expect(boardOf(replayed.machine) === boardOf(spectrum.machine)).toBe(true);
  });

  it("through a POKE in the middle of a frame, a rewind and a save, to a stop in the middle of a frame", async () => {
    const spectrum = await openListing('10 PRINT PEEK 40000;: GO TO 10+10*(INKEY$="q")\n20 SAVE "x" CODE 0,9\n30 CLS');
    const { machine } = spectrum;
    const history = new History(machine);
    const recorder = new RzxRecorder(machine);
    await runUntil(spectrum, { kind: "line", line: 10 });
    machine.poke(40_000, 7);
    await spectrum.runFrames(60);
    history.seek(history.lastFrame - 20);
    machine.type("q");
    machine.press("ENTER");
    await runUntil(spectrum, { kind: "line", line: 30 });
    const replayed = await play(recorder.finish());
    expect(boardOf(replayed.machine) === boardOf(machine)).toBe(true);
    expect(replayed.deck.ownTape.blocks).toEqual([]);
  });

  it("through interrupts that EI puts off, and that come twice", async () => {
    // Mode 2, with a handler of EI; RET that is back while /INT is still low on a 128K. Then EI; EI; INC DE for ever.
    const { machine } = await openCode([0xfb, 0xfb, 0x13, 0x18, 0xfb], { machine: "128" });
    machine.poke(0x90ff, Uint8Array.of(0x01, 0x91, 0xfb, 0xc9));
    machine.setRegisters({ i: 0x90, im: 2 });
    const recorder = new RzxRecorder(machine);
    machine.runFrames(100);
    expect(recorder.frames).toBeGreaterThan(130);
    expect(boardOf((await play(recorder.finish())).machine) === boardOf(machine)).toBe(true);
  });

  it("and can be rewound while it plays", async () => {
    const { spectrum, file } = await recordHangman();
    const replay = new Replay(file);
    const replayed = await replay.open();
    const history = new History(replayed.machine);
    await replayed.waitFor(() => replay.ended);
    history.seek(history.firstFrame + 60);
    expect(replay.ended).toBe(false);
    await replayed.waitFor(() => replay.ended);
    expect(boardOf(replayed.machine) === boardOf(spectrum.machine)).toBe(true);
  });
});

describe("reading RZX", () => {
  it("gives each IN its recorded byte", async () => {
    const file = handMade(await readerSnapshot(), [
      [8, [1, 2]],
      [4, [3]],
    ]);
    expect([...(await play(file)).machine.board.read(0xa000, 4)]).toEqual([1, 2, 3, 0]);
  });

  it.each([
    [[], /out of step at frame 2 of 3: its count of port reads there is 0, and the program made more/],
    [[2, 3], /out of step at frame 2 of 3: its count of port reads there is 2, and the program made 1/],
  ])("says at which frame a replay goes out of step", async (reads, message) => {
    const frames = [[1], reads, [4]].map((bytes) => [4, bytes]);
    await expect(play(handMade(await readerSnapshot(), frames))).rejects.toThrow(message);
  });

  it("names what is wrong with a bad file", async () => {
    const snapshot = await readerSnapshot();
    const file = handMade(snapshot, [[4, [1]]]);
    expect(() => new Replay(snapshot)).toThrow(/not an RZX recording/);
    expect(() => new Replay(file.subarray(0, -2))).toThrow(/cut off/);
    expect(() => new Replay(handMade(snapshot, []))).toThrow(/no frames/);
    expect(() => new Replay(handMade(snapshot, [[4, [1]]], 1))).toThrow(/encrypted/);
    expect(() => new Replay(handMade(snapshot, [[4, [1]]], 2))).toThrow(/cannot be unpacked/);
    expect(() => new Replay(file.with(15, 1))).toThrow(/snapshot in another file/);
    expect(() => new Replay(file.with(10, 0x7f))).toThrow(/no snapshot/);
  });

  it("meets any damage with its own error, or plays", async () => {
    const file = handMade(await readerSnapshot(), [[8, [1, 2]]]);
    const places = fc.oneof(fc.nat(140), fc.integer({ min: file.length - 24, max: file.length - 1 }));
    let refused = 0;
    for (const [at, byte] of fc.sample(fc.tuple(places, fc.nat(255)), { seed: 3, numRuns: 80 })) {
      await play(file.with(at, byte)).catch((error) => {
        expect(error).toBeInstanceOf(JszxError);
        refused++;
      });
    }
    expect(refused).toBeGreaterThan(10);
  });
});

describe.skipIf(lacks("fuse-sdl", "rzxdump"))("Fuse", () => {
  it.each(["instant", "real"])(
    "plays our recording of %s loads to a breakpoint in its last frame",
    async (loadSpeed) => {
      const path = scratch();
      // Only the sixth miss calls CIRCLE, so the keys must all have arrived for Fuse to get there.
      const { spectrum, file } = await recordHangman({ loadSpeed }, async (spectrum) => {
        spectrum.machine.type("bcdfg");
        await runUntil(spectrum, { kind: "address", address: 0x2320 });
        await runUntil(spectrum, "into");
      });
      writeFileSync(path("ours.rzx"), file);
      const dump = spawnSync("rzxdump", [path("ours.rzx")], { encoding: "utf8" });
      const counts = [...dump.stdout.matchAll(/Frame count: (\d+)/g)].map(([, count]) => Number(count));
      expect([dump.status, dump.stderr]).toEqual([0, ""]);
      expect(counts.reduce((sum, count) => sum + count)).toBe(new Replay(file).frames);

      const commands = ["break 0x2320", "commands 1", "print [23672]+256*[23673]", "print z80:hl", "exit 42", "end"];
      const fuse = await runFuse(path, ["--playback", path("ours.rzx")], commands);
      const { board } = spectrum.machine;
      expect(fuse.stderr).not.toMatch(/rzx/i);
      expect(fuse.status).toBe(42);
      expect(fuse.stdout.match(/^0x\w+/gm).map(Number)).toEqual([board.peekWord(23_672), board.cpu.hl]);
    },
  );

  it("makes a recording that plays here, to the state that it ended in", async () => {
    const path = scratch();
    const spectrum = await openListing(
      '10 FOR i=1 TO 40: PRINT RND;INKEY$;IN 255;" ";: BEEP .02,i: NEXT i: CIRCLE 9,9,5',
    );
    await runUntil(spectrum, { kind: "line", line: 10 });
    writeFileSync(path("start.szx"), spectrum.machine.snapshot("szx"));
    const sum = Array.from({ length: 64 }, (_, index) => `[${16_384 + 67 * index}]`).join("+");
    const fuse = await runFuse(
      path,
      ["--snapshot", path("start.szx"), "--record", path("fuse.rzx")],
      [
        "break 0x2320",
        "commands 1",
        "print [23672]+256*[23673]",
        "print z80:r",
        `print ${sum}`,
        "continue",
        "end",
        "break 0x1303",
        "commands 2",
        "exit 0",
        "end",
      ],
    );
    const replay = new Replay(readFileSync(path("fuse.rzx")));
    const replayed = await replay.open();
    await runUntil(replayed, { kind: "address", address: 0x2320 });
    const { board } = replayed.machine;
    const ours = Array.from({ length: 64 }, (_, index) => board.peek(16_384 + 67 * index)).reduce((a, b) => a + b);
    expect([replay.creator, replay.ended]).toEqual(["Fuse", false]);
    expect([board.peekWord(23_672), board.cpu.r, ours]).toEqual(fuse.stdout.match(/^0x\w+/gm).map(Number));
    await replayed.waitFor(() => replay.ended);
  });
});
