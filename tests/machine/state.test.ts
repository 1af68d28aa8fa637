import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { JszxError } from "../../src/errors.ts";
import { Machine } from "../../src/machine/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { dataBlock } from "../../src/tape/index.ts";
import {
  caller,
  code,
  listTape,
  OWN_LOAD,
  OWN_ROUTINES,
  OWN_SAVE,
  open,
  ownRoutines,
  pattern,
  program,
} from "./helpers.ts";

/** Far quicker than toEqual, which walks RAM a byte at a time. */
const digest = (machine) => Buffer.from(machine.snapshot("jszx")).toString("base64");

function runTo(machine, frame, tstate = 0) {
  while (machine.board.frame < frame) machine.run();
  if (tstate > machine.board.tstate) machine.run(tstate);
}

/** Types LOAD, loads with the ROM and then with a loader of its own, and saves through MIC. */
async function busyMachine(machine) {
  const blocks = [
    await program("p", '10 CLEAR 32767: LOAD ""CODE : LOAD ""CODE : PRINT USR 32768;USR 32787'),
    code("routines", OWN_ROUTINES, await ownRoutines()),
    code("calls", 0x8000, [...caller(OWN_LOAD, 0x9000, 300), ...caller(OWN_SAVE, 0x9000, 300)]),
    dataBlock(0xff, pattern(300)),
  ];
  return (await open(blocks, { machine, wait: false, translate: false })).machine;
}

describe("a state captured between any two instructions", () => {
  it.each(["48", "128"])("goes on exactly as the %s would have", async (model) => {
    const END = 700;
    const whole = await busyMachine(model);
    const start = whole.capture();
    runTo(whole, END);
    expect(whole.deck.ownTape.files[0].data).toEqual(pattern(300));

    let machine = whole.clone();
    machine.restore(start);
    for (const [index, tstate] of fc.sample(fc.nat(69_000), { seed: 7, numRuns: END - 1 }).entries()) {
      runTo(machine, index + 1, tstate);
      machine.restore(machine.capture());
      if (index % 50 === 0) machine = machine.clone();
    }
    runTo(machine, END);
    expect(digest(machine) === digest(whole)).toBe(true);
  });

  it.each(["szx", "jszx"] as const)("resumes a real-speed load from a %s file", async (format) => {
    const { machine } = await Spectrum.open(listTape(), { load: "HANGMAN", loadSpeed: "real", wait: false });
    runTo(machine, 700, 12_345);
    const resumed = await Spectrum.open(machine.snapshot(format));
    runTo(machine, 1400);
    runTo(resumed.machine, 1400);
    expect(resumed.screen.text()).toContain("-----");
    expect(resumed.machine.board.capture().cpu).toEqual(machine.board.capture().cpu);
  });
});

it("repeats a run from its logged inputs", async () => {
  const spectrum = await Spectrum.open(listTape(), { load: false });
  const { machine, deck } = spectrum;
  const replay = machine.clone();
  const log = [];
  machine.on("input", (input) => log.push([machine.board.frame, machine.board.tstate, structuredClone(input)]));
  machine.load("HANGMAN");
  await spectrum.waitForText("-----");
  machine.run(30_000);
  machine.poke(23672, 9);
  expect(() => machine.type("日")).toThrow(JszxError);
  await spectrum.type("ap");
  deck.rewind();
  deck.play();
  machine.setJoystick(["fire"]);
  await spectrum.runFrames(20);

  for (const [frame, tstate, input] of log) {
    runTo(replay, frame, tstate);
    replay.apply(input);
  }
  runTo(replay, machine.board.frame);
  expect(replay.screen.text()).toContain("APP--");
  expect(digest(replay) === digest(machine)).toBe(true);
});

describe("a stored state", () => {
  const fixture = () => new Uint8Array(readFileSync(new URL("fixtures/version-1.jszx", import.meta.url)));

  it("of version 1 still opens, in the middle of its load and with its own tape", async () => {
    const spectrum = await Spectrum.open(fixture());
    expect([spectrum.kind, spectrum.deck.playing, spectrum.deck.ownTape.files[0].name]).toEqual([
      "state",
      true,
      "mine",
    ]);
    await spectrum.waitForText("version one");
  });

  it("from a newer jszx is named as such", async () => {
    const state = { ...(await Machine.create()).capture(), version: 99 };
    await expect(Spectrum.open(state as never)).rejects.toThrow(/newer jszx/);
  });

  it("names the part that is missing", async () => {
    const state = (await Machine.create()).capture();
    delete state.board.ram[2];
    await expect(Spectrum.open(state)).rejects.toThrow(
      "The saved machine is damaged: board.ram.2 is missing or wrong.",
    );
  });

  it("opens, or gives our own error, however its bytes are spoilt", async () => {
    const bytes = fixture();
    const spoilt = fc.tuple(fc.integer({ min: 5, max: bytes.length - 1 }), fc.nat(255), fc.boolean());
    for (const [at, byte, cut] of fc.sample(spoilt, { seed: 3, numRuns: 100 })) {
      const copy = cut ? bytes.slice(0, at) : bytes.with(at, byte);
      await Spectrum.open(copy).then(
        (spectrum) => spectrum.machine.runFrames(2),
        (error) => expect(error).toBeInstanceOf(JszxError),
      );
    }
  });
});
