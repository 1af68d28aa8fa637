import { expect, test } from "@playwright/test";
import { zipSync } from "fflate";
import { loadRoms } from "../../src/basic-rom/index.ts";
import { createTape, fileBlocks, readTape, writeTape } from "../../src/tape/index.ts";
import { expectScreen, openFile, openPage, reloadPage } from "./helpers.ts";
import { caption, colourAt, expectTopLine, listTape, SLOW, startHangman } from "./steps.ts";
import { notice, tapeOf } from "./work.ts";

const PRINT = 0xf5;
const SPECTRUM = 0xa3;

/** A tape of one program, of one line, that starts by itself. */
function program(name: string, body: number[]) {
  const line = Uint8Array.of(0, 10, body.length + 1, 0, ...body, 13);
  return createTape(fileBlocks({ type: "program", name, parameter1: 10, parameter2: line.length }, line));
}

const printing = (text: string) => [PRINT, ...Buffer.from(`"${text}"`)];
const tap = (name: string, text: string) => writeTape(program(name, printing(text)), "tap").bytes;

test("a bad file gets one line that names the cause, and the game carries on", async ({ page }) => {
  await startHangman(page);
  const bad: [string, Uint8Array | string, RegExp][] = [
    ["blank.tap", "", /blank\.tap.*empty/],
    ["photo.tap", Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 0), /PNG|picture|image/],
    ["short.szx", "ZXST\x01", /cut|short of|ends|damaged/],
    ["wrong.bas", "10 PRINT (1\n20 STOP\n", /wrong\.bas:1/],
    ["short.rom", new Uint8Array(1000), /ROM.*1,?000|1,?000.*ROM/],
  ];
  for (const [name, bytes, cause] of bad) {
    await openFile(page, name, bytes);
    await expect(page.getByRole("alert")).toHaveText(cause);
  }
  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");
});

test("a dropped tape starts, its name stays text, and it is on the shelf after a reload", SLOW, async ({ page }) => {
  await openPage(page);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "<i>mine.tap"));
      return transfer;
    },
    [...tap("<b>x</b>", "dropped")],
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expectScreen(page, "dropped");
  await expect(page.getByRole("button", { name: "Run <b>x</b>" })).toBeVisible();

  await page.getByRole("button", { name: "CMSC201 Hangman" }).click();
  await expectScreen(page, "Welcome to Hangman");
  await reloadPage(page);
  await page.getByRole("button", { name: /^<i>mine\.tap/ }).click();
  await expectScreen(page, "dropped");
});

test("a pasted listing runs, and a report gets a plain explanation", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openPage(page);
  await page.evaluate(() => navigator.clipboard.writeText('10 print "pasted"\n30 print total\n'));
  await page.keyboard.press("ControlOrMeta+v");
  await expectScreen(page, "2 Variable not found, 30:1");
  await expectScreen(page, "pasted");
  await expect(caption(page)).toContainText(/Variable not found\..{20,}line 30/);
});

test("reading a long recording shows progress, and can be cancelled", async ({ page }) => {
  const wav = writeTape(program("long", printing("long")), "wav").bytes;
  await openPage(page);
  // The worker is held back, so that the test does not race the decoder.
  await page.route("**/worker-*.js", () => {});
  await openFile(page, "long.wav", wav);
  await expect(page.getByRole("progressbar", { name: "Reading long.wav" })).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator(".notice")).toHaveCount(0);
  await expect(page.getByRole("heading", { name: "LIST library tape" })).toBeVisible();
});

test("a ZIP of several tapes asks which", async ({ page }) => {
  await openPage(page);
  await openFile(
    page,
    "club.zip",
    zipSync({ "a.tap": tap("a", "first"), "b.tap": tap("b", "second"), "x.txt": Buffer.from("hi") }),
  );
  const dialog = page.getByRole("dialog", { name: "Which file from club.zip?" });
  await expect(dialog.getByRole("listitem")).toHaveCount(2);
  await dialog.getByRole("button", { name: "b.tap" }).click();
  await expectScreen(page, "second");
});

test("a tape that is cut off shows which file is damaged, and how", async ({ page }) => {
  await openPage(page);
  await openFile(page, "cut.tap", listTape().subarray(0, -600));
  await expect(page.locator(".findings").first()).toContainText(
    /data of HANGMAN.*ends after.*lines 1 to \d+ are whole/,
  );
  await expect(page.locator(".files .badge")).toHaveText(["good", "good", "damaged"]);
});

test("a recording shows the waveform of its fault, and takes a repair from a second copy", async ({ page }) => {
  const { blocks } = program("twice", printing(`mended${" ".repeat(200)}`));
  const wav = writeTape(createTape([...blocks, ...blocks]), "wav").bytes;
  const { sampleRate, bitsPerSample, reports } = readTape(wav).recording!;
  const silence = (seconds: number) => {
    const at = 44 + Math.round(seconds * sampleRate) * (bitsPerSample / 8);
    wav.fill(bitsPerSample === 8 ? 128 : 0, at, at + (sampleRate / 50) * (bitsPerSample / 8));
  };
  silence(reports[1].end - 0.3);
  silence(reports[3].end - 0.7);

  await openPage(page);
  await openFile(page, "cassette.wav", wav);
  await expect(page.getByRole("img", { name: /^Waveform/ }).first()).toBeVisible();
  await expect(page.locator(".files .badge")).toHaveText(["damaged", "damaged"]);
  await page.getByRole("button", { name: "Use the repair" }).click();
  await expectScreen(page, "mended");
  await expect(page.locator(".files .badge").first()).toHaveText("repaired");
});

test("the user's own ROM runs, and is still theirs after a reload", SLOW, async ({ page }) => {
  const [rom] = await loadRoms("48");
  rom.set(Buffer.from("2026"), Buffer.from(rom).indexOf("1982"));
  await openPage(page);
  await openFile(page, "mine.rom", rom);
  await expectScreen(page, "2026 Sinclair");
  await reloadPage(page);
  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByText("Hardware").click();
  await expectScreen(page, "2026 Sinclair");
  await page.getByRole("button", { name: "Use the original" }).click();
  await expectScreen(page, "1982 Sinclair");
});

test("a screen file is shown", async ({ page }) => {
  await openPage(page);
  const BLUE_PAPER = 1 << 3;
  await openFile(page, "blue.scr", new Uint8Array(6912).fill(BLUE_PAPER, 6144));
  await expect.poll(() => colourAt(page, 160, 120)).toBe("blue");
});

test("the machine is chosen from the tape with a reason, and the menu overrides it", SLOW, async ({ page }) => {
  await openPage(page);
  await openFile(page, "needs128.tap", writeTape(program("music", [SPECTRUM]), "tap").bytes);
  const machine = page.locator(".section", { has: page.getByRole("combobox", { name: "Machine" }) });
  await expect(machine.locator("p")).toHaveText(/ZX Spectrum 128K, because .+/);

  await page.getByRole("combobox", { name: "Machine" }).selectOption({ label: "ZX Spectrum 48K" });
  await caption(page).getByRole("button", { name: "Run it on the ZX Spectrum 128K" }).click();
  await expect(machine.locator("p")).toContainText("ZX Spectrum 128K");

  await page.getByRole("button", { name: "LIST library tape" }).click();
  await expect(page.getByRole("button", { name: "Run HANGMAN" })).toBeVisible();
  await page.getByRole("combobox", { name: "Machine" }).selectOption({ label: "Timex Sinclair 2068" });
  // The program on show goes along, though its tape has been taken out.
  await expect(machine.locator("p")).toContainText("Timex Sinclair 2068");
  await expectScreen(page, "Nonsense in BASIC");
  await page.getByRole("button", { name: "Run HANGMAN" }).click();
  await expectTopLine(page, "-----");
  await expect(machine.locator("p")).toContainText("Timex Sinclair 2068");
});

test("a tape that is put in while another machine is on its way stays in the deck", SLOW, async ({ page }) => {
  let deliverRom = () => {};
  const delivered = new Promise<void>((resolve) => {
    deliverRom = resolve;
  });
  await page.route("**/ts2068-home-*", async (route) => {
    await delivered;
    await route.continue();
  });
  await openPage(page);
  await openFile(page, "first.tap", tap("first", "the first tape"));
  await expectScreen(page, "the first tape");

  await page.getByRole("combobox", { name: "Machine" }).selectOption({ label: "Timex Sinclair 2068" });
  await page.getByRole("button", { name: "LIST library tape" }).click();
  await expect(page.getByRole("button", { name: "Run HANGMAN" })).toBeVisible();
  deliverRom();

  await expectScreen(page, "Timex Computer Corp");
  await page.getByRole("button", { name: "Run HANGMAN" }).click();
  await expectTopLine(page, "-----");
});

test("a file that is being read still comes after a change of model, and is named if another start ends it", async ({
  page,
}) => {
  let deliverWorker = () => {};
  const delivered = new Promise<void>((resolve) => {
    deliverWorker = resolve;
  });
  await page.route("**/worker-*", (route) => delivered.then(() => route.continue()).catch(() => {}));
  await openPage(page);
  const tape = await tapeOf('#autostart 10\n10 PRINT "top ";PEEK 23732+256*PEEK 23733');
  await openFile(page, "first.tap", tape);
  await expect(notice(page, "Reading first.tap")).toBeVisible();
  await page.getByRole("button", { name: "Reset", exact: true }).click();
  await expect(notice(page, "first.tap was not opened, because you started something else.")).toBeVisible();

  await openFile(page, "second.tap", tape);
  await expect(notice(page, "Reading second.tap")).toBeVisible();
  await page.getByRole("combobox", { name: "Machine" }).selectOption("16");
  await expect(page.getByText("This is a ZX Spectrum 16K")).toBeVisible();
  deliverWorker();
  await expectScreen(page, "top 32767");
});
