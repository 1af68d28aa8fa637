import { expect, type Page, test } from "@playwright/test";
import { Spectrum } from "../../src/index.ts";
import { expectScreen, openFile, openPage, reloadPage, runProgram, showPanel, toPrompt } from "./helpers.ts";
import { caption, downloadFrom, expectTopLine, SLOW, setOption, stored } from "./steps.ts";
import { beginSave, click, command, importSave, notice, ownFiles, save, tapeOf } from "./work.ts";

/** Pauses the machine in the second between a SAVE's header and its data. */
async function pauseInSave(page: Page, name: string) {
  await command(page, `10 print "${name} ran"`);
  await caption(page).evaluate((caption) => {
    const watcher = new MutationObserver(() => {
      if (!caption.textContent!.startsWith("Saving")) return;
      watcher.disconnect();
      document.querySelector<HTMLElement>("[aria-label=Pause]")!.click();
    });
    watcher.observe(caption, { childList: true });
  });
  await beginSave(page, `save "${name}" line 10`);
  await expect(caption(page)).toContainText("Paused");
  await expect(ownFiles(page)).toHaveCount(0);
}

/** A word list as HANGDATA saves it: a count, and then a length and a word in each row. */
const saveList = (page: Page, name: string, word: string) =>
  save(page, `dim w$(2,20):let w$(1)="1":let w$(2)=chr$ ${word.length}+"${word}":save "${name}" data w$()`);

test("a SAVE is stored whole across a reload and another tab's SAVE", async ({ page, context }) => {
  const other = await context.newPage();
  await openPage(other);
  await openPage(page);
  await pauseInSave(page, "first");
  await reloadPage(page);
  await save(other, 'save "other" code 0,9');
  await expect(ownFiles(page)).toHaveText(["other"]);
  await click(page, "Carry on");
  await expect(caption(page)).toContainText("Saved. first is on your own tape");
  await expect(ownFiles(other)).toHaveText(["other", "first"]);
  await toPrompt(other);
  await command(other, 'load "first"');
  await expectScreen(other, "first ran");
});

test("a SAVE that a reset cuts short is said not to be stored", async ({ page }) => {
  await openPage(page);
  await pauseInSave(page, "half");
  await toPrompt(page);
  await expect(notice(page, "The SAVE had not finished, so its file was not stored.")).toBeVisible();
  await expect(ownFiles(page)).toHaveCount(0);
});

test("a SAVE that is broken off is said not to be there", SLOW, async ({ page }) => {
  await openPage(page);
  await setOption(page, "Load at real speed");
  await beginSave(page, 'save "half" code 0,9999');
  await expect(caption(page)).toContainText("Saving…");
  await page.keyboard.down("Escape");
  // The ROM's report is gone once the key repeats, but the page's word must outlast it.
  await expect(caption(page)).toContainText('The SAVE of "half" did not finish');
  await expectScreen(page, "K");
  await page.keyboard.up("Escape");
  await expect(caption(page)).toContainText('The SAVE of "half" did not finish');
  expect(await stored(page, "takes")).toEqual([]);
});

test(
  "a SAVE is not called saved while storage is full, and is stored once it is not",
  SLOW,
  async ({ page, context, baseURL }) => {
    const devtools = await context.newCDPSession(page);
    const origin = new URL(baseURL!).origin;
    await page.goto("./icon.svg");
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await openPage(page);
    await beginSave(page, 'save "late" code 0,9');
    await expect(caption(page)).toContainText("Not stored. This browser's storage is full, so late will be gone");
    await devtools.send("Storage.overrideQuotaForOrigin", { origin });
    await expect(caption(page)).toContainText("Saved. late");
    expect(await stored(page, "takes")).toHaveLength(1);
  },
);

test("the database is opened again after the browser has closed it", async ({ page }) => {
  await page.addInitScript(() => {
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...values) {
      Object.assign(window, { connection: this });
      return transaction.apply(this, values);
    };
  });
  await openPage(page);
  await page.evaluate("connection.close()");
  await save(page, 'save "after" code 0,9');
  await expect(page.getByRole("alert")).toHaveCount(0);
  await reloadPage(page);
  await expect(ownFiles(page)).toHaveText(["after"]);
});

test("the word list that is chosen is the one that is played, whatever it is called", SLOW, async ({ page }) => {
  await openPage(page);
  for (const [name, word] of [
    ["fruit", "FIG"],
    ["fruit", "PLUM"],
    ["data", "DATABASE"],
  ])
    await saveList(page, name, word);
  for (const [row, dashes] of [
    ["fruit (1 of 2)", "---"],
    ["data", "--------"],
    ["fruit (2 of 2)", "----"],
  ]) {
    await ownFiles(page).getByText(row, { exact: true }).click();
    await expectTopLine(page, dashes);
  }
  await click(page, "Erase data");
  await expect(ownFiles(page)).toHaveCount(2);
  await runProgram(page, "HANGMAN");
  const choices = ["fruit (on the tape)", "fruit (yours, 2 of 2)", "fruit (yours, 1 of 2)"];
  await expect(caption(page).getByRole("button")).toHaveText(choices);
  await click(page, choices[2]);
  await expectTopLine(page, "---");
});

test("the caption leaves step 2 behind when HANGMAN is loaded by hand", SLOW, async ({ page }) => {
  await openPage(page);
  await saveList(page, "data", "FIG");
  await expect(caption(page)).toContainText("Step 2 of 2");
  await command(page, 'load "HANGMAN"');
  await expectTopLine(page, "---");
  await expect(caption(page)).toContainText("HANGMAN. Guess the word");
});

test("LOAD gives the version that the user saved, and the page says which is which", async ({ page }) => {
  await openPage(page);
  await openFile(page, "greet.tap", await tapeOf('#program "greet"\n#autostart 10\n10 PRINT "old words"'));
  await expectScreen(page, "old words");
  await command(page, '10 print "new words"');
  await save(page, 'save "greet" line 10');
  await toPrompt(page);
  await command(page, 'load "greet"');
  await expectScreen(page, "new words");
  await expect(caption(page)).toContainText('This is the "greet" that you saved');
  await runProgram(page, "greet");
  await expectScreen(page, "old words");
  await expect(caption(page)).toContainText("not the one that you saved");
});

test(
  "a file for sharing holds the files that its program loads and no others, and they come with it",
  SLOW,
  async ({ page, browser }) => {
    await openPage(page);
    await save(page, 'dim a(1):let a(1)=4711:save "scores" data a()');
    await save(page, 'save "diary" code 0,9');
    await command(page, '10 load "scores" data a():print "best ";a(1)');
    await expectScreen(page, "10>LOAD");
    await showPanel(page, "Saves");
    const filesIn = async ({ bytes }) => (await Spectrum.open(bytes)).deck.ownTape.files.map(({ name }) => name);

    expect(await filesIn(await downloadFrom(page, () => click(page, "SZX")))).toEqual(["scores"]);
    await expect(notice(page, "BASIC.szx")).toContainText(/and your file scores\. It leaves out 1 other file/);
    expect(await filesIn(await downloadFrom(page, () => click(page, "Download with all")))).toEqual([
      "scores",
      "diary",
    ]);
    await click(page, "Save now");
    const exported = await downloadFrom(page, () => click(page, "Export BASIC"));
    expect(await filesIn(exported)).toEqual(["scores"]);

    const friend = await browser.newPage({ serviceWorkers: "block" });
    await friend.goto(page.url());
    await expect(friend.locator("body[data-ready]")).toBeAttached();
    await save(friend, 'dim a(1):save "scores" data a()');
    await importSave(friend, "sent.jszx", exported.bytes);
    await friend.getByRole("button", { name: /^sent/ }).click();
    await expectScreen(friend, "10>LOAD");
    await reloadPage(friend);
    await command(friend, "run");
    await expectScreen(friend, "best 4711");
    expect(await stored(friend, "takes")).toHaveLength(1);
    await click(friend, "Keep scores on your own tape");
    await expect(ownFiles(friend)).toHaveText(["scores (1 of 2)", "scores (2 of 2)"]);
    await friend.close();
  },
);
