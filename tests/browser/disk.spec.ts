import AxeBuilder from "@axe-core/playwright";
import { expect, type Page, test } from "@playwright/test";
import { expectScreen, openFile, openPage, reloadPage } from "./helpers.ts";
import { autosaved, downloadFrom, enter } from "./steps.ts";

const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const rows = (page: Page, name: string) => page.getByRole("list", { name }).getByRole("listitem");
const files = (page: Page) => rows(page, "Files on the disk");
const written = (page: Page) => rows(page, "Disks that you have written to");

test("a SAVE to disk outlives a rewind, a reset, a reload and another machine, and its download boots", async ({
  page,
}) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await openPage(page);
  await expect(page.getByRole("tab", { name: "Disk" })).toBeHidden();
  expect(fetched.filter((url) => /upd765/.test(url))).toEqual([]);
  await page.getByRole("combobox", { name: "Machine" }).selectOption("plus3");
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
  await enter(page, 'save "second" code 0,9');
  await expect(written(page)).toHaveText([/DISK, SECOND/]);
  await expectScreen(page, "0 OK");
  const { violations } = await new AxeBuilder({ page }).include("#panel-disk").analyze();
  expect(violations.map(({ id }) => id)).toEqual([]);

  await page.getByRole("combobox", { name: "Machine" }).selectOption("48");
  await expect(page.getByText("This machine has no disk drive")).toBeVisible();
  await autosaved(page);
  await reloadPage(page);
  await page.getByRole("tab", { name: "Disk" }).click();
  const { name, bytes } = await downloadFrom(page, () => click(page, "Download My disk"));
  await openFile(page, name, bytes.subarray(0, 100_000));
  await expect(page.getByText("The disk image is damaged: it is cut off in track 20")).toBeVisible();
  await expectScreen(page, "from disk");
});
