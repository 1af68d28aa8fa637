import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Spectrum } from "../../src/spectrum/index.ts";
import { writeTape } from "../../src/tape/index.ts";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { listTape, SPEEDS } from "../machine/helpers.ts";
import { lacks, lacksShared, shared } from "../needs.ts";

const KEYS = {
  start: "",
  "two-right": "pe",
  "repeat-is-a-miss": "pp",
  win: "aple",
  stop: "aplex",
  lose: "bcdfghijkmn",
};
const withSpeeds = (values) => values.flatMap((value) => SPEEDS.map((speed) => [value, speed]));

describe.skipIf(lacksShared("games"))("against another emulator and the club's listing", () => {
  it.each(withSpeeds(["tap", "tzx"]))(
    "gives every reference screen from the %s at %s speed",
    async (format, loadSpeed) => {
      const spectrum = await Spectrum.open(listTape(format), { load: "HANGMAN", loadSpeed });
      await spectrum.waitForText("-----");
      const prompt = spectrum.machine.capture();
      for (const [name, keys] of Object.entries(KEYS)) {
        spectrum.machine.restore(prompt);
        await spectrum.type(keys);
        await spectrum.runFrames(200);
        expect(readFileSync(shared(`games/screens/${name}.scr`)).equals(spectrum.screen.bytes()), name).toBe(true);
      }
    },
  );

  it("is listed by the ROM as the club printed it", async () => {
    const spectrum = await Spectrum.open(listTape(), { load: "HANGMAN" });
    await spectrum.waitForText("-----");
    await spectrum.type("aplex");
    const { machine } = spectrum;
    let listed = "";
    // PRINT-OUT gets every character for the screen, and each keyword both whole and spelt out.
    machine.trap(machine.board.romLocation(0, 0x09f4), () => {
      const { a } = machine.board.cpu;
      if (machine.board.peekWord(0x5c51) === 0x5cbb && a < 0xa5) listed += a === 13 ? "\n" : String.fromCharCode(a);
      machine.poke(0x5c8c, 255);
    });
    await spectrum.type("LIST\n", { settle: false });
    await spectrum.waitForReport();
    const lines = (text) =>
      text
        .trimEnd()
        .split("\n")
        .map((line) => line.trim().replace(/^1>/, "1 "));
    expect(lines(listed)).toEqual(lines(readFileSync(shared("games/HANGMAN.listing.txt"), "utf8")));
  });
});

it.each(withSpeeds([...MODEL_IDS]))("is won on the %s at %s speed", async (machine, loadSpeed) => {
  const spectrum = await Spectrum.open(listTape(), { load: "HANGMAN", machine, loadSpeed });
  await spectrum.waitForText("-----");
  await spectrum.type("aple");
  expect(spectrum.screen.text()).toContain("SUCCESS");
});

async function saveAnimals(options = {}) {
  const spectrum = await Spectrum.open(listTape(), { load: "HANGDATA", ...options });
  await spectrum.type("animals\ncat\ndog\nemu\n\n");
  await spectrum.waitForText("press any key");
  await spectrum.press("ENTER");
  await spectrum.waitForReport();
  return spectrum;
}

it.each(withSpeeds(["48", "128", "ts2068"]))(
  "plays HANGDATA's words on the %s at %s speed",
  async (machine, loadSpeed) => {
    const spectrum = await saveAnimals({ machine, loadSpeed });
    await spectrum.type('LOAD "HANGMAN"\n');
    await spectrum.waitForText(/^ ---$/m);
    await spectrum.type("cat");
    expect(spectrum.screen.text()).toMatch(/CAT.*SUCCESS/s);
    expect(spectrum.notes.join()).toContain('"animals" was played');
  },
);

it.skipIf(lacks("tzxlist"))("saves a tape whose checksums tzxlist accepts", async () => {
  const folder = mkdtempSync(join(tmpdir(), "jszx-"));
  const path = join(folder, "animals.tzx");
  writeFileSync(path, writeTape((await saveAnimals()).deck.ownTape, "tzx").bytes);
  const listing = execFileSync("tzxlist", [path], { encoding: "utf8" });
  rmSync(folder, { recursive: true });
  expect(listing).toContain("animals");
  expect(listing.match(/\((PASS|FAIL)\)/g)).toEqual(["(PASS)", "(PASS)"]);
});
