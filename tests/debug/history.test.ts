import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Debugger, History, inspectBasic, runUntil } from "../../src/debug/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { boardOf, fingerprint, openCode, openHangman, openListing } from "./helpers.ts";

/** Steps on by `count`, back again and forward again, from just before the end of some later frame. */
function expectReversible(machine, history, [frames, early, count]) {
  machine.runFrames(frames);
  machine.run(machine.model.lines * machine.model.lineTStates - early);
  const before = fingerprint(machine);
  history.stepForward(count);
  const after = fingerprint(machine);
  expect(after).not.toBe(before);
  expect(history.stepBack(count)).toBe(true);
  expect(fingerprint(machine) === before).toBe(true);
  history.stepForward(count);
  expect(fingerprint(machine) === after).toBe(true);
}

// No instruction is shorter than 4 T-states, so each of these runs into the next frame and its interrupt.
const crossings = (seed) =>
  fc.sample(
    fc.tuple(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 100, max: 400 }), fc.integer({ min: 120, max: 1500 })),
    {
      seed,
      numRuns: 5,
    },
  );

describe("stepping back N instructions and forward N restores the same state", () => {
  it.each(["48", "128", "ts2068"])("across interrupts, on the %s, with keys being typed", async (model) => {
    const spectrum = await openHangman({ machine: model, translate: true });
    const history = new History(spectrum.machine);
    for (const crossing of crossings(1)) {
      spectrum.machine.type("z");
      expectReversible(spectrum.machine, history, crossing);
    }
  });

  it.each([true, "eager"])("during a tape load, with translate: %s", async (translate) => {
    const { machine } = await openHangman({ loadSpeed: "real", wait: false, translate });
    const history = new History(machine);
    while (!machine.deck.playing) machine.runFrames(1);
    machine.runFrames(200);
    for (const crossing of crossings(2)) {
      expectReversible(machine, history, crossing);
      expect(machine.deck.playing).toBe(true);
    }
  });

  it("across an instant load, and a key that was pressed on the way", async () => {
    const spectrum = await openHangman();
    const { machine } = spectrum;
    const history = new History(machine);
    await runUntil(spectrum, { kind: "address", address: 0x0556 });
    history.stepForward(5);
    machine.setKeys(["Q"]);
    history.stepForward(200);
    const after = fingerprint(machine);
    history.stepBack(203);
    expect(machine.board.cpu.pc).toBe(0x0558);
    history.stepForward(203);
    expect(fingerprint(machine) === after).toBe(true);
  });
});

describe("rewinding", () => {
  it("takes back a wrong guess in Hangman", async () => {
    const spectrum = await openHangman();
    const history = new History(spectrum.machine);
    const misses = () => inspectBasic(spectrum.machine).variables.find(({ name }) => name === "j").value;
    await spectrum.waitForText("-----");
    await spectrum.type("az");
    expect(misses()).toBe("1");
    history.seek(history.keyPresses().at(-1));
    await spectrum.type("aple");
    expect(spectrum.screen.text()).toContain("SUCCESS");
    expect(misses()).toBe("0");
  });

  it("reaches any frame in either direction, through POKEs and a reset, until the machine runs on", async () => {
    const spectrum = await openHangman();
    const { machine } = spectrum;
    const history = new History(machine);
    const seen = new Map();
    machine.on("frame", () => machine.board.frame % 37 === 0 && seen.set(machine.board.frame, boardOf(machine)));
    await spectrum.type("ap");
    machine.run(30_000);
    machine.poke(0x5800, 7);
    machine.runFrames(80);
    machine.run(30_000);
    machine.reset();
    await spectrum.type("PRINT 6*7\n");
    const end = machine.board.frame;
    expect(seen.size).toBeGreaterThan(5);
    for (const [frame, state] of [...[...seen].reverse(), ...seen]) {
      history.seek(frame);
      expect(boardOf(machine) === state, `frame ${frame}`).toBe(true);
      expect(history.lastFrame).toBe(end);
    }
    history.seek(end - 100);
    machine.runFrames(1);
    expect(history.lastFrame).toBe(end - 99);
  });

  it("never undoes a save, and does not announce it twice", async () => {
    const spectrum = await Spectrum.open();
    const history = new History(spectrum.machine);
    let saves = 0;
    spectrum.machine.on("saved", () => saves++);
    await spectrum.type('SAVE "kept" CODE 0,9\n');
    await spectrum.press("ENTER");
    await spectrum.waitForReport();
    for (const frame of [history.firstFrame, history.lastFrame, history.firstFrame]) {
      history.seek(frame);
      expect(spectrum.deck.ownTape.files.map(({ name }) => name)).toEqual(["kept"]);
    }
    await spectrum.type('LOAD "kept" CODE 40000\n');
    expect((await spectrum.waitForReport()).code).toBe("0");
    expect(saves).toBe(1);
  });

  it("previews the past without disturbing the machine", async () => {
    const spectrum = await openListing("10 BORDER 2: PAUSE 150: BORDER 1: PAUSE 150");
    const history = new History(spectrum.machine);
    await spectrum.waitForReport();
    const now = fingerprint(spectrum.machine);
    const corner = (back) => [...history.preview(history.lastFrame - back).pixels.subarray(0, 3)].map(Boolean);
    expect([corner(200), corner(20)]).toEqual([
      [true, false, false],
      [false, false, true],
    ]);
    expect(fingerprint(spectrum.machine) === now).toBe(true);
  });

  it("goes back by BASIC statements, without stopping at breakpoints on the way", async () => {
    const spectrum = await openListing("10 LET a=1: PAUSE 120\n20 LET a=2");
    const { machine } = spectrum;
    const history = new History(machine);
    await runUntil(spectrum, { kind: "line", line: 20 });
    let stops = 0;
    new Debugger(machine, () => stops++).add({ kind: "line", line: 10 });
    const back = () => history.stepBackTo({ kind: "statement" }) && inspectBasic(machine).running;
    expect([back(), back()]).toEqual([
      { line: 10, statement: 2 },
      { line: 10, statement: 1 },
    ]);
    expect(stops).toBe(0);
  });

  it("stops at the beginning, and says so", async () => {
    const { machine } = await openCode([0, 0, 0]);
    const history = new History(machine);
    history.stepForward(2);
    expect(history.stepBack(3)).toBe(false);
    expect(machine.board.cpu.pc).toBe(0x8000);
  });

  it("keeps ten minutes in 64 MB though a program keeps changing the whole of a 128K", async () => {
    // Each frame: for every bank, add one to a byte in each 256 of it.
    const scribble = [0xf3, 0x31, 0xf0, 0x80, 0x3e, 0x17, 0x01, 0xfd, 0x7f, 0xed, 0x79, 0x21, 0xff, 0xc0];
    const { machine } = await openCode(
      [...scribble, 0x34, 0x24, 0x20, 0xfc, 0x3d, 0xfe, 0x0f, 0x20, 0xf2, 0x18, 0xeb],
      {
        machine: "128",
      },
    );
    const history = new History(machine);
    machine.runFrames(777);
    const [frame, state] = [machine.board.frame, boardOf(machine)];
    let most = 0;
    for (let second = 0; second < 600; second++) {
      machine.runFrames(50);
      most = Math.max(most, history.bytes);
    }
    expect(most).toBeGreaterThan(60e6);
    expect(most).toBeLessThanOrEqual(64e6);
    history.seek(frame);
    expect(boardOf(machine) === state).toBe(true);
  });
});
