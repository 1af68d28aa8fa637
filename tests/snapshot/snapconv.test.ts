import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { readSnapshot, writeSnapshot } from "../../src/snapshot/index.ts";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { lacks } from "../needs.ts";
import { comparable, randomState, snaState, z80State } from "./states.ts";

// Each file is converted to another format, so a mistake that our reader and writer share cannot cancel out.
describe.skipIf(lacks("snapconv"))("Fuse's snapconv", () => {
  const folder = mkdtempSync(join(tmpdir(), "jszx-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  function convert(state, from, to, options?) {
    const [input, output] = [join(folder, `in.${from}`), join(folder, `out.${to}`)];
    writeFileSync(input, writeSnapshot(state, from, options));
    const { status, stderr } = spawnSync("snapconv", [input, output], { encoding: "utf8" });
    expect(stderr).not.toMatch(/error/);
    expect(status).toBe(0);
    const bytes = readFileSync(output);
    // libspectrum takes every 128K SNA for a Pentagon.
    if (from === "sna" && state.model === "128") bytes[6] = 2;
    return readSnapshot(bytes).state;
  }

  it.each(MODEL_IDS)("turns our Z80 of model %s into an SZX of the same state, and the reverse", (model) => {
    const state = z80State(model, 7);
    expect(comparable(convert(state, "z80", "szx"))).toEqual(comparable(state));
    expect(comparable(convert(state, "szx", "z80"))).toEqual(comparable(state));
  });

  it.each([1, 2])("reads our Z80 version %i", (z80Version) => {
    const state = z80State("48", 8);
    expect(comparable({ ...convert(state, "z80", "szx", { z80Version }), tstate: state.tstate })).toEqual(
      comparable(state),
    );
  });

  it.each(["48", "128"])("agrees on the registers and memory of a %sK SNA, both ways", (model) => {
    const state = snaState(model, 9);
    for (const converted of [convert(state, "sna", "szx"), convert(state, "szx", "sna")]) {
      expect(converted.cpu).toEqual(state.cpu);
      expect(comparable(converted).ram).toEqual(comparable(state).ram);
    }
  });

  it("keeps late timing", () => {
    expect(convert({ ...z80State("48", 1), lateTiming: true }, "szx", "szx").lateTiming).toBe(true);
  });

  it("keeps MEMPTR, the halted flag and a cartridge from our SZX", () => {
    const state = randomState("ts2068", 10);
    Object.assign(state.cpu, { halted: true, pc: 0x0101 });
    const converted = convert(state, "szx", "szx");
    expect(converted).toMatchObject({ cpu: { halted: true, pc: 0x0101, memptr: state.cpu.memptr } });
    expect(comparable(converted).cartridge).toEqual(expect.arrayContaining(comparable(state).cartridge.slice(0, 2)));
  });
});
