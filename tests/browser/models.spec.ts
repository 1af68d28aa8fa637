import { expect, test } from "@playwright/test";
import { MODEL_IDS, MODELS } from "../../src/index.ts";
import { expectScreen, openFile, openPage, reloadPage, showPanel } from "./helpers.ts";
import { caption, expectTopLine, SLOW } from "./steps.ts";
import { click, command, tapeOf } from "./work.ts";

for (const id of MODEL_IDS) {
  test(`a game on the ${MODELS[id].name} outlives a named save, a rewind and a reload`, SLOW, async ({ page }) => {
    await openPage(page, `?machine=${id}&load=HANGMAN`);
    await expectTopLine(page, "-----");
    await expect(page.getByText(`This is a ${MODELS[id].name}, because the link asks for it.`)).toBeVisible();
    await page.keyboard.type("p");
    await expectTopLine(page, "-PP--");
    await showPanel(page, "Saves");
    await click(page, "Save now");
    await click(page, "Rewind");
    await click(page, "Before the last key");
    await expectTopLine(page, "-----");
    await click(page, "Play from here");
    await page.keyboard.type("a");
    await expectTopLine(page, "A----");
    await reloadPage(page);
    await expectTopLine(page, "A----");
    await showPanel(page, "Saves");
    await page.getByRole("list", { name: "Named saves" }).getByRole("button").first().click();
    await expectTopLine(page, "-PP--");
    await page.keyboard.type("ale");
    await expectScreen(page, "SUCCESS");
  });
}

test(
  "a loader that pages memory from BASIC is started in USR 0 mode, also on a model that the user chose",
  SLOW,
  async ({ page }) => {
    const loader = [
      "#autostart 10",
      "10 CLEAR 32767: OUT 32765,17: POKE 49152,11: OUT 32765,19: POKE 49152,33",
      '20 OUT 32765,17: PRINT "bank 1 has ";PEEK 49152',
    ];
    await openPage(page);
    await openFile(page, "paged.tap", await tapeOf(loader.join("\n")));
    await expectScreen(page, "bank 1 has 11");
    await page.getByRole("combobox", { name: "Machine" }).selectOption("pentagon");
    await expect(caption(page)).toContainText("you chose it");
    await expectScreen(page, "bank 1 has 11");
  },
);

test("a program that was typed goes along to another model", async ({ page }) => {
  await openPage(page);
  await command(page, '10 print "moved ";peek 23732+256*peek 23733');
  await expectScreen(page, "10>PRINT");
  await page.getByRole("combobox", { name: "Machine" }).selectOption("16");
  await expectScreen(page, "0 OK");
  await command(page, "run");
  await expectScreen(page, "moved 32767");
});
