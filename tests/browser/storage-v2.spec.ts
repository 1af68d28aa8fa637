// The database as version 2 left it: a +3 session with version 1 of each kind of kept work, a draft and a recording.
import { expect, test } from "@playwright/test";
import { plant, readFixture } from "./database.ts";
import { expectScreen, openPage, showPanel } from "./helpers.ts";
import { enter } from "./steps.ts";
import { click } from "./work.ts";

test("the paper, disks, breakpoints, symbols and recordings that version 2 stored still open", async ({ page }) => {
  const list = (name: string) => page.getByRole("list", { name }).getByRole("listitem");
  await plant(page, readFixture("storage-v2"), undefined, 2);
  await openPage(page);
  await expect(page.getByRole("region", { name: "Printed paper" }).locator("canvas")).toHaveText("on paper");

  await showPanel(page, "Inspect");
  await click(page, "Machine code");
  await expect(list("Breakpoints")).toHaveText(["At address $8000 (multiply)"]);
  await click(page, "Record");
  await expect(list("Recordings")).toHaveCount(1);

  // The drive was left empty, so this disk comes from the list alone.
  await showPanel(page, "Disk");
  await list("Disks that you have written to")
    .getByRole("button", { name: /^My disk/ })
    .click();
  await enter(page, 'load "kept" code 40000: print "it has ";peek 40000');
  await expectScreen(page, "it has 42");
});
