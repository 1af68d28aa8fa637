import { expect, type Page, test } from "@playwright/test";
import { expectScreen, openFile, openPage, reloadPage, showPanel, toPrompt } from "./helpers.ts";
import { caption, SLOW } from "./steps.ts";
import { click, command, editorOf, notice, openEditor, tapeOf } from "./work.ts";

const lines = (page: Page) =>
  editorOf(page)
    .locator(".cm-line")
    .filter({ hasText: /^\s*\d/ });
const parted = (page: Page) => page.getByText("The machine has another program");
const program = (word: string) => `#program "prog"\n#autostart 10\n10 REM one\n20 REM two\n30 PRINT "${word}"`;

/** Runs a tape's program, and then an edit of it. */
async function runEdit(page: Page) {
  await openPage(page);
  await openFile(page, "prog.tap", await tapeOf(program("original")));
  await expectScreen(page, "original");
  await command(page, "list");
  await expectScreen(page, "REM two");
  await expect(await openEditor(page)).toContainText("original");
  await editorOf(page).getByText("original").click();
  await page.keyboard.press("End");
  for (let left = 'original"'.length; left > 0; left--) await page.keyboard.press("Backspace");
  await page.keyboard.insertText('edited"');
  await click(page, "Run");
  await expectScreen(page, "edited");
}

test("going back in time, LOAD and NEW all leave an edit in the editor", SLOW, async ({ page }) => {
  await runEdit(page);
  await click(page, "Rewind");
  await expect(parted(page)).toBeHidden();
  await click(page, "Before the last key");
  await expectScreen(page, "original");
  await expect(parted(page)).toBeVisible();
  await expect(editorOf(page)).toContainText("edited");
  await reloadPage(page);
  await expect(await openEditor(page)).toContainText("edited");

  await click(page, "Run");
  await expectScreen(page, "edited");
  await expect(parted(page)).toBeHidden();
  await command(page, 'load "prog"');
  await expectScreen(page, "original");
  await expect(parted(page)).toBeVisible();
  await command(page, "new");
  await expect(parted(page)).toBeHidden();
  await expect(caption(page)).toContainText("Ready.");
  await expect(lines(page)).toHaveText([/one/, /two/, /edited/]);
});

test("stepping back past a Run leaves the edit in the editor", SLOW, async ({ page }) => {
  await runEdit(page);
  await showPanel(page, "Inspect");
  await expect(async () => {
    await click(page, "Step back");
    await expect(page.locator("#panel-debug")).toContainText("original", { timeout: 500 });
  }).toPass();
  await openEditor(page);
  await expect(parted(page)).toBeVisible();
  await expect(lines(page)).toHaveText([/one/, /two/, /edited/]);
});

test("a draft that is brought back is not overwritten by lines typed into another program", SLOW, async ({ page }) => {
  await runEdit(page);
  await command(page, 'load "prog"');
  await click(page, "Show that one");
  await expect(editorOf(page)).toContainText("original");
  await click(page, "Undo");
  await expect(parted(page)).toBeVisible();
  await command(page, "20 rem typed");
  await expectScreen(page, "REM typed");
  await click(page, "Show that one");
  await expect(lines(page)).toHaveText([/one/, /typed/, /original/]);

  await reloadPage(page);
  await openEditor(page);
  await click(page, "Earlier drafts");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(1);
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^#program/ })
    .click();
  await expect(lines(page)).toHaveText([/one/, /two/, /edited/]);
});

test(
  "a line that is typed at the prompt does not replace the same line changed in the editor",
  SLOW,
  async ({ page }) => {
    await runEdit(page);
    await editorOf(page).getByText("two").click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(" mine");
    await command(page, "10 rem first");
    await expect(lines(page)).toHaveText([/first/, /two mine/, /edited/]);
    await command(page, "20 rem second");
    await expect(parted(page)).toBeVisible();
    await expect(lines(page)).toHaveText([/first/, /two mine/, /edited/]);
  },
);

test("Run keeps a typed program that it replaces, and an error goes when it is mended", SLOW, async ({ page }) => {
  await openPage(page);
  await (await openEditor(page)).fill('10 PRINT "a draft');
  await click(page, "Run");
  await expect(notice(page, "closing quote")).toBeVisible();
  await editorOf(page).fill('10 PRINT "another draft"');
  await expect(notice(page, "closing quote")).toHaveCount(0);
  await toPrompt(page);
  await command(page, "10 rem precious");
  await expect(parted(page)).toBeVisible();
  await click(page, "Run");
  await expectScreen(page, "another draft");
  await expect(notice(page, "kept under Saves")).toBeVisible();
  await showPanel(page, "Saves");
  await page
    .getByRole("list", { name: "Left off earlier" })
    .getByRole("button", { name: /^BASIC/ })
    .click();
  await expectScreen(page, "REM precious");
});
