import { describe, expect, it } from "vitest";
import { loadRoms } from "../../src/basic-rom/index.ts";
import { readSnapshot, writeSnapshot } from "../../src/snapshot/index.ts";
import { Board, frameTStates, loadDevices, MODEL_IDS, MODELS } from "../../src/ula/index.ts";
import { comparable, random, randomState } from "./states.ts";

await Promise.all(Object.values(MODELS).map(loadDevices));

/** Each of these leaves something behind that the next instruction, or an interrupt, can see. */
const SUBTLE = [[0xfb], [0xed, 0x57], [0x37], [0x3f], [0xcb, 0x46], [0xdd, 0xfd], [0x3c], [0x0a], [0xfb, 0x76]];

describe.each(MODEL_IDS)("model %s", (model) => {
  it("goes on from an SZX saved between any two instructions as if it had not stopped", async () => {
    const roms = await loadRoms(model);
    const [original, resumed] = [new Board(model, roms), new Board(model, roms)];
    const next = random(3);
    const start = randomState(model, 3);
    Object.assign(start.ports, { p7ffd: 0, p1ffd: 0, f4: 0, ff: 0 });
    for (let round = 0; round < 8; round++) {
      start.tstate = frameTStates(MODELS[model]) - 40;
      Object.assign(start.cpu, { pc: 0x6000, sp: 0x7000, halted: false, iff1: true, iff2: true });
      start.ram[5].set(Array.from({ length: 40 }, () => SUBTLE[next(SUBTLE.length)]).flat(), 0x2000);
      original.restore(start);
      for (let steps = next(10); steps > 0; steps--) original.step();
      resumed.restore(readSnapshot(writeSnapshot(original.capture(), "szx")).state);
      for (const board of [original, resumed]) for (let steps = 0; steps < 30; steps++) board.step();
      expect(comparable(resumed.capture())).toEqual(comparable(original.capture()));
    }
  });
});

it.each(["128", "plus2", "plus2a"])(
  "an SNA of the %s at its menu reopens on that model, with its ROM paged in",
  async (model) => {
    const board = new Board(model, await loadRoms(model));
    while (board.frame < 150) board.run();
    const { model: guessed, ports } = readSnapshot(writeSnapshot(board.capture(), "sna")).state;
    expect([guessed, ports.p7ffd, ports.p1ffd & 7]).toEqual([model, board.latches.p7ffd, board.latches.p1ffd & 7]);
  },
);
