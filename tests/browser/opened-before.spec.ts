import { expect, type Page, test } from "@playwright/test";
import { zipSync } from "fflate";
import { createTape, readTape, Spectrum, writeTape } from "../../src/index.ts";
import { expectScreen, openFile, openPage, reloadPage, showPanel } from "./helpers.ts";
import { autosaved, SLOW } from "./steps.ts";
import { click, notice, tapeOf } from "./work.ts";

const shelf = (page: Page) => page.locator(".section", { hasText: "Opened before" }).locator("button.item");
const printing = (text: string, rest = "") => tapeOf(`#program "p"\n#autostart 10\n10 PRINT "${text}"\n${rest}`);

/** A snapshot of a game that counts keys, with BASIC's memory in no state to be listed. */
async function game(name: string) {
  const spectrum = await Spectrum.open(
    await printing(name, '20 LET n=0\n30 PRINT AT 5,0;"keys ";n: PAUSE 0: LET n=n+1: GO TO 30'),
  );
  await spectrum.waitForText("keys 0");
  return spectrum.machine.snapshot("sna");
}

test("files of one name and size are told apart, and a game in progress is kept", async ({ page }) => {
  const [first, second] = [await game("alpha"), await game("omega")];
  await openPage(page);
  await openFile(page, "game.sna", first);
  await expectScreen(page, "alpha");
  await page.keyboard.press("a");
  await expectScreen(page, "keys 1");
  await openFile(page, "game.sna", second);
  await expect(notice(page, "kept under Saves")).toBeVisible();
  await expect(shelf(page)).toHaveCount(2);
  await openFile(page, "game.sna", first);
  await expectScreen(page, "alpha");
  await shelf(page).last().click();
  await expectScreen(page, "omega");
  await expect(shelf(page)).toHaveCount(2);

  await reloadPage(page);
  await showPanel(page, "Saves");
  await page.getByRole("list", { name: "Left off earlier" }).getByRole("button", { name: /^game/ }).click();
  await expectScreen(page, "keys 1");
});

test("a repair outlives opening the damaged recording again", SLOW, async ({ page }) => {
  const { blocks } = readTape(await printing(`mended${" ".repeat(200)}`));
  const wav = writeTape(createTape([...blocks, ...blocks]), "wav").bytes;
  const { sampleRate, bitsPerSample, reports } = readTape(wav).recording!;
  for (const seconds of [reports[1].end - 0.3, reports[3].end - 0.7]) {
    const at = 44 + Math.round(seconds * sampleRate) * (bitsPerSample / 8);
    wav.fill(bitsPerSample === 8 ? 128 : 0, at, at + (sampleRate / 50) * (bitsPerSample / 8));
  }
  await openPage(page);
  await openFile(page, "side.wav", wav);
  await expect(shelf(page)).toHaveCount(1);
  await click(page, "Use the repairs");
  await expect(shelf(page)).toHaveText([/2 repaired/, /2 damaged/]);
  await openFile(page, "side.wav", wav);
  await expect(shelf(page)).toHaveText([/2 damaged/, /repaired/]);
  await shelf(page).last().click();
  await expect(page.locator(".files .badge")).toHaveText(["repaired", "repaired"]);
});

test("every tape of a ZIP can be had after a reload", SLOW, async ({ page }) => {
  await openPage(page);
  await openFile(
    page,
    "club.zip",
    zipSync({ "one.tap": await printing("first"), "other.tap": await printing("second") }),
  );
  await page.getByRole("dialog").getByRole("button", { name: "one.tap" }).click();
  await expect(shelf(page)).toHaveText([/^club\.zip/, /^one\.tap/]);
  await reloadPage(page);
  await shelf(page).first().click();
  await page.getByRole("dialog").getByRole("button", { name: "other.tap" }).click();
  await expectScreen(page, "second");
});

test("side B of a ZIP goes in by itself, even after a reload", SLOW, async ({ page }) => {
  const sides = {
    "Game - Side A.tap": await printing("turn me", '20 PAUSE 0: LOAD ""'),
    "Game - Side B.tap": await printing("far side"),
  };
  await openPage(page);
  await openFile(page, "game.zip", zipSync(sides));
  await page.getByRole("dialog").getByRole("button", { name: "Side A" }).click();
  await expectScreen(page, "turn me");
  await autosaved(page);
  await reloadPage(page);
  await page.keyboard.press("a");
  await expectScreen(page, "far side");
  await reloadPage(page);
  await expect(page.getByRole("heading", { name: "Game - Side B" })).toBeVisible();
});

test("a start that is still reading its file is given up for a later one", SLOW, async ({ page }) => {
  await openPage(page);
  await page.route("**/worker-*.js", () => {});
  await openFile(page, "slow.tap", await printing("too late"));
  await expect(notice(page, "Reading slow.tap")).toBeVisible();
  await click(page, "Run HANGMAN");
  await expectScreen(page, "-----");
  await expect(page.locator(".notice")).toHaveCount(0);
});
