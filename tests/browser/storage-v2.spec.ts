// The database as version 2 left it: a +3 session with version 1 of each kind of kept work, a draft and a recording.
import { expect, test } from "@playwright/test";
import { plant, readFixture } from "./database.ts";
import { expectScreen, openPage, reloadPage, showPanel } from "./helpers.ts";
import { autosaved, enter, SLOW, wholeRecords } from "./steps.ts";
import { click, notice } from "./work.ts";

test(
  "the paper, disks, breakpoints, symbols and recordings that version 2 stored still open",
  SLOW,
  async ({ page }) => {
    const list = (name: string) => page.getByRole("list", { name }).getByRole("listitem");
    await plant(page, readFixture("storage-v2"), undefined, 2);
    await openPage(page);
    await expect(page.getByRole("region", { name: "Printed paper" }).locator("canvas")).toHaveText("on paper");

    await showPanel(page, "Inspect");
    await click(page, "Machine code");
    await expect(list("Breakpoints")).toHaveText(["At address $8000 (multiply)"]);
    await click(page, "Record");
    await expect(list("Recordings")).toHaveCount(1);

    // The drive was left empty, so this disk comes from the list alone.
    await showPanel(page, "Disk");
    await list("Disks that you have written to")
      .getByRole("button", { name: /^My disk/ })
      .click();
    await enter(page, 'load "kept" code 40000: print "it has ";peek 40000');
    await expectScreen(page, "it has 42");
  },
);

test("kept work from a newer jszx, or damaged, is named, and is not written over", SLOW, async ({ page }) => {
  const stores = readFixture("storage-v2");
  const part = (key: string) => stores.parts.find(({ id }) => id.endsWith(`/${key}`));
  part("paper").value = { version: 2, roll: "from the future" };
  part("disks").version = 2;
  part("symbols").value.list = null;
  await plant(page, stores, JSON.stringify({ version: 2, theme: "dusk" }), 2);
  const unreadable = async () =>
    (await wholeRecords(page, "parts")).filter(({ id }) =>
      [part("paper").id, part("disks").id, part("symbols").id].includes(id),
    );
  const before = await unreadable();
  await openPage(page);
  await expect(notice(page, "Your printed paper was written by a newer jszx")).toBeVisible();
  await expect(notice(page, "A part of where you left off was written by a newer jszx")).toBeVisible();
  await expect(notice(page, "Your list of symbols is damaged")).toBeVisible();
  await expect(notice(page, "The whole session is kept under Saves")).toBeVisible();

  await enter(page, 'lprint "new"');
  await expect(page.locator(".roll canvas")).toContainText("new");
  await click(page, "Mute");
  await autosaved(page);
  // Playwright refuses the service worker, which the page asks for just after it has begun to tidy its storage.
  const tidied = page.waitForEvent("console", (message) => message.text().includes("Service Worker"));
  await reloadPage(page);
  await showPanel(page, "Inspect");
  await click(page, "Machine code");
  await expect(page.getByRole("list", { name: "Breakpoints" })).toHaveText("At address $8000");
  await tidied;
  expect(await unreadable()).toEqual(before);
  expect(await page.evaluate(() => localStorage.getItem("jszx.settings"))).toContain("dusk");
});

test("going back to a session sets its breakpoints and offers its disks", async ({ page }) => {
  await plant(page, readFixture("storage-v2"), undefined, 2);
  await openPage(page, "#load=HANGMAN");
  await expect(page.getByRole("tab", { name: "Disk" })).toBeHidden();
  await showPanel(page, "Saves");
  await page.getByRole("button", { name: "your own work" }).first().click();
  await expectScreen(page, "on paper");
  await expect(page.getByRole("tab", { name: "Disk" })).toBeVisible();
  await enter(page, "poke 32768,201: print usr 32768");
  await expect(page.getByText("Stopped at address $8000 (multiply)")).toBeVisible();
});
