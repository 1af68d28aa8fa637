import { describe, expect, it } from "vitest";
import { Spectrum } from "../../src/spectrum/index.ts";
import { MODEL_IDS } from "../../src/ula/index.ts";
import {
  caller,
  command,
  OWN_LOAD,
  OWN_ROUTINES,
  OWN_SAVE,
  open,
  ownRoutines,
  pattern,
  program,
  SPEEDS,
  save,
} from "./helpers.ts";

const everyWay = MODEL_IDS.flatMap((machine) => SPEEDS.map((loadSpeed) => ({ machine, loadSpeed })));

it.each(everyWay)("saves, verifies and merges on the $machine at $loadSpeed speed", async (options) => {
  const spectrum = await open([await program("other", "1 STOP")], { ...options, load: false });
  let saves = 0;
  spectrum.machine.on("saved", () => saves++);
  if (options.machine === "plus3") await command(spectrum, 'SAVE "t:": LOAD "t:"');
  await spectrum.type("10 REM a\n");
  expect(await save(spectrum, 'SAVE "mine"')).toBe("0 OK, 0:1");
  expect(spectrum.deck.ownTape.files).toMatchObject([{ name: "mine", health: "good" }]);
  expect([...spectrum.deck.ownTape.files[0].data]).toEqual([0, 10, 3, 0, 0xea, 0x61, 0x0d]);
  expect([saves, spectrum.deck.tape.files.length]).toEqual([1, 1]);

  expect(await command(spectrum, 'VERIFY ""')).toBe("0 OK, 0:1");
  await spectrum.type("10 REM b\n");
  expect(await command(spectrum, 'VERIFY "mine"')).toBe("R Tape loading error, 0:1");
  await spectrum.type("20 REM c\n");
  expect(await command(spectrum, 'MERGE "mine"')).toBe("0 OK, 0:1");
  expect([...spectrum.machine.program().program]).toEqual([
    0, 10, 3, 0, 0xea, 0x61, 0x0d, 0, 20, 3, 0, 0xea, 0x63, 0x0d,
  ]);
});

it("leaves the registers that the ROM leaves after a save", async () => {
  const ends = [];
  for (const loadSpeed of SPEEDS) {
    const spectrum = await Spectrum.open(undefined, { loadSpeed });
    const { machine } = spectrum;
    machine.poke(0x8000, Uint8Array.from(caller(0x04c2, 0x1000, 20)));
    machine.trap(machine.board.locate(0x800d), () => {
      const { af, bc, de, hl, ix, sp, iff1 } = machine.board.cpu;
      ends.push({ af, bc, de, hl, ix, sp, iff1 });
    });
    await command(spectrum, "PRINT USR 32768");
    expect(spectrum.deck.ownTape.records).toHaveLength(1);
  }
  expect(ends[0]).toEqual(ends[1]);
});

it("loads the newest copy of a name, on a later day too", async () => {
  const first = await Spectrum.open();
  for (const word of ["old", "new"]) {
    await first.type(`1 PRINT "${word}"\n`);
    await save(first, 'SAVE "work" LINE 1');
  }
  const later = await open([await program("game", "1 STOP")], { load: false, ownTape: first.deck.ownTape });
  await command(later, 'LOAD "work"');
  expect(later.screen.lines()).toContain("new");
});

it("keeps nothing of a block that BREAK cut short", async () => {
  const spectrum = await Spectrum.open(undefined, { loadSpeed: "real" });
  await spectrum.type('SAVE "x"CODE 0,9000\n\n');
  await spectrum.runFrames(600);
  await spectrum.press("CAPS+SPACE");
  expect((await spectrum.waitForReport()).code).toBe("D");
  await spectrum.runFrames(10);
  expect(spectrum.deck.ownTape.records.map((record) => record.data.length)).toEqual([19]);
});

describe("the MIC socket", () => {
  it.each(["48", "128"])("catches a program's own saver on the %s, and plays it to its own loader", async (model) => {
    const spectrum = await open([await program("other", "1 STOP")], { machine: model, load: false });
    const { machine } = spectrum;
    machine.poke(OWN_ROUTINES, await ownRoutines());
    machine.poke(0x8000, Uint8Array.from([...caller(OWN_SAVE, 0x9000, 100), ...caller(OWN_LOAD, 0xa000, 100)]));
    machine.poke(0x9000, pattern(100));
    await command(spectrum, 'RANDOMIZE USR 32768: PRINT "ok";USR 32787');
    expect(spectrum.deck.ownTape.records).toMatchObject([{ standard: true, checksumOk: true }]);
    expect(spectrum.screen.lines()).toContain("ok1");
    expect(machine.board.read(0xa000, 100)).toEqual(pattern(100));
  });

  it("does not take a tune for data", async () => {
    const spectrum = await Spectrum.open();
    // Square waves on MIC and the speaker together: 1,024 edges for each note, whose pitch is at 9000.
    const note = [0xf3, 0x11, 0, 4, 0x0e, 0, 0x79, 0xee, 0x18, 0x4f, 0xd3, 0xfe, 0x3a, 0, 0x90, 0x47, 0x10, 0xfe];
    spectrum.machine.poke(0x8000, Uint8Array.from([...note, 0x1b, 0x7a, 0xb3, 0x20, 0xef, 0xfb, 0xc9]));
    await command(spectrum, "FOR i=1 TO 12: POKE 36864,40+RND*130: RANDOMIZE USR 32768: BEEP .1,i: NEXT i");
    await spectrum.runFrames(5);
    expect(spectrum.deck.ownTape.blocks).toEqual([]);
  });
});
