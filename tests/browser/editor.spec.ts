import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { readTape } from "../../src/tape/index.ts";
import { expectScreen, openFile, openPage, runProgram, screenText, showPanel, toPrompt } from "./helpers.ts";
import { SLOW } from "./steps.ts";

const editorOf = (page: Page) => page.getByRole("textbox", { name: "BASIC program" });
const run = (page: Page) => page.getByRole("button", { name: "Run", exact: true }).click();

async function openEditor(page: Page) {
  await showPanel(page, "BASIC");
  await expect(editorOf(page)).toBeVisible();
  return editorOf(page);
}

async function download(page: Page, name: string) {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name }).click();
  return readFileSync(await (await started).path());
}

test("a line of HANGMAN is edited and run, and the tape keeps the original", async ({ page }) => {
  await openPage(page);
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  const editor = await openEditor(page);
  await expect(editor.locator(".basic-keyword").first()).toHaveText("PRINT");
  await editor.getByText("45", { exact: true }).last().dblclick();
  await page.keyboard.type("42");
  await expect(editor).toContainText("CHR$ 42");
  await run(page);
  await expectScreen(page, "*****");

  await showPanel(page, "Tape");
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  expect(await screenText(page)).not.toContain("*");
  await openEditor(page);
  await expect(page.getByText("The machine has another program")).toBeVisible();
  await expect(editor).toContainText("CHR$ 42");
  await page.getByRole("button", { name: "Show that one" }).click();
  await expect(editor).toContainText("CHR$ 45");
});

test(
  "errors show as they are typed, keywords complete, and lines typed at the prompt join the draft",
  SLOW,
  async ({ page }) => {
    await openPage(page);
    await toPrompt(page);
    const editor = await openEditor(page);
    await editor.click();
    await page.keyboard.type("# mine\n10 bor");
    await page.getByRole("option", { name: /BORDER/ }).click();
    await page.keyboard.type('2\n30 print "three');
    await expect(page.getByRole("button", { name: "In line 30: This string has no closing quote." })).toBeVisible();
    expect((await new AxeBuilder({ page }).include(".basic-editor").analyze()).violations).toEqual([]);
    await page.keyboard.type('"');
    await expect(page.getByText("The ROM accepts it")).toBeVisible();
    await page.keyboard.press("Control+Enter");
    await expectScreen(page, "0 OK, 30:1");

    await page.keyboard.type("20 print 2\n", { delay: 30 });
    await expect(editor.locator(".cm-line")).toHaveText(["# mine", "10 BORDER 2", "20 PRINT 2", '30 print "three"']);
  },
);

test("a draft survives a reload, and leaves as text, as a tape and as a link", SLOW, async ({ page, browser }) => {
  await openPage(page);
  const editor = await openEditor(page);
  await editor.fill('#program "GREET"\n10 PRINT "kept ";6*7');
  await expect(page.getByText("The ROM accepts it")).toBeVisible();
  await openPage(page);
  await expect(await openEditor(page)).toContainText('10 PRINT "kept ";6*7');

  expect((await download(page, "Download as text")).toString()).toBe('#program "GREET"\n10 PRINT "kept ";6*7');
  expect(readTape(await download(page, "Download as tape")).files).toMatchObject([{ name: "GREET", type: "program" }]);
  await page.getByRole("button", { name: "Share", exact: true }).click();
  const link = await page.getByRole("dialog").getByRole("textbox").inputValue();
  const friend = await browser.newPage({ serviceWorkers: "block" });
  await friend.goto(link);
  await expectScreen(friend, "kept 42");
  await friend.close();
});

test("a listing that is opened just runs", async ({ page }) => {
  await openPage(page);
  await openFile(page, "hello.bas", "A greeting\r\n10 for i=1 to 2:print “hello ”;i:next i\r\n");
  await expectScreen(page, "hello 2");
});

test("a listing with a mistake can be mended in the editor", async ({ page }) => {
  await openPage(page);
  await openFile(page, "slip.bas", '10 prnt "mended"\n');
  await page.getByRole("button", { name: "Open in the editor" }).click();
  await page.getByRole("button", { name: /Did you mean PRINT/ }).click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("i");
  await run(page);
  await expectScreen(page, "mended");
});
