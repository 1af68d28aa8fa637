import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { blankDisk, Spectrum, writeDisk } from "../../src/index.ts";
import { expectScreen, openFile, openPage, reloadPage, showPanel } from "./helpers.ts";
import { autosaved, carrying, downloadFrom, enter, PHONE, SLOW } from "./steps.ts";
import { click, command, notice } from "./work.ts";

const rows = (page: Page, name: string) => page.getByRole("list", { name }).getByRole("listitem");
const files = (page: Page) => rows(page, "Files on the disk");
const written = (page: Page) => rows(page, "Disks that you have written to");

test(
  "a SAVE to disk outlives a rewind, a reset, a reload and another machine, and its download boots",
  SLOW,
  async ({ page }) => {
    const fetched: string[] = [];
    page.on("request", (request) => fetched.push(request.url()));
    await openPage(page);
    await expect(page.getByRole("tab", { name: "Disk" })).toBeHidden();
    expect(fetched.filter((url) => /upd765/.test(url))).toEqual([]);
    await page.getByRole("combobox", { name: "Machine" }).selectOption("plus3");
    await showPanel(page, "Disk");
    await expect(page.getByText("The drive is empty")).toBeVisible();
    expect(fetched.filter((url) => /upd765/.test(url))).not.toEqual([]);
    await click(page, "Blank disk");
    await enter(page, '10 print "from disk"');
    await enter(page, 'save "disk" line 10');
    await expectScreen(page, "0 OK");
    await expect(files(page)).toHaveText([/^DISK/]);
    await expect(written(page)).toHaveText([/^My diskDISK · .* in the drive/]);

    await click(page, "Rewind");
    await page.getByRole("slider", { name: "Time" }).press("Home");
    await expect(files(page)).toHaveCount(0);
    await written(page)
      .getByRole("button", { name: /^My disk/ })
      .click();
    await click(page, "Reset");
    await expectScreen(page, "Drives A:");
    await expect(files(page)).toHaveText([/^DISK/]);
    await autosaved(page);
    await reloadPage(page);
    await showPanel(page, "Disk");
    await enter(page, 'save "second" code 0,9');
    await expect(written(page)).toHaveText([/DISK, SECOND/]);
    await expectScreen(page, "0 OK");
    const { violations } = await new AxeBuilder({ page }).include("#panel-disk").analyze();
    expect(violations.map(({ id }) => id)).toEqual([]);

    await showPanel(page, "Tape");
    await page.getByRole("combobox", { name: "Machine" }).selectOption("48");
    await showPanel(page, "Disk");
    await expect(page.getByText("This machine has no disk drive")).toBeVisible();
    await autosaved(page);
    await reloadPage(page);
    await showPanel(page, "Disk");
    const { name, bytes } = await downloadFrom(page, () => click(page, "Download My disk"));
    await openFile(page, name, bytes.subarray(0, 100_000));
    await expect(page.getByText("The disk image is damaged: it is cut off in track 20")).toBeVisible();
    await expectScreen(page, "from disk");
  },
);

test(
  "a link carries a disk and names its program, a click starts another, and an SZX says that it holds the disk",
  SLOW,
  async ({ page }) => {
    const maker = await Spectrum.open({ machine: "plus3" });
    maker.insertDisk(blankDisk());
    for (const name of ["one", "two"]) {
      await maker.type(`10 lprint "${name}": print "this is ${name}"\nsave "${name}.bas" line 10\n`);
      await maker.waitForReport();
    }
    await openPage(page, `${carrying(writeDisk(maker.disk!))}&load=two.`);
    await expectScreen(page, "this is two");
    await files(page)
      .getByRole("button", { name: /^ONE.BAS/ })
      .click();
    await expectScreen(page, "this is one");
    await click(page, "Look inside TWO.BAS");
    await expect(page.getByRole("region", { name: "Listing" })).toContainText('PRINT "this is two"');
    await click(page, "Close");
    await showPanel(page, "Saves");
    await downloadFrom(page, () => click(page, "SZX"));
    await expect(notice(page, /holds the machine,.* the disk in its drive and what it has printed\./)).toBeVisible();
  },
);

test.describe("on a phone", () => {
  test.use(PHONE);

  test(
    "all six tabs fit, and a disk that is opened again points to the copy that was saved to",
    SLOW,
    async ({ page }) => {
      const maker = await Spectrum.open({ machine: "plus3" });
      maker.insertDisk(blankDisk());
      await maker.type('10 print "booted"\nsave "disk" line 10\n');
      await maker.waitForReport();
      await openPage(page);
      await click(page, "Edit");
      await openFile(page, "mine.dsk", writeDisk(maker.disk!));
      await expectScreen(page, "booted");
      await expect(page.getByRole("tab")).toHaveCount(6);
      const tops = await page
        .getByRole("tab")
        .evaluateAll((tabs) => tabs.map((tab) => tab.getBoundingClientRect().top));
      expect(new Set(tops).size).toBe(1);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

      await command(page, 'save "more" code 0,9: print "done "; 6*7');
      await expectScreen(page, "done 42");
      await openFile(page, "mine.dsk", writeDisk(maker.disk!));
      await expect(files(page)).toHaveText([/^DISK/]);
      await notice(page, "You have saved to another copy of mine")
        .getByRole("button", { name: "Start that one" })
        .click();
      await expect(files(page)).toHaveText([/^DISK/, /^MORE/]);
    },
  );
});
