import { describe, expect, test } from "vitest";
import { checkTape } from "../../../src/check/index.ts";
import { Spectrum } from "../../../src/spectrum/index.ts";
import { capturedProgram, readTape, writeTape } from "../../../src/tape/index.ts";
import { program, tapeOf } from "../../check/programs.ts";
import { save } from "../../machine/helpers.ts";
import { seeded } from "../../z80/random-machine.ts";
import { bytes, file, tap, u16 } from "../make.ts";
import { larken, oliger } from "./images.ts";

const counter = program("count", [
  "CLEAR 39999: POKE 50000,77: LET n=0",
  'LET n=n+1: PRINT AT 0,0;"n=";n;" p=";PEEK 50000: GO TO 20',
]);

/** A machine that has counted to 50, and its memory from 3E00 as Oliger's interface saves it. */
async function captured(machine) {
  const spectrum = await Spectrum.open(tapeOf(counter), { machine });
  await spectrum.waitForText("n=50");
  const { board } = spectrum.machine;
  const { cpu } = board;
  const memory = board.read(0, 0x10000);
  const registers = ["iy", "ix", "altBc", "altDe", "altHl", "af", "bc", "de", "hl", "altAf"].map((name) =>
    u16(cpu[name]),
  );
  memory.set(bytes(0xff, cpu.i, ...registers, u16(cpu.sp - 4)), 0x3ee8);
  memory.set(bytes(u16(0x0e1b), u16(cpu.pc)), cpu.sp - 4);
  return { memory, lines: spectrum.machine.program().program };
}
const asType4 = (memory, from = 0x3e00) => tap(...file(4, "count", memory.subarray(from), from, 0));

async function expectToCountOn(image, model, options = {}) {
  const spectrum = await Spectrum.open(image, options);
  await spectrum.runFrames(40);
  const [, count, poked] = /n=(\d+) p=(\d+)/.exec(spectrum.screen.text());
  expect([spectrum.machine.model.id, poked, spectrum.machine.report]).toEqual([model, "77", undefined]);
  expect(Number(count)).toBeGreaterThan(51);
}

describe.each(["48", "ts2068"])("a capture of the %s", (model) => {
  test("gives up its BASIC, and is written back as it was", async () => {
    const { memory, lines } = await captured(model);
    const tape = readTape(asType4(memory));
    expect(tape.files).toMatchObject([{ name: "count", type: "program", autostart: 20, health: "good" }]);
    expect(tape.files[0].data.subarray(0, tape.files[0].header.parameter2)).toEqual(lines);
    expect(writeTape(tape, "tap").bytes).toEqual(asType4(memory));
  });

  test("goes on where it was, from a tape or an Oliger disk", async () => {
    const { memory } = await captured(model);
    await expectToCountOn(asType4(memory), model);
    await expectToCountOn(oliger([{ name: "count", type: 0, data: memory.subarray(0x3e00) }]), model);
  });

  test.each([16_384, 22_490])(
    "from %i on a Larken disk goes on from its line, with its variables and code",
    async (from) => {
      const { memory } = await captured(model);
      await expectToCountOn(larken([{ name: "NMI-S1.CM", type: 3, data: memory.subarray(from), p1: from }]), model);
    },
  );
});

test("on another model than its own, a capture's BASIC is run", async () => {
  await expectToCountOn(asType4((await captured("ts2068")).memory), "48", { machine: "48" });
});

test.each([0, 3])("a TS2068's dump from 16384 is known under a header of type %i", async (type) => {
  const { memory } = await captured("ts2068");
  await expectToCountOn(tap(...file(type, "count", memory.subarray(16_384), 16_384, 0)), "ts2068");
});

test("CODE that SAVE made of all memory is left to the ROM, and still gives up its BASIC", async () => {
  const spectrum = await Spectrum.open(undefined, { machine: "ts2068" });
  await spectrum.type('10 SAVE "all"CODE 16384,20000: PRINT "back"\n');
  await save(spectrum, "RUN");
  const [saved] = spectrum.deck.ownTape.files;
  expect([saved.type, saved.capture, capturedProgram(saved).type]).toEqual(["code", undefined, "program"]);
});

test("a capture of machine code that has no BASIC left is resumed", async () => {
  const memory = new Uint8Array(0x10000);
  // Fills the colours with A and stays there: LD HL,5800; LD (HL),A; INC L; JR back.
  memory.set([0x21, 0x00, 0x58, 0x77, 0x2c, 0x18, 0xfc], 0x8000);
  memory.set(bytes(u16(0x5c3a), new Uint8Array(8), u16(0x1200), new Uint8Array(8), u16(0x9000)), 0x3eea);
  memory.set(u16(0x8000), 0x9002);
  const spectrum = await Spectrum.open(asType4(memory));
  await spectrum.runFrames(2);
  expect([spectrum.deck.tape.files[0].type, spectrum.screen.bytes()[6144 + 255]]).toEqual(["code", 0x12]);
});

test("a spoilt capture always gets a verdict", async () => {
  const random = seeded(4);
  const { memory } = await captured("ts2068");
  const verdicts = new Set();
  for (let round = 0; round < 8; round++) {
    const spoilt = memory.slice();
    for (let changes = 6; changes > 0; changes--) {
      spoilt[random.pick([0x3ee8 + random.below(24), 23_613 + random.below(40), 23_730 + random.below(2)])] =
        random.below(256);
    }
    const image = asType4(spoilt, random.pick([0x3e00, 16_384, 22_490]));
    const length = random.below(4) === 0 ? 30 + random.below(image.length) : undefined;
    const tape = readTape(image.subarray(0, length), { name: "a.tap" });
    const checks = [];
    for await (const check of checkTape(tape, { machine: "ts2068" })) checks.push(check.verdict);
    expect(checks.length).toBeGreaterThan(0);
    verdicts.add(checks[0]);
  }
  expect(verdicts.size).toBeGreaterThan(1);
});
