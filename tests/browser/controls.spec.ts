import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { decode } from "fast-png";
import { expectScreen, openFile, openPage, screenText, showPanel } from "./helpers.ts";
import { caption, colourAt, downloadFrom, expectTopLine, PHONE, SLOW, setOption, startHangman } from "./steps.ts";

const FRAME_COUNTER = "10 PRINT AT 0,0;PEEK 23672+256*PEEK 23673\n20 GO TO 10\n";

/** Copies the A key's row to the border, for ever: DI, LD A,FD, IN A,(FE), OUT (FE),A, JR. */
const KEY_ECHO = `10 CLEAR 39999: FOR a=40000 TO 40008: READ b: POKE a,b: NEXT a
20 PRINT "ready": RANDOMIZE USR 40000
30 DATA 243,62,253,219,254,211,254,24,248`;

async function expectNoViolation(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds no violation in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await startHangman(page);
    await page.getByRole("button", { name: "Keyboard" }).click();
    await expectNoViolation(page);
    await page.getByRole("button", { name: "Keyboard" }).click();
    await showPanel(page, "Saves");
    await page.getByRole("button", { name: "Save now" }).click();
    await openFile(page, "empty.tap", "");
    await expect(page.getByRole("alert")).toBeVisible();
    await expectNoViolation(page);
    await page.getByRole("button", { name: colorScheme === "light" ? "Settings" : "Help and credits" }).click();
    await expectNoViolation(page);
  });
}

test("the page can be worked by keyboard alone, and Tab leaves the emulator", SLOW, async ({ page }) => {
  await openPage(page);
  const hangman = page.getByRole("button", { name: "Run HANGMAN" });
  await expect(page.getByRole("application")).toBeFocused();
  for (let presses = 0; presses < 20 && !(await hangman.evaluate((button) => button.matches(":focus"))); presses++) {
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await expectScreen(page, "-----");
  await page.keyboard.type("aple");
  await expect(page.getByRole("log", { name: "Screen" })).toContainText("SUCCESS");

  const { x, y, width, height } = (await page.getByRole("application").boundingBox())!;
  await page.mouse.dblclick(x + (width * (32 + 18 * 8)) / 320, y + (height * (24 + 15.5 * 8)) / 240);
  expect(await page.evaluate(() => String(getSelection()).trim())).toBe("SUCCESS");
});

test("the machine keeps its own rate of 50.08 frames a second, and obeys speed and pause", async ({ page }) => {
  await page.clock.install();
  await openPage(page);
  await openFile(page, "frames.bas", FRAME_COUNTER);
  const frames = async () => Number.parseInt(await screenText(page), 10);
  await expect.poll(frames).toBeGreaterThan(0);
  await page.clock.pauseAt(Date.now() + 60_000);
  // A screen that keeps changing is read seldom, so each reading is taken a while after pausing.
  const pausedAt = async () => {
    await page.getByRole("button", { name: "Pause" }).click();
    await page.clock.runFor(1000);
    return frames();
  };
  let last = await pausedAt();
  const framesIn = async (ms: number) => {
    const before = last;
    await page.getByRole("button", { name: "Resume" }).click();
    await page.clock.runFor(ms);
    last = await pausedAt();
    return last - before;
  };
  expect(Math.abs((await framesIn(4000)) - 200.3)).toBeLessThan(6);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("0.5");
  expect(Math.abs((await framesIn(2000)) - 50)).toBeLessThan(6);
  await page.clock.runFor(2000);
  expect(await frames()).toBe(last);
  await expect(caption(page)).toContainText("Paused");
});

test("a key reaches the keyboard matrix by the next frame", async ({ page }) => {
  await page.clock.install();
  await openPage(page);
  await openFile(page, "echo.bas", KEY_ECHO);
  await expectScreen(page, "ready");
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.clock.runFor(500);
  expect(await colourAt(page, 4, 236)).toBe("white");
  await page.keyboard.down("a");
  await page.clock.runFor(20);
  expect(await colourAt(page, 4, 236)).toBe("yellow");
});

test("a screenshot is the unscaled picture, and whole pixels and full screen size it", async ({ page }) => {
  await startHangman(page);
  const { name, bytes } = await downloadFrom(page, () => page.getByRole("button", { name: "Screenshot" }).click());
  const { width, height, data } = decode(bytes);
  expect([name, width, height, data[0], data[1] > 128, data[2]]).toEqual(["HANGMAN.png", 320, 240, 0, true, 0]);

  await setOption(page, "Whole pixels only");
  await expect.poll(async () => (await page.getByRole("application").boundingBox())!.width).toBe(640);
  await page.getByRole("button", { name: "Full screen" }).click();
  await expect(page.locator(":fullscreen")).toHaveClass("case");
});

test("reduced motion stills FLASH and covers the loading stripes", SLOW, async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await startHangman(page);
  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");
  const coloursAt = async (x: number, y: number) => {
    const seen = new Set();
    for (const end = Date.now() + 800; Date.now() < end; await page.waitForTimeout(30))
      seen.add(await colourAt(page, x, y));
    return seen.size;
  };
  expect(await coloursAt(32 + 15 * 8, 24 + 15 * 8)).toBe(1);

  await setOption(page, "Load at real speed");
  await page.getByRole("button", { name: "Run HANGMAN" }).click();
  await expect(caption(page)).toContainText("Loading HANGMAN");
  await expect(page.getByRole("progressbar")).toBeAttached();
  expect(await coloursAt(4, 100)).toBe(1);
  await caption(page).getByRole("button", { name: "Skip the wait" }).click();
  await expectTopLine(page, "-----");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the cassette, and then the screen and every key, are in view without scrolling", SLOW, async ({ page }) => {
    await openPage(page);
    const hangman = page.getByRole("button", { name: "Run HANGMAN" });
    await expect(hangman).toBeInViewport({ ratio: 1 });
    await hangman.tap();
    await expectScreen(page, "-----");
    await expect(page.getByRole("application")).toBeInViewport({ ratio: 0.99 });
    await expect(page.locator(".zx-board")).toBeInViewport({ ratio: 0.99 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    await expectNoViolation(page);
  });
});
