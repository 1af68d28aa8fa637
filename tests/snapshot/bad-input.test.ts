import { describe, expect, it } from "vitest";
import { JszxError } from "../../src/errors.ts";
import { readSnapshot, writeSnapshot } from "../../src/snapshot/index.ts";
import { frameTStates, MODELS, powerOnState } from "../../src/ula/index.ts";
import { random, randomState, snaState, z80State } from "./states.ts";

function patched(model, format, changes) {
  const bytes = writeSnapshot(powerOnState(model), format);
  for (const [at, byte] of Object.entries(changes)) bytes[at] = byte;
  return bytes;
}
const withChunk = (bytes, chunk) => Buffer.concat([bytes, Buffer.from(chunk, "latin1")]);
const cartridge = Uint8Array.from([0, 2, 0, 0, 0, 0, 0, 0, 0, ...new Uint8Array(8192)]);

describe("what we lack is named", () => {
  it.each([
    ["a Pentagon 512", patched("128", "szx", { 6: 13 })],
    ["a Scorpion", patched("128", "z80", { 34: 10 })],
    ["a Scorpion", patched("128", "szx", { 6: 10 })],
    ["TR-DOS", patched("128", "sna", { 49182: 1 })],
    ["Interface 1", patched("48", "z80", { 34: 1, 36: 0xff })],
    ["Interface 1", withChunk(patched("48", "szx", {}), "IF1\0\x02\0\0\0\x05\0")],
    ["number 99", patched("48", "szx", { 6: 99 })],
    ["newer jszx", patched("48", "szx", { 60: 2 })],
  ])("%s", (name, bytes) => expect(() => readSnapshot(bytes)).toThrow(name));

  it("a dock", () => expect(() => readSnapshot(cartridge, "", { machine: "48" })).toThrow("48K has no dock"));

  it("memory", () => {
    expect(() => readSnapshot(patched("128", "z80", {}), "", { machine: "48" })).toThrow("too little memory");
  });
});

describe("a format refuses a machine that would not resume from it", () => {
  const stackInRom = powerOnState("48");
  stackInRom.cpu.sp = 0x4001;
  const allRam = powerOnState("plus2a");
  allRam.ports.p1ffd = 1;

  it.each([
    ["a TS2068", powerOnState("ts2068"), "sna"],
    ["stack is in ROM", stackInRom, "sna"],
    ["paging", allRam, "sna"],
    ["a cartridge", randomState("ts2068", 1), "z80"],
  ])("%s", (cause, state, format) => expect(() => writeSnapshot(state, format)).toThrow(cause));
});

const FILES = [
  ["a.sna", writeSnapshot(snaState("48", 1), "sna")],
  ["b.sna", writeSnapshot(snaState("128", 1), "sna")],
  ["v1.z80", writeSnapshot(z80State("48", 1), "z80", { z80Version: 1 })],
  ["v2.z80", writeSnapshot(z80State("48", 1), "z80", { z80Version: 2 })],
  ["v3.z80", writeSnapshot(z80State("plus2a", 1), "z80")],
  ["a.szx", writeSnapshot(randomState("ts2068", 1), "szx")],
  ["a.dck", cartridge],
];

describe.each(FILES)("%s", (name, file) => {
  it("is refused when it is cut off", () => {
    const next = random(5);
    const lengths = [0, 1, 7, 8, 29, 31, 60, ...Array.from({ length: 20 }, () => next(file.length - 5))];
    for (const length of lengths) expect(() => readSnapshot(file.subarray(0, length), name)).toThrow(JszxError);
  });

  it("gives a whole machine or a one-line error, however it is mutated", () => {
    const next = random(6);
    for (let round = 0; round < 150; round++) {
      const bytes = Uint8Array.from(file);
      for (let n = next(4); n >= 0; n--) bytes[next(next(2) ? 200 : bytes.length)] = [0, 255, next(256)][next(3)];
      let state: ReturnType<typeof powerOnState>;
      try {
        state = readSnapshot(bytes, name).state;
      } catch (error) {
        expect(error).toBeInstanceOf(JszxError);
        expect(error.message).toMatch(/^[ -~]+$/);
        continue;
      }
      const model = MODELS[state.model];
      expect(model.ramBanks.map((bank) => state.ram[bank].length)).toEqual(model.ramBanks.map(() => 16384));
      expect(state.tstate).toBeLessThan(frameTStates(model));
      expect(state.cpu.im).toBeLessThan(3);
    }
  });
});

it("a flipped bit in an SZX's packed memory is noticed", () => {
  const state = powerOnState("16");
  const next = random(7);
  // Noise is stored, not packed, so only the checksum can show the damage.
  state.ram[5] = state.ram[5].map(() => next(256));
  const bytes = writeSnapshot(state, "szx");
  bytes[bytes.length - 100] ^= 0x10;
  expect(() => readSnapshot(bytes)).toThrow("RAMP page 5 does not unpack");
});
