import { zlibSync } from "fflate";
import { describe, expect, test } from "vitest";
import { Spectrum } from "../../src/index.ts";
import { readSnapshot, writeSnapshot } from "../../src/snapshot/index.ts";
import { powerOnState } from "../../src/ula/index.ts";
import { bytes, chunk, saved, tap, u16, u32 } from "../tape/make.ts";

const [HALT, RET] = [0x76, 0xc9];
/** LD HL,1234h, and then wait for ever. */
const DONE = [0x21, 0x34, 0x12, 0x18, 0xfe];

/** A machine at T-state 0 with code at 8000, and an IM 2 handler that leaves interrupts off. */
function machineAt(code, cpu = {}, model = "48") {
  const state = powerOnState(model);
  state.ram[2].set(code);
  state.ram[2].set([0x91, 0x91], 0x10ff);
  state.ram[2][0x1191] = RET;
  Object.assign(state.cpu, { pc: 0x8000, sp: 0xbf00, iy: 0x5c3a, i: 0x90, im: 2, iff1: true, iff2: true, ...cpu });
  return state;
}

/** An SZX with another program's name on it. */
const foreign = (state, ...chunks) => bytes(writeSnapshot(state, "szx").with(16, 0x58), ...chunks);

async function runFor(frames, file, options) {
  const spectrum = await Spectrum.open(file, options);
  await spectrum.runFrames(frames);
  return { hl: spectrum.machine.board.cpu.hl, notes: spectrum.notes, spectrum };
}

describe("a CPU with its PC on a HALT and the interrupt due", () => {
  const state = machineAt([HALT, ...DONE]);
  const unmarked = (z80) => z80.fill(0, 73, 77);

  test.each([
    ["SZX", foreign(state)],
    ["Z80", unmarked(writeSnapshot(state, "z80"))],
    ["SNA", writeSnapshot(state, "sna")],
  ])("goes on past it, in another emulator's %s", async (_, file) => expect((await runFor(3, file)).hl).toBe(0x1234));

  test.each(["szx", "z80"])("stays exactly so in our own %s", (format) => {
    expect(readSnapshot(writeSnapshot(state, format)).state.cpu).toMatchObject({ pc: 0x8000, halted: false });
  });

  test("has still to run the second of two HALTs", () => {
    const twice = machineAt([HALT, HALT], { pc: 0x8001 });
    expect(readSnapshot(writeSnapshot(twice, "sna"))).toMatchObject({
      state: { tstate: 0, cpu: { pc: 0x8001, halted: false } },
    });
  });
});

test.each([1, 2])("a Z80 of version %i, which has no T-state, runs before the interrupt comes", async (z80Version) => {
  // DI; LD HL,(9000h): its stack is just above that word, where an interrupt would write.
  const state = machineAt([0xf3, 0x2a, 0x00, 0x90, 0x18, 0xfe], { sp: 0x9002 });
  state.ram[2].set([0x34, 0x12], 0x1000);
  expect((await runFor(2, writeSnapshot(state, "z80", { z80Version }))).hl).toBe(0x1234);
});

describe("an SZX's tape", () => {
  // LD IX,9000h; LD DE,2; LD A,FFh; SCF; CALL LD-BYTES; LD HL,(9000h)
  const loader = machineAt(
    [0xdd, 0x21, 0, 0x90, 0x11, 2, 0, 0x3e, 0xff, 0x37, 0xcd, 0x56, 5, 0x2a, 0, 0x90, 0x18, 0xfe],
    { iff1: false, im: 1 },
  );
  const image = tap(saved(0xff, bytes("AB")), saved(0xff, bytes("CD")));
  const tape = (block, flags, data) =>
    chunk("TAPE", u16(block), u16(flags), u32(image.length), u32(data.length), "tap".padEnd(16, "\0"), data);

  test("is put in the deck", async () =>
    expect((await runFor(300, foreign(loader, tape(0, 1, image)))).hl).toBe(0x4241));

  test("is unpacked, and wound to where it was", async () => {
    expect((await runFor(300, foreign(loader, tape(1, 3, zlibSync(image))))).hl).toBe(0x4443);
  });

  test.each([
    ["names a tape, game.tap,", tape(0, 0, bytes("C:\\Games\\game.tap\0"))],
    ["cannot be read", tape(0, 3, image)],
  ])("gets a note if it is not there: %s", (words, extra) => {
    expect(readSnapshot(foreign(loader, extra)).notes).toEqual([expect.stringContaining(words)]);
  });
});

describe("an SZX's ROM", () => {
  const rom = bytes(DONE, new Uint8Array(16_384 - DONE.length));
  const cartridge = chunk("IF2R", u32(zlibSync(rom).length), zlibSync(rom));
  const atReset = (model) => machineAt([], { pc: 0, iff1: false }, model);

  test.each([
    ["a cartridge", "48", cartridge],
    ["a cartridge in a 128K", "128", cartridge],
    ["its own", "48", chunk("ROM\0", u16(0), u32(rom.length), rom)],
    ["its own, packed", "128", chunk("ROM\0", u16(1), u32(2 * rom.length), zlibSync(bytes(rom, rom)))],
  ])("runs if it is %s, and is still there when it is saved again", async (_, model, extra) => {
    const { hl, notes, spectrum } = await runFor(1, foreign(atReset(model), extra));
    expect([hl, notes]).toEqual([0x1234, []]);
    expect((await Spectrum.open(spectrum.machine.snapshot("szx"))).machine.board.peekWord(1)).toBe(0x1234);
  });

  test("of the wrong size is left out, with a note", () => {
    const { roms, notes } = readSnapshot(foreign(atReset("128"), chunk("ROM\0", u16(0), u32(rom.length), rom)));
    expect([roms, notes]).toEqual([undefined, [expect.stringContaining("the standard one is used")]]);
  });
});

test("a +3 whose motor bit is set opens, as libspectrum sets it with no disk", () => {
  const state = powerOnState("plus2a");
  state.ports.p1ffd = 8;
  expect(readSnapshot(foreign(state).with(6, 5)).state.ports.p1ffd).toBe(8);
});

test("add-ons that are left out are named, and those that are not plugged in are not", () => {
  const notesOf = (file) => readSnapshot(file).notes;
  const state = powerOnState("48");
  expect(
    notesOf(foreign(state, chunk("IF1\0", u16(1)), chunk("MDRV"), chunk("DRUM", 0), chunk("B128", u32(0)))),
  ).toEqual(["The snapshot has an Interface 1, a Microdrive cartridge and a SpecDrum, which are left out."]);
  expect(notesOf(writeSnapshot(state, "z80").with(34, 1))).toEqual([expect.stringContaining("an Interface 1")]);
  expect(notesOf(bytes(writeSnapshot(state, "z80"), 0, 0, 0, "SLT"))).toEqual([
    expect.stringContaining("further levels"),
  ]);
});
