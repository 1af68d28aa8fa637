import { expect, it } from "vitest";
import { Spectrum } from "../../src/spectrum/index.ts";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { command, open, program } from "./helpers.ts";

async function run(text, machine = "48") {
  const spectrum = await open([await program("p", `1 CLS\n${text}`)], { machine });
  await spectrum.waitForReport();
  return spectrum;
}

it.each([
  ["48", "© 1982 Sinclair Research Ltd"],
  ["128", "Tape Loader"],
  ["plus2", "Amstrad"],
  ["plus2a", "+3 BASIC"],
  ["ts2068", "Timex Computer Corp"],
])("shows the %s's greeting when it has booted", async (machine, text) => {
  expect((await Spectrum.open(undefined, { machine })).screen.text()).toContain(text);
});

it("reads every character and block graphic", async () => {
  const { screen } = await run("2 FOR i=32 TO 143: PRINT CHR$ i;: NEXT i");
  expect(screen.lines().slice(0, 4)).toEqual([
    " !\"#$%&'()*+,-./0123456789:;<=>?",
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]↑_",
    "£abcdefghijklmnopqrstuvwxyz{|}~©",
    " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█",
  ]);
});

it("reads inverse and flashing text, with its spaces and colours", async () => {
  const { screen } = await run('2 PRINT INVERSE 1;"A B": PRINT FLASH 1;"C": PLOT 0,0');
  expect(screen.lines().slice(0, 2)).toEqual(["A B", "C"]);
  expect(screen.cells()[0][0]).toMatchObject({ char: "A", inverse: true, flash: false });
  expect(screen.lines()[21]).toBe("▒");
});

it("gives a cell's colours", async () => {
  const { screen } = await run('2 PRINT FLASH 1; INK 2; PAPER 6; BRIGHT 1;"C"');
  expect(screen.cells()[0][0]).toEqual({ char: "C", inverse: false, ink: 2, paper: 6, bright: true, flash: true });
});

it("finds text that runs over the end of a line", async () => {
  const { screen } = await run('2 PRINT TAB 29;"SUCCESS"');
  expect([screen.shows("SUCCESS"), screen.shows(/^CESS$/m), screen.shows("FAILURE")]).toEqual([true, true, false]);
});

it("reads a program's own character set", async () => {
  const bold =
    "2 FOR i=0 TO 7: POKE 40264+i,i*9+1: NEXT i: POKE 23606,64: POKE 23607,155: PRINT AT 0,0;CHR$ 65: PAUSE 0";
  const spectrum = await open([await program("p", `1 CLS\n${bold}`)]);
  await spectrum.runFrames(30);
  expect(spectrum.screen.lines()[0]).toBe("A");
});

it("reads the Timex's second screen, and its 64 columns", async () => {
  const spectrum = await run('2 PRINT "ACE"', "tc2048");
  const { machine, screen } = spectrum;
  const second = machine.board.read(0x4000, 6912);
  await command(spectrum, 'CLS : PRINT "bdf"');
  machine.poke(0x6000, second);
  await command(spectrum, 'OUT 255,1: PRINT AT 0,0;"bdf"');
  expect(screen.lines()[0]).toBe("ACE");
  await command(spectrum, 'OUT 255,6: PRINT AT 0,0;"bdf"');
  expect([screen.lines()[0], screen.cells()[0].length]).toEqual(["bAdCfE", 64]);
});

it.each(MODEL_IDS)("gives the report that the %s prints", async (model) => {
  const spectrum = await run("30 REM\n40 LET a=1: PRINT b", model);
  const text = "2 Variable not found, 40:2";
  expect(spectrum.machine.report).toEqual({
    code: "2",
    message: "Variable not found",
    line: 40,
    statement: 2,
    text,
    isError: true,
  });
  expect(spectrum.screen.text()).toContain(text);
});

it.each(["128", "plus2", "plus2a"])("gives the %s's own later reports", async (machine) => {
  const spectrum = await Spectrum.open(undefined, { machine });
  const text = await command(spectrum, 'PLAY "z"');
  expect(text).toBe("k Invalid note name, 0:1");
  expect(spectrum.screen.text()).toContain(text);
});
