import { expect, type Page, test } from "@playwright/test";
import { Replay } from "../../src/index.ts";
import { expectScreen, openFile, openPage, reloadPage, showPanel } from "./helpers.ts";
import { autosaved, downloadFrom, expectTopLine, SLOW, startHangman } from "./steps.ts";
import { click, command, notice, openEditor } from "./work.ts";

const recordings = (page: Page) => page.getByRole("list", { name: "Recordings" }).getByRole("listitem");

async function showRecord(page: Page) {
  await showPanel(page, "Inspect");
  await click(page, "Record");
}

test(
  "recordings outlive a double click, a change of model, a reload and the opening of another",
  SLOW,
  async ({ page }) => {
    await openPage(page);
    await showRecord(page);
    await page.getByRole("button", { name: "Start recording" }).dblclick();
    await command(page, "print 6*7");
    await expectTopLine(page, "42");
    await showPanel(page, "Tape");
    await page.getByRole("combobox", { name: "Machine" }).selectOption("16");
    await expect(notice(page, "a new recording has begun")).toBeVisible();
    await command(page, "print 7*8");
    await expectTopLine(page, "56");
    await reloadPage(page);
    await expect(notice(page, "What was recorded is kept")).toBeVisible();

    await showRecord(page);
    await expect(recordings(page)).toHaveCount(2);
    const files = [];
    for (const [index, answer] of ["56", "42"].entries()) {
      await recordings(page).nth(index).locator(".item").click();
      files.push(await downloadFrom(page, () => click(page, "Save RZX")));
      const replay = new Replay(files[index].bytes);
      const spectrum = await replay.open();
      await spectrum.waitFor(() => replay.ended);
      expect(spectrum.screen.text()).toContain(answer);
    }
    await openFile(page, "sent.rzx", files[0].bytes);
    await expect(recordings(page)).toHaveText([/^sent/, /^recording/, /^recording/]);
    await expect(notice(page, "The recording has ended")).toBeVisible();
    await expect(notice(page, "Replaying")).toHaveCount(0);
    await click(page, "Resume");
    await expect(notice(page, "The recording has ended")).toHaveCount(0);
  },
);

test("Run in the editor ends a replay", async ({ page }) => {
  await openPage(page);
  await (await openEditor(page)).fill('10 PRINT "my turn"');
  await showRecord(page);
  await click(page, "Start recording");
  await page.getByRole("combobox", { name: "Speed" }).selectOption("Infinity");
  await expect(page.locator(".on-air")).toHaveText(/^[1-9]/);
  await page.getByRole("combobox", { name: "Speed" }).selectOption("1");
  await click(page, "Stop recording");
  await click(page, "Replay");
  await expect(notice(page, "Replaying")).toBeVisible();
  await openEditor(page);
  await click(page, "Run");
  await expectScreen(page, "my turn");
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("a breakpoint outlives a reload, and stops the program before its panel is opened", async ({ page }) => {
  await startHangman(page);
  await showPanel(page, "Inspect");
  await click(page, "Break at line 150");
  await autosaved(page);
  await reloadPage(page);
  await page.keyboard.press("z");
  await expect(page.locator(".inspect .status")).toContainText("Stopped at line 150");
});
