import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { loadRoms } from "../../src/basic-rom/index.ts";
import { Spectrum, TimeoutError } from "../../src/spectrum/index.ts";
import { createTape, writeTape } from "../../src/tape/index.ts";
import { command, listTape, pattern, program } from "../machine/helpers.ts";

const text = (source) => new TextEncoder().encode(source);
const tapeOf = async (word, format = "tap") =>
  writeTape(createTape(await program(word, `10 PRINT "is ${word}"`)), format).bytes;

describe("a file is known by its contents", () => {
  it.each(["tap", "tzx", "pzx", "wav"])("as a %s tape, whatever its name", async (format) => {
    const spectrum = await Spectrum.open(new Blob([await tapeOf("one", format)]), { fileName: "game.sna" });
    await spectrum.waitForText("is one");
    expect(spectrum.kind).toBe("tape");
  });

  it.each(["sna", "z80", "szx"] as const)("as a %s snapshot, of the model that it names", async (format) => {
    const first = await Spectrum.open(undefined, { machine: "128" });
    await command(first, "LET a=42");
    const spectrum = await Spectrum.open(first.machine.snapshot(format));
    await command(spectrum, "PRINT a");
    expect([spectrum.kind, spectrum.machine.model.id]).toEqual(["snapshot", "128"]);
    expect(spectrum.screen.lines()).toContain("42");
  });

  it("as a screen", async () => {
    const spectrum = await Spectrum.open(pattern(6912));
    await spectrum.settle();
    expect([spectrum.kind, spectrum.screen.bytes()]).toEqual(["screen", pattern(6912)]);
  });

  it("as a listing, which is run", async () => {
    const spectrum = await Spectrum.open(text("10 print 6*7\r\n"));
    await spectrum.settle();
    expect([spectrum.kind, spectrum.machine.report.text]).toEqual(["listing", "0 OK, 10:1"]);
    expect(spectrum.screen.lines()[0]).toBe("42");
  });

  it("as a cartridge, which starts again after a reset", async () => {
    // An LROS in chunk 0: its header gives the entry point and the chunks to page in. It writes 77 to 9000.
    const rom = new Uint8Array(8192);
    rom.set([0, 1, 5, 0, 0xfe, 0xf3, 0x3e, 77, 0x32, 0, 0x90, 0x76]);
    const cartridge = Uint8Array.of(0, 2, 0, 0, 0, 0, 0, 0, 0, ...rom);
    const spectrum = await Spectrum.open(cartridge);
    for (const _time of [1, 2]) {
      await spectrum.waitFor(() => spectrum.machine.board.peek(0x9000) === 77);
      spectrum.machine.reset();
      expect(spectrum.machine.board.peek(0x9000)).toBe(0);
    }
    expect([spectrum.kind, spectrum.machine.model.id]).toEqual(["cartridge", "ts2068"]);
    await expect(Spectrum.open(cartridge, { machine: "48" })).rejects.toThrow(/cartridge/);
  });
});

describe("a ZIP", () => {
  const zip = async () =>
    zipSync({ "readme.txt": text("Hello"), "a.tap": await tapeOf("one"), "b.tap": await tapeOf("two") });

  it("gives its first tape, and says that there were more", async () => {
    const spectrum = await Spectrum.open(await zip());
    await spectrum.waitForText("is one");
    expect(spectrum.notes).toEqual(["The ZIP holds 2 files; this is a.tap."]);
  });

  it("gives the tape that is chosen, or that has the wanted program", async () => {
    for (const options of [{ choose: (names) => names.indexOf("b.tap") }, { load: "two" }]) {
      await (await Spectrum.open(await zip(), options)).waitForText("is two");
    }
  });

  it("may hold a snapshot instead", async () => {
    const snapshot = (await Spectrum.open()).machine.snapshot("z80");
    expect((await Spectrum.open(zipSync({ "notes.txt": text("Hi"), "game.z80": snapshot }))).kind).toBe("snapshot");
  });
});

it.each([
  ["an empty file", new Uint8Array(), /empty/],
  ["a foreign file", text('{ "name": "jszx" }'), /not a Spectrum file/],
  ["another computer's tape", text("C64-TAPE-RAW and so on"), /Commodore 64/],
  ["a listing with an error", text("10 PRINT 1\n20 PRINT (2\n"), /:2:/],
  ["a ZIP of nothing useful", zipSync({ "a.txt": text("Hi") }), /holds no tape/],
  ["a path in place of bytes", "game.tap", /read the file/],
])("refuses %s in one line", async (_what, file, message) => {
  const error = await Spectrum.open(file as never).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
});

describe("the user's own ROM", () => {
  it("is refused if it is the wrong size", async () => {
    const options = { machine: "128", roms: [new Uint8Array(16_000)] } as const;
    await expect(Spectrum.open(undefined, options)).rejects.toThrow(/16,000 bytes.*128K needs 16,384 \+ 16,384/);
  });

  it("may be one file for a machine that has several, and stays with a saved state", async () => {
    const rom = Buffer.concat(await loadRoms("ts2068"));
    rom.write("Tamex", rom.indexOf("Timex Computer"));
    const first = await Spectrum.open(undefined, { machine: "ts2068", roms: [rom] });
    const spectrum = await Spectrum.open(first.machine.snapshot("jszx"));
    spectrum.machine.reset();
    await spectrum.waitForText("Tamex");
  });

  it("gets real pulses where its tape routine is not the original", async () => {
    const [rom] = await loadRoms("48");
    rom[0x055b] = 0x0a; // the border's colour as LD-BYTES begins
    const blocks = await program("p", '10 PRINT "loaded"', null);
    const spectrum = await Spectrum.open(createTape(blocks), { roms: [rom] });
    await spectrum.waitForText("loaded");
    expect(spectrum.machine.board.frame).toBeGreaterThan(400);
  });
});

/** How many cycles the sound makes in a second. */
async function pitch(spectrum) {
  const samples = [];
  spectrum.machine.onSound(48_000, (frame) => samples.push(...frame));
  await spectrum.runFrames(60);
  const second = samples.slice(-48_000);
  const mean = second.reduce((sum, sample) => sum + sample) / second.length;
  return second.filter((sample, i) => i > 0 && sample > mean && second[i - 1] <= mean).length;
}

describe("a step", () => {
  it("ends at its time-out, in emulated seconds", async () => {
    const spectrum = await Spectrum.open(undefined, { timeout: 2 });
    const start = spectrum.machine.board.frame;
    await expect(spectrum.waitForText("never")).rejects.toThrow(TimeoutError);
    expect(spectrum.machine.board.frame - start).toBe(101);
  });

  it("settles when the screen has been still for five seconds", async () => {
    const spectrum = await Spectrum.open(listTape(), { load: "HANGMAN" });
    await spectrum.waitForText("-----");
    const start = spectrum.machine.board.frame;
    await spectrum.settle();
    expect(spectrum.machine.board.frame - start).toBe(251);
  });

  it("can be heard: a pilot tone is 807 Hz", async () => {
    const spectrum = await Spectrum.open(listTape(), { loadSpeed: "real", wait: false });
    await spectrum.waitFor(() => spectrum.deck.seconds > 1);
    expect(await pitch(spectrum)).toBeCloseTo(3_500_000 / (2 * 2168), -0.7);
  });

  it("can be heard: BEEP 1,0 is middle C", async () => {
    const spectrum = await Spectrum.open(text("10 BEEP 2,0"));
    await spectrum.runFrames(20);
    expect(Math.abs((await pitch(spectrum)) - 261.6)).toBeLessThan(3);
  });
});
