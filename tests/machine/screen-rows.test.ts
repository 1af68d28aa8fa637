import fc from "fast-check";
import { expect, it } from "vitest";
import { Spectrum } from "../../src/index.ts";

it.each([
  ["48", 0],
  ["ts2068", 1],
  ["ts2068", 6],
])("on the %s in mode %i, text that is read again is as if it had never been read", async (model, mode) => {
  const { machine } = await Spectrum.open({ machine: model });
  const state = machine.board.capture();
  machine.board.restore({ ...state, ports: { ...state.ports, ff: mode } });
  const address = fc.tuple(fc.constantFrom(0x4000, 0x6000), fc.nat(0x17ff)).map(([file, at]) => file + at);
  const seen = new Set();
  for (const at of fc.sample(address, { seed: 1, numRuns: 200, unbiased: true })) {
    machine.poke(at, [0x5a]);
    const afresh = machine.screen.cells().map((row) => row.map(({ char }) => char).join(""));
    expect(machine.screen.lines()).toEqual(afresh.map((row) => row.trimEnd()));
    seen.add(machine.screen.text());
  }
  expect(seen.size).toBeGreaterThan(50);
});
