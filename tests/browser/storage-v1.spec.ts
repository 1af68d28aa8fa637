// Each scene is the whole database and the settings, as the first release left them when its tab was closed.
import { expect, type Page, test } from "@playwright/test";
import { plant, readFixture } from "./database.ts";
import { expectScreen, openPage, reloadPage, showPanel } from "./helpers.ts";
import { caption, enter, expectTopLine, SLOW } from "./steps.ts";

const scenes = readFixture("storage-v1-scenes");

async function openScene(page: Page, name: string, query = "") {
  await plant(page, scenes[name].stores, scenes[name].settings);
  await openPage(page, query);
}

async function openNamedSave(page: Page, name: string) {
  await showPanel(page, "Saves");
  await page.getByRole("list", { name: "Named saves" }).getByRole("button", { name }).first().click();
}

const carryOn = (page: Page) => caption(page).getByRole("button", { name: "Carry on" }).click();
const flatOut = (page: Page) => page.getByRole("combobox", { name: "Speed" }).selectOption("Infinity");

for (const model of ["16", "128", "plus2a", "ts2068"]) {
  test(`a word that was left half guessed on the ${model} is won`, SLOW, async ({ page }) => {
    await openScene(page, `in a word on the ${model}`);
    await expect(page.getByRole("combobox", { name: "Machine" })).toHaveValue(model);
    await page.keyboard.type("ale");
    await expectScreen(page, "SUCCESS");
    await openNamedSave(page, "nearly");
    await expectTopLine(page, "-PP--");
  });
}

for (const model of ["48", "plus2"]) {
  test(`a load that was under way on the ${model} finishes`, SLOW, async ({ page }) => {
    await openScene(page, `in a load on the ${model}`);
    await flatOut(page);
    await carryOn(page);
    await expectTopLine(page, "-----");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a SAVE that was in its header finishes, and loads", SLOW, async ({ page }) => {
  await openScene(page, "in the header of a SAVE on the tc2048");
  await flatOut(page);
  await carryOn(page);
  await page.getByRole("button", { name: /^first/ }).click();
  await expectScreen(page, "first ran");
});

test("a SAVE that was past its header says what was lost, and is whole in a named save", SLOW, async ({ page }) => {
  await openScene(page, "after the header of a SAVE on the 48");
  await carryOn(page);
  await expect(caption(page)).toContainText("Saved with no header");
  await enter(page, "run");
  await expectScreen(page, "first ran");
  await openNamedSave(page, "saving");
  await expect(caption(page)).toContainText("Saved. first is on your own tape");
  await enter(page, 'load "first"');
  await expectScreen(page, "Program: first");
  await expectScreen(page, "first ran");
});

test("a link's machine and its draft come back, also after they have been written again", async ({ page }) => {
  const name = "a link and a draft";
  await openScene(page, name);
  await page.getByRole("button", { name: "Carry on there" }).click();
  await expectScreen(page, "by post");
  await reloadPage(page);
  await expectScreen(page, "by post");
  await showPanel(page, "BASIC");
  await expect(page.getByRole("textbox", { name: "BASIC program" })).toHaveText('10 PRINT "my draft"');
});

test("a recording that was decoded opens from the shelf", SLOW, async ({ page }) => {
  await openScene(page, "a recording");
  await page.getByRole("button", { name: "CMSC201 Hangman" }).click();
  await expectScreen(page, "Welcome to Hangman");
  await page.getByRole("button", { name: /^side\.wav/ }).click();
  await expectScreen(page, "from a cassette");
});
