import { expect, test } from "@playwright/test";
import { zipSync } from "fflate";
import { bytes, tzx } from "../tape/make.ts";
import { expectScreen, openFile, openPage } from "./helpers.ts";

test("the page reads text in any encoding, looks into a ZIP, and names what it cannot open", async ({ page }) => {
  await openPage(page);
  await openFile(page, "price.bas", bytes('Auto 8224\r\n10 PRINT "\xa35"\r\n'));
  await expectScreen(page, "£5");
  await openFile(page, "wide.zip", zipSync({ "wide.bas": Buffer.from('10 PRINT "£6"\n', "utf16le") }));
  await expectScreen(page, "£6");
  await openFile(page, "old.tzx", tzx(bytes(0x33, 1, 0, 0x0d, 1)));
  await expect(page.getByRole("alert")).toHaveText(/old\.tzx: This is a ZX81 tape/);
  await openFile(page, "cheats.zip", zipSync({ "game.pok": bytes("Game\nN\xa31000\nZ 8 40000 1 0\nY\n") }));
  await expect(page.getByRole("dialog")).toContainText("£1000");
});
