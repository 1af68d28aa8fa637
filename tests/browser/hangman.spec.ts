import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { lacks } from "../needs.ts";
import { expectScreen, openPage, runProgram } from "./helpers.ts";
import { caption, colourAt, downloadFrom, enter, expectTopLine, plotted, setOption, startHangman } from "./steps.ts";

test("one click starts HANGMAN, where a word can be won and the next lost", async ({ page }) => {
  await startHangman(page);
  await expect(caption(page)).toContainText(/"data".*"fruit"/);
  // The listing sets BORDER 4 and PAPER 4, and the head is CIRCLE 64,96,6.
  const head = plotted(70, 96);
  expect([await colourAt(page, 4, 4), await colourAt(page, ...head)]).toEqual(["green", "green"]);

  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");
  await expectTopLine(page, "APPLE");
  // It is printed AT 15,15 in red on white with FLASH, so the corner of its first cell takes both colours in turn.
  for (const colour of ["red", "white"]) {
    await expect.poll(() => colourAt(page, 32 + 15 * 8, 24 + 15 * 8), { intervals: [50] }).toBe(colour);
  }

  await page.keyboard.press("p");
  await expectTopLine(page, "-------");
  await page.keyboard.type("bcdfghijkmq");
  await expectScreen(page, "FAILURE");
  await expectTopLine(page, "PLANTAN");
  const gallows = [plotted(30, 40), plotted(40, 80), plotted(50, 112)];
  for (const point of [...gallows, plotted(64, 80)]) expect(await colourAt(page, ...point)).toBe("black");
  expect(await colourAt(page, ...plotted(64, 96))).toBe("green");
});

test("a word list made in HANGDATA is played in HANGMAN, downloaded, and sent as a link", async ({
  page,
  browser,
}, info) => {
  await openPage(page);
  await page.getByRole("button", { name: "Make your own word list" }).click();
  await expectScreen(page, "Category:");
  await enter(page, "animals");
  for (const [index, word] of ["cat", "dog", "emu", ""].entries()) {
    await expectScreen(page, `Word ${index + 1}:`);
    await enter(page, word);
  }
  await expectScreen(page, "Start tape");
  await page.keyboard.press("Enter");

  await caption(page).getByRole("button", { name: "Send it as a link" }).click();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  await caption(page).getByRole("button", { name: "Play it in HANGMAN" }).click();
  await expectTopLine(page, "---");
  await page.keyboard.type("cat");
  await expectScreen(page, "SUCCESS");

  await test.step("with two lists that fit, the deck asks which", async () => {
    await runProgram(page, "HANGMAN");
    await expect(caption(page).getByRole("button")).toHaveText([/fruit/, /animals/]);
    await caption(page).getByRole("button", { name: "fruit" }).click();
    await expectTopLine(page, "-----");
  });

  await test.step("the saved tape has good checksums", async (step) => {
    const { bytes } = await downloadFrom(page, () => page.getByRole("button", { name: "Download your tape" }).click());
    writeFileSync(info.outputPath("saved.tzx"), bytes);
    const listed = spawnSync("tzxlist", [info.outputPath("saved.tzx")], { encoding: "utf8" });
    step.skip(lacks("tzxlist"), "tzxlist is not installed");
    expect(listed.stdout).toContain("animals");
    expect(listed.stdout.match(/PASS/g)).toHaveLength(2);
  });

  await test.step("a friend with a fresh profile plays the list", async () => {
    const friend = await browser.newPage();
    await friend.goto(link);
    await expectTopLine(friend, "---");
    await friend.keyboard.type("cat");
    await expectScreen(friend, "SUCCESS");
    await friend.close();
  });
});

test("with exact names HANGMAN waits as the original did, and the page says why", async ({ page }) => {
  await openPage(page);
  await setOption(page, "Exact file names");
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "Character array: fruit");
  await expect(caption(page)).toContainText("waiting for a tape");
  await caption(page).getByRole("button", { name: "Allow another name" }).click();
  await expectTopLine(page, "-----");
});

test("the reconstructions are labelled, and HANGMAN is not", async ({ page }) => {
  await openPage(page);
  for (const name of ["INSTRUCT", "HANGDATA"]) {
    await expect(page.getByRole("button", { name: `Run ${name}` })).toContainText("reconstruction");
  }
  await expect(page.getByRole("button", { name: "Run HANGMAN" })).not.toContainText("reconstruction");
});
