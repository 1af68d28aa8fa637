import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import {
  expectScreen,
  openFile,
  openPage,
  reloadPage,
  runProgram,
  screenText,
  showPanel,
  toPrompt,
} from "./helpers.ts";
import { autosaved, colourAt, downloadFrom, enter, expectTopLine, plotted, SLOW, startHangman } from "./steps.ts";

const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const status = (page: Page) => page.locator(".inspect .status");
const statement = (page: Page) => page.locator(".inspect code [aria-current]");
const variable = (page: Page, name: string) =>
  page
    .locator(".variables .variable")
    .filter({ has: page.getByText(name, { exact: true }) })
    .locator(".value");

const submitter = (page: Page) => async (name: string, text: string) => {
  await page.getByRole("textbox", { name, exact: true }).fill(text);
  await page.keyboard.press("Enter");
};

async function expectAccessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).include(".inspect").include(".timeline").analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

test("breaks on HANGMAN's line 150, steps into the drawing, then rewinds to before the miss and wins", async ({
  page,
}) => {
  await startHangman(page);
  await click(page, "Rewind");
  await showPanel(page, "Inspect");
  await page.locator(".screen").focus();
  await page.keyboard.press("a");
  await expectTopLine(page, "A----");
  await expect(statement(page)).toHaveText(/INKEY\$|CHR\$ 32|GO TO 100/);
  await expect(page.locator(".inspect .line[aria-current] .gutter")).toHaveText("100");
  await click(page, "Break at line 150");
  await page.locator(".screen").focus();
  await page.keyboard.press("z");

  await expect(status(page)).toHaveText("Stopped at line 150");
  await expect(statement(page)).toHaveText("IF x THEN");
  await expect(variable(page, "t$")).toHaveText('CHR$ 0+"PPLE"');
  await expect(variable(page, "j")).toHaveText("0");
  for (const text of ["LET j=j+1", "GO SUB 2000", "READ a,b", "IF j=6 THEN", "PLOT a,b", "READ c,d", "DRAW c,d"]) {
    await click(page, "Step");
    await expect(statement(page)).toHaveText(text);
  }
  await expect(variable(page, "j")).toHaveText("1");
  await expect(page.getByRole("list", { name: "GO SUB stack" })).toHaveText("Called from150:3");
  const ground = plotted(40, 40);
  const paper = await colourAt(page, ...ground);
  await click(page, "Step");
  expect(await colourAt(page, ...ground)).not.toBe(paper);
  await click(page, "Step back");
  await expect(statement(page)).toHaveText("DRAW c,d");
  await expectAccessible(page);

  await click(page, "Break at line 150");
  await click(page, "Before the last key");
  await expect(variable(page, "j")).toHaveText("0");
  await click(page, "Play from here");
  await page.keyboard.type("ple");
  await expectScreen(page, "SUCCESS");
  await expect(variable(page, "j")).toHaveText("0");
  expect(await colourAt(page, ...ground)).toBe(paper);
});

test("the editor marks the running statement, and takes a breakpoint", async ({ page }) => {
  await startHangman(page);
  await showPanel(page, "BASIC");
  const line = page.locator(".cm-line", { has: page.locator(".basic-running") });
  await expect(line).toContainText("100 LET i$=INKEY$");
  await line.click();
  await page.keyboard.press("F9");
  await expect(status(page)).toHaveText("Stopped at line 100");
  await showPanel(page, "BASIC");
  await expect(page.locator(".basic-running")).toHaveText("LET i$=INKEY$");
  await expect(page.locator(".basic-breakpoint")).toHaveCount(1);
});

test("the timeline scrubs back and forth, and what was saved stays saved", SLOW, async ({ page }) => {
  await openPage(page);
  await toPrompt(page);
  await click(page, "Rewind");
  const slider = page.getByRole("slider", { name: "Time" });
  await slider.hover();
  await expect(page.locator(".peek")).toBeVisible();
  await page.locator(".screen").focus();
  await enter(page, 'SAVE "kept" CODE 0,9');
  await expectScreen(page, "Start tape");
  await page.keyboard.press("Enter");
  await expectScreen(page, "0 OK");

  await slider.press("Home");
  await expect.poll(() => screenText(page)).not.toContain("0 OK");
  await slider.press("End");
  await expectScreen(page, "0 OK");
  await slider.press("Home");
  await click(page, "Play from here");
  await enter(page, 'LOAD "kept" CODE 40000');
  await expectScreen(page, "Bytes: kept");
});

test("a report jumps to its line, and the heat map shows where the time went", async ({ page }) => {
  await openPage(page);
  await showPanel(page, "Inspect");
  await page.getByRole("switch", { name: "Heat map" }).click();
  const filler = Array.from({ length: 60 }, (_, index) => `${index + 20} REM\n`).join("");
  await openFile(page, "fault.bas", `10 PAUSE 40\n${filler}900 PRINT 1: PRINT missing\n`);
  await expectScreen(page, "2 Variable not found");
  await showPanel(page, "Inspect");
  await expect(statement(page)).toHaveText("PRINT missing");
  await expect(statement(page)).toBeInViewport();
  await expect(page.locator(".inspect .share").first()).toHaveText(/^[89]\d%$/);
});

test("machine code can be stopped, stepped both ways, edited and poked", SLOW, async ({ page }) => {
  await openPage(page);
  await toPrompt(page);
  await click(page, "Rewind");
  await showPanel(page, "Inspect");
  await click(page, "Machine code");
  const submit = submitter(page);
  const pc = page.getByRole("textbox", { name: "PC" });
  await submit("Address or port to break at", "99999");
  await expect(page.getByText("“99999” does not fit")).toBeVisible();
  await submit("Address or port to break at", "keyboard");
  await expect(status(page)).toHaveText("Stopped at address $02BF");
  await expect(page.locator(".code [aria-current]")).toContainText("call $028EKEYBOARD: KEY-SCAN");
  for (const [step, address] of [
    ["into", "028E"],
    ["back", "02BF"],
    ["over", "02C2"],
    ["out", "004D"],
  ]) {
    await click(page, `Step ${step}`);
    await expect(pc).toHaveValue(address);
  }
  await expectAccessible(page);

  await submit("Memory address", "5800");
  await submit("Byte at 5800", "10");
  await submit("POKEs", "22529,32");
  await openFile(page, "cheats.pok", "NBlue\nZ 8 22530 256 0\nY\n");
  await page.getByRole("spinbutton").fill("8");
  await click(page, "Apply");
  expect(await Promise.all([0, 8, 16].map((x) => colourAt(page, 36 + x, 28)))).toEqual(["red", "green", "blue"]);
});

test("numbers are hexadecimal, symbols are kept, and a write stops once, in sight", SLOW, async ({ page }) => {
  await openPage(page);
  await showPanel(page, "Inspect");
  await click(page, "Machine code");
  await click(page, "Break");
  const submit = submitter(page);
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  await submit("HL", "$1234");
  await submit("HL", "65535");
  await expect(page.getByText("65535 in decimal is FFFF")).toBeVisible();
  await expect(field("HL")).toHaveValue("1234");
  await submit("Memory address", "8000");
  await submit("Byte at 8000", "255");
  await expect(page.getByText("255 in decimal is FF")).toBeVisible();
  await expect(field("Byte at 8000")).not.toHaveValue("25");

  const chooser = page.waitForEvent("filechooser");
  await click(page, "Symbol file");
  const buffer = readFileSync(new URL("../code/fixtures/z88dk.map", import.meta.url));
  await (await chooser).setFiles({ name: "routines.map", mimeType: "text/plain", buffer });
  await expect(page.getByText("10 symbols from routines.map")).toBeVisible();
  await click(page, "Forget");
  await openFile(page, "again.map", buffer);
  await expect(page.getByText("Inspect now has 10 symbols from again.map")).toBeVisible();
  await submit("Address or port to break at", "result-15");
  await page.getByRole("combobox", { name: "Kind of breakpoint" }).selectOption("write");
  await submit("Address or port to break at", "result");
  const breakpoints = page.getByRole("list", { name: "Breakpoints" }).getByRole("listitem");
  await expect(breakpoints).toHaveText(["At address $8000 (multiply)", "At a write to $8015 (result)"]);

  await toPrompt(page);
  await enter(page, "poke 32789,205: poke 32791,128");
  await expect(status(page)).toHaveText("Stopped after a write to $8015 (result)");
  await expect(status(page)).toBeInViewport();
  await click(page, "Continue");
  await expectScreen(page, "0 OK");
  await autosaved(page);
  await reloadPage(page);
  await showPanel(page, "Inspect");
  await click(page, "Machine code");
  await click(page, "Break");
  await submit("Code address", "result");
  await expect(page.locator(".code .line").first()).toContainText("call multiplyresult:");
});

test("a recording is saved, replayed from its file and made into a GIF", SLOW, async ({ page }) => {
  await openPage(page);
  await showPanel(page, "Inspect");
  await click(page, "Record");
  await click(page, "Start recording");
  await showPanel(page, "Tape");
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  await page.keyboard.type("ap");
  await expectTopLine(page, "APP--");
  await showPanel(page, "Inspect");
  await click(page, "Stop recording");
  const rzx = await downloadFrom(page, () => click(page, "Save RZX"));
  const gif = await downloadFrom(page, () => click(page, "Save GIF"));
  const lastPicture = await page.evaluate(async (bytes) => {
    const decoder = new ImageDecoder({ data: Uint8Array.from(bytes), type: "image/gif" });
    await Promise.all([decoder.tracks.ready, decoder.completed]);
    const { image } = await decoder.decode({ frameIndex: decoder.tracks.selectedTrack!.frameCount - 1 });
    const pixelsOf = (source: CanvasImageSource) => {
      const context = new OffscreenCanvas(320, 240).getContext("2d")!;
      context.imageSmoothingEnabled = false;
      context.drawImage(source, 0, 0, 320, 240);
      return context.getImageData(0, 0, 320, 240).data.join();
    };
    const screen = document.querySelector<HTMLCanvasElement>(".screen canvas")!;
    return { width: image.displayWidth, matchesScreen: pixelsOf(image) === pixelsOf(screen) };
  }, Array.from(gif.bytes));
  expect(lastPicture).toEqual({ width: 320, matchesScreen: true });

  await toPrompt(page);
  await openFile(page, rzx.name, rzx.bytes.subarray(0, -9));
  await expect(page.getByText("This RZX recording is damaged: it is cut off")).toBeVisible();
  await page.getByRole("combobox", { name: "Speed" }).selectOption("4");
  await openFile(page, rzx.name, rzx.bytes);
  await expect(page.getByText("The recording has ended.")).toBeVisible();
  await expectTopLine(page, "APP--");
  await click(page, "Play on");
  await page.keyboard.type("le");
  await expectScreen(page, "SUCCESS");
});
