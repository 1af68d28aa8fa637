import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listFile } from "../../src/basic/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { buildImages } from "../../tapes/images.ts";
import { lacksShared, shared } from "../needs.ts";

const image = (name: string) => new Uint8Array(readFileSync(new URL(`../../tapes/${name}`, import.meta.url)));
const ORIGINAL = "games/HANGMAN.listing.txt";
const [, , hangman, fruit] = readTape(image("list-3.5.tap")).files;

test("the tape images are what their sources build to (if not: npx tsx tapes/build.ts)", async () => {
  for (const [name, bytes] of Object.entries(await buildImages())) expect(image(name), name).toEqual(bytes);
});

test.each(["list-3.5.tap", "list-3.5.tzx"])("%s has the club's four files in order", (name) => {
  expect(readTape(image(name)).files).toMatchObject([
    { name: "INSTRUCT", type: "program" },
    { name: "HANGDATA", type: "program" },
    { name: "HANGMAN", type: "program", autostart: 1 },
    { name: "fruit", type: "characters", variable: "w$" },
  ]);
});

test.skipIf(lacksShared(ORIGINAL))(
  "the ROM's own LIST of HANGMAN is the original listing, and so is ours",
  async () => {
    const original = readFileSync(shared(ORIGINAL), "utf8").trimEnd().split("\n");
    expect((await listFile(hangman)).text.trim().split("\n").slice(2)).toEqual(
      original.map((line) => line.slice(1).trimEnd()),
    );

    const spectrum = await Spectrum.open();
    spectrum.machine.loadProgram({ bytes: hangman.data });
    await spectrum.waitFor(() => !spectrum.machine.starting);
    // Every character that LIST prints goes through RST 10, and so does each letter of a keyword.
    const { board } = spectrum.machine;
    let printed = "";
    const PRINT_CHARACTER = 0x0b65;
    spectrum.machine.trap(board.romLocation(0, PRINT_CHARACTER), () => {
      printed += String.fromCharCode(board.cpu.a);
      spectrum.machine.poke(23_692, 255);
    });
    await spectrum.type("LIST\n");
    await spectrum.waitForText(/9999 STOP[\s\S]*0 OK/);
    expect(printed).toContain(original.map((line) => line.slice(1)).join(""));
  },
);

test("fruit lists with its words, spelt as they were", async () => {
  expect((await listFile(fruit)).text.match(/[A-Z]{2,}/g)).toEqual([
    "APPLE",
    "ORANGE",
    "PLANTAN",
    "POMEGRANITE",
    "TOMATOE",
  ]);
});

test("INSTRUCT says that it is a reconstruction, and leads on to the game", async () => {
  const spectrum = await Spectrum.open(image("list-3.5.tap"), { load: "INSTRUCT" });
  await spectrum.waitForText("X to stop");
  expect(spectrum.screen.text()).toContain("(a reconstruction)");
  await spectrum.type("h");
  await spectrum.waitForText("-----");
});

test("HANGDATA, given fruit's words in lower case and one slip, saves fruit", async () => {
  const spectrum = await Spectrum.open(image("list-3.5.tap"), { load: "HANGDATA" });
  await spectrum.waitForText("(a reconstruction)");
  await spectrum.type("fruit\n\napple\n0range\nOrange \nplantan\npomegranite\ntomatoe\n\n");
  await spectrum.waitForText("Start tape");
  await spectrum.press("ENTER");
  await spectrum.waitForText("0 OK");
  expect(spectrum.deck.ownTape.files).toMatchObject([{ name: "fruit", variable: "w$", data: fruit.data }]);
});

test("HANGDATA takes a long category, and says why it refuses a word", async () => {
  const spectrum = await Spectrum.open(image("list-3.5.tap"), { load: "HANGDATA" });
  await spectrum.waitForText("(a reconstruction)");
  await spectrum.type("\n");
  await spectrum.waitForText("The list needs a name.");
  await spectrum.type(`farm animals\nc0w\n${"x".repeat(31)}\ncow\n\n`);
  await spectrum.waitForText("Start tape");
  for (const text of ["Category: farm animals", 'saved as "farm anima"', "in letters only", "more than 30 letters"]) {
    expect(spectrum.screen.text()).toContain(text);
  }
  await spectrum.press("ENTER");
  await spectrum.waitForText("0 OK");
  expect(spectrum.deck.ownTape.files).toMatchObject([{ name: "farm anima", variable: "w$" }]);
});
