import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readSnapshot, writeSnapshot } from "../../src/snapshot/index.ts";
import { MODEL_IDS, powerOnState } from "../../src/ula/index.ts";
import { comparable, randomState, snaState, z80State } from "./states.ts";

const through = (state, format, options?) => readSnapshot(writeSnapshot(state, format, options)).state;
const expectKept = (state, format, options?) =>
  expect(comparable(through(state, format, options))).toEqual(comparable(state));

describe.each(MODEL_IDS)("model %s", (model) => {
  it("keeps every field in SZX", () => {
    for (const seed of [1, 2, 3]) expectKept(randomState(model, seed), "szx");
  });

  it("keeps all that Z80 version 3 has room for", () => {
    for (const seed of [1, 2, 3]) expectKept(z80State(model, seed), "z80");
  });
});

describe("SZX", () => {
  it("hands back an attachment", () => {
    const attachment = Uint8Array.of(0, 1, 2);
    expect(readSnapshot(writeSnapshot(powerOnState("48"), "szx", { attachment })).attachment).toEqual(attachment);
  });

  it("still opens a file with version 1 of our own chunk", () => {
    const { state, attachment } = readSnapshot(readFileSync(new URL("fixtures/own-v1.szx", import.meta.url)));
    expect(state).toMatchObject({ model: "ts2068", frame: 2 ** 32 + 7, cpu: { q: 0x28, afterLoadAir: true } });
    expect(state.cartridge).toMatchObject([{ bank: "home", chunk: 1, writable: true }]);
    expect(attachment).toEqual(Uint8Array.of(1, 2, 3));
  });
});

describe("Z80", () => {
  it.each([
    [1, "48"],
    [2, "48"],
    [2, "128"],
  ])("version %i keeps a %sK but for its clock", (z80Version, model) => {
    expectKept({ ...z80State(model, 4), tstate: 69_664 }, "z80", { z80Version });
  });

  it("keeps the clock at each edge of a quarter frame", () => {
    for (const tstate of [0, 17471, 17472, 52416, 69887]) {
      expect(through({ ...powerOnState("48"), tstate }, "z80").tstate).toBe(tstate);
    }
  });

  it("stores a page raw when packing would make it longer", () => {
    const state = z80State("16", 1);
    state.ram[5] = Uint8Array.from({ length: 16384 }, (_, at) => (at % 3 ? 0xed : 0));
    expect([...writeSnapshot(state, "z80").subarray(-16387, -16384)]).toEqual([0xff, 0xff, 8]);
    expectKept(state, "z80");
  });
});

describe("SNA", () => {
  it("keeps a 48K", () => expectKept(snaState("48", 1), "sna"));

  it.each([
    [0, 131103],
    [2, 147487],
    [5, 147487],
    [7, 131103],
  ])("keeps a 128K with bank %i paged in, in %i bytes", (bank, size) => {
    const state = snaState("128", 2);
    state.ports.p7ffd = 0x10 | bank;
    expect(writeSnapshot(state, "sna")).toHaveLength(size);
    expectKept(state, "sna");
  });

  it("pushes PC into the file and not into the machine", () => {
    const state = powerOnState("48");
    Object.assign(state.cpu, { pc: 0x1234, sp: 0 });
    expect([...writeSnapshot(state, "sna").subarray(-2)]).toEqual([0x34, 0x12]);
    expect(state.ram[0].at(-1)).toBe(0);
  });
});

describe.each(["sna", "z80"])("a halted CPU in %s", (format) => {
  const halted = (tstate) => {
    const state = { ...powerOnState("48"), tstate };
    Object.assign(state.cpu, { pc: 0x8001, halted: true, iff1: true, iff2: true });
    return through(state, format).cpu.pc;
  };

  it("runs its HALT again", () => expect(halted(1000)).toBe(0x8000));
  it("goes on when the interrupt is already due", () => expect(halted(2)).toBe(0x8001));
});
