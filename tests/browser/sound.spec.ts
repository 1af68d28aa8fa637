import { expect, type Page, test } from "@playwright/test";
import { openFile, openPage } from "./helpers.ts";
import { heard, listenIn, type Sound } from "./sound-probe.ts";
import { SLOW } from "./steps.ts";

const MIDDLE_C = 261.63;

const poll = <T>(page: Page, pick: (now: Sound) => T) =>
  expect.poll(async () => pick(await heard(page)), { intervals: [100] });
const expectMiddleC = (page: Page) =>
  poll(page, ({ state, hz, peak }) => state === "running" && Math.abs(hz - MIDDLE_C) < 6 && peak > 0.03).toBe(true);

test(
  "BEEP is heard at its pitch, follows the volume, and lets go of the sound card when muted or paused",
  SLOW,
  async ({ page }) => {
    await listenIn(page);
    await openPage(page);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
    expect((await heard(page)).state).toBe("none");

    await page.getByRole("slider", { name: "Volume" }).fill("1");
    await openFile(page, "hum.bas", "10 BEEP 10,0: GO TO 10\n");
    await expectMiddleC(page);
    await poll(page, ({ wait }) => wait > 0 && wait < 0.04).toBe(true);
    await poll(page, ({ peak }) => peak > 0.17).toBe(true);

    await page.getByRole("slider", { name: "Volume" }).fill("0.5");
    await poll(page, ({ peak }) => peak > 0.03 && peak < 0.09).toBe(true);

    await page.getByRole("button", { name: "Mute", exact: true }).click();
    await poll(page, ({ state, peak }) => state === "suspended" && peak < 1e-4).toBe(true);
    await page.getByRole("button", { name: "Unmute" }).click();
    await expectMiddleC(page);

    await page.getByRole("button", { name: "Pause", exact: true }).click();
    await poll(page, ({ state, peak }) => state === "suspended" && peak < 1e-4).toBe(true);
    await page.getByRole("button", { name: "Resume", exact: true }).first().click();
    await expectMiddleC(page);
  },
);

test("sound comes back after an interruption, though a request made during it is never answered", async ({ page }) => {
  await listenIn(page);
  await openPage(page);
  await openFile(page, "hum.bas", "10 BEEP 10,0: GO TO 10\n");
  await expectMiddleC(page);
  // As WebKit does in a phone call. Chromium has no way to be interrupted on demand.
  await page.evaluate(`(async () => {
    const { context } = analyser;
    const asked = new Promise((resolve) => (context.resume = () => new Promise(() => resolve())));
    Object.defineProperty(context, "state", { value: "interrupted", configurable: true });
    await new Promise((resolve) => (context.addEventListener("statechange", resolve), context.suspend()));
    await asked;
    await new Promise((resolve) => setTimeout(resolve, 200));
    context.resume = () => (delete context.state, AudioContext.prototype.resume.call(context));
  })()`);
  await page.keyboard.press("a");
  await expectMiddleC(page);
});
