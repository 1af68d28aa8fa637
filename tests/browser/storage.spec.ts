import { expect, type Page, test } from "@playwright/test";
import { plant, readFixture } from "./database.ts";
import { expectScreen, openPage, reloadPage, runProgram, showPanel, toPrompt } from "./helpers.ts";
import { autosaved, downloadFrom, enter, expectTopLine, startHangman, stored } from "./steps.ts";

async function saveProgram(page: Page, name: string) {
  await toPrompt(page);
  await enter(page, `10 print "${name} ran"`);
  await enter(page, `save "${name}" line 10`);
  await expectScreen(page, "Start tape");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: `Erase ${name}` })).toBeVisible();
}

test("a reload, and a new tab after a crash, both resume in the middle of a word", async ({ page, context }) => {
  await startHangman(page);
  await page.keyboard.type("p");
  await expectTopLine(page, "-PP--");
  await reloadPage(page);
  await expectTopLine(page, "-PP--");
  await page.keyboard.type("a");
  await expectTopLine(page, "APP--");

  await autosaved(page);
  expect(await stored(page, "desks")).toHaveLength(1);
  const crashed = page.waitForEvent("crash");
  (await context.newCDPSession(page)).send("Page.crash").catch(() => {});
  await crashed;
  const next = await context.newPage();
  await openPage(next);
  await next.keyboard.type("le");
  await expectScreen(next, "SUCCESS");
});

test("two tabs keep their own machines, and both record on one tape", async ({ page, context }) => {
  await openPage(page);
  await saveProgram(page, "one");
  await autosaved(page);
  const other = await context.newPage();
  await openPage(other);
  await saveProgram(other, "two");
  await enter(other, "run");
  await expectTopLine(other, "two ran");

  await page.bringToFront();
  await reloadPage(page);
  await expect(page.getByRole("button", { name: /^Erase/ })).toHaveCount(2);
  await enter(page, "run");
  await expectTopLine(page, "one ran");
  await enter(page, 'load "two"');
  await expectScreen(page, "two ran");
  await page.getByRole("button", { name: /^one/ }).click();
  await expectTopLine(page, "one ran");
});

test("a named save can be resumed, exported, deleted with undo, and imported", async ({ page }) => {
  await startHangman(page);
  await page.keyboard.type("e");
  await expectTopLine(page, "----E");
  await showPanel(page, "Saves");
  await page.getByRole("textbox", { name: "Name for this save" }).fill("nearly");
  await page.getByRole("button", { name: "Save now" }).click();
  const saves = page.getByRole("list", { name: "Named saves" });
  await expect(saves.locator("img")).toHaveJSProperty("naturalWidth", 320);
  const exported = await downloadFrom(page, () => page.getByRole("button", { name: "Export nearly" }).click());

  await page.getByRole("button", { name: "Delete nearly" }).click();
  await expect(saves.getByRole("listitem")).toHaveCount(0);
  await page.getByRole("button", { name: "Undo" }).click();
  await toPrompt(page);
  await saves.getByRole("button", { name: /^nearly/ }).click();
  await expectTopLine(page, "----E");

  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Import a save" }).click();
  await (await chooser).setFiles({ name: "copy.jszx", mimeType: "application/octet-stream", buffer: exported.bytes });
  await toPrompt(page);
  await saves.getByRole("button", { name: /^copy/ }).click();
  await expectTopLine(page, "----E");
});

test("a program that was never saved survives a click on the cassette", async ({ page }) => {
  await openPage(page);
  await enter(page, "10 rem precious");
  await expectScreen(page, "REM precious");
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  await page.getByRole("button", { name: "Go back to it" }).click();
  await expectScreen(page, "REM precious");
});

test("when storage is full the page says so, plays on and offers a download", async ({ page, context, baseURL }) => {
  const devtools = await context.newCDPSession(page);
  await page.goto("./icon.svg");
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(baseURL!).origin, quotaSize: 1 });
  await startHangman(page);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  const { bytes } = await downloadFrom(page, () => page.getByRole("button", { name: "Download the machine" }).click());
  expect(bytes.length).toBeGreaterThan(1000);
});

test("when storage is refused the page says so, and what is saved can still be downloaded", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied", "SecurityError");
        },
      });
    }
  });
  await openPage(page);
  await expect(page.getByRole("alert")).toContainText("refused");
  await saveProgram(page, "mine");
  const { bytes } = await downloadFrom(page, () =>
    page.getByRole("button", { name: "Download what you saved" }).click(),
  );
  expect(bytes.includes("mine ran")).toBe(true);
});

test("what version 1 stored still opens", async ({ page }) => {
  await plant(page, readFixture("storage-v1"));
  await page.evaluate(() => localStorage.setItem("jszx.settings", '{"version":1,"values":{"theme":"dark"}}'));
  await openPage(page);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await page.keyboard.type("a");
  await expectTopLine(page, "APP--");
  await page.getByRole("button", { name: /^mine/ }).click();
  await expectScreen(page, "mine ran");
  await page.getByRole("button", { name: /^hello\.bas/ }).click();
  await expectScreen(page, "hello");
  await showPanel(page, "Saves");
  await page.getByRole("button", { name: /^nearly/ }).click();
  await expectTopLine(page, "-PP--");
});

test("corrupt records are named and left alone, and the page still starts", async ({ page }) => {
  const desk = { id: "d", version: 1, time: 1, title: "x", thumbnail: "", drafts: {}, state: { version: 1 } };
  await plant(page, {
    desks: [desk],
    takes: [{ id: "t", version: 1, time: 1, bytes: 7 }],
    shelf: [{ id: "s", version: 99 }],
  });
  await openPage(page);
  await expect(page.getByRole("alert")).toHaveText([/own tape is damaged/, /could not be restored/, /newer jszx/]);
  await page.getByRole("button", { name: "Run HANGMAN" }).click();
  await expectScreen(page, "-----");
  expect(await stored(page, "takes")).toHaveLength(1);
  expect(await stored(page, "desks")).toContainEqual({ id: "d", time: 1, title: "x" });
});

test("a page whose storage is cleared under it stores its tape again with its machine", async ({ page, context }) => {
  await startHangman(page);
  await autosaved(page);
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.clearDataForOrigin", { origin: new URL(page.url()).origin, storageTypes: "indexeddb" });
  await page.keyboard.press("a");
  await expectTopLine(page, "A----");
  await expect.poll(() => page.evaluate(() => indexedDB.databases())).toEqual([{ name: "jszx", version: 2 }]);
  await expect.poll(() => stored(page, "files")).toHaveLength(1);
  await reloadPage(page);
  await expectTopLine(page, "A----");
});
