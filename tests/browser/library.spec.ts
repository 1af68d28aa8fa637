import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { expectScreen } from "./helpers.ts";
import { hostFolder, type StaticHost } from "./static-host.ts";

const FILLERS = 100;
let folder = "";
let host: StaticHost;

test.describe.configure({ mode: "default" });

test.beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), "jszx-library-"));
  const club = join(folder, "club");
  mkdirSync(club);
  copyFileSync("tapes/list-3.5.tzx", join(club, "list.tzx"));
  for (let n = 0; n < FILLERS; n++) writeFileSync(join(club, `spoilt-${n}.tap`), "");
  execFileSync(process.execPath, ["dist/cli.js", "library", "build", club, "-o", join(folder, "site")]);
  host = await hostFolder(join(folder, "site"), 0);
});

test.afterAll(() => {
  host?.close();
  rmSync(folder, { recursive: true });
});

const names = (page) => page.getByRole("heading", { level: 2 });
const expectAccessible = async (page) => expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

test("a visitor searches for a word of HANGMAN's listing, opens its page and wins a word", async ({ page }) => {
  await page.goto(host.address);
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("success");
  await expect(names(page)).toHaveText(["HANGMAN"]);
  await page.getByRole("link", { name: "HANGMAN" }).click();
  await page.locator("#line-40").getByRole("link", { name: "35" }).click();
  await expect(page.locator(":target")).toContainText("35 LET w=");
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page);

  await page.getByRole("button", { name: "Play" }).click();
  await expectScreen(page, "-----");
  await expect(page.locator("jszx-spectrum")).toBeFocused();
  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");

  await page.goBack();
  await page.goBack();
  await expect(names(page)).toHaveText(["HANGMAN"]);
});

test("the wall filters, and grows as it is scrolled", async ({ page }) => {
  await page.goto(host.address);
  await page.getByRole("contentinfo").scrollIntoViewIfNeeded();
  await expect(names(page)).toHaveCount(FILLERS + 3);
  await page.getByLabel("Verdict").selectOption("runs");
  await expect(names(page)).toHaveText(["HANGDATA", "HANGMAN", "INSTRUCT"]);
  await page.getByLabel("Source tape").fill("spoilt-42");
  await expect(page.getByRole("status")).toHaveText("No titles match.");
  await page.getByLabel("Verdict").selectOption("");
  await expect(names(page)).toHaveText(["spoilt-42.tap"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a title plays by touch, and nothing overflows", async ({ page }) => {
    await page.goto(host.address);
    await page.getByRole("link", { name: "HANGMAN" }).tap();
    await page.getByRole("button", { name: "Play" }).tap();
    await expectScreen(page, "-----");
    await page.locator("jszx-spectrum").getByRole("button", { name: /^A\b/ }).tap();
    await expectScreen(page, "A----");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

test.describe("with scripts off", () => {
  test.use({ javaScriptEnabled: false });

  test("every title can be reached and read, and nothing is offered that cannot work", async ({ page }) => {
    await page.goto(host.address);
    await expect(page.getByRole("searchbox")).toBeHidden();
    await page.getByRole("link", { name: "Next" }).click();
    await expect(names(page).last()).toHaveText(`spoilt-${FILLERS - 1}.tap`);
    await page.getByRole("link", { name: "Previous" }).click();
    await page.getByRole("link", { name: "HANGMAN" }).click();
    await expect(page.locator("pre")).toContainText('LOAD "data" DATA w$()');
    await expect(page.getByRole("button", { name: "Play" })).toBeHidden();
  });
});

test("the report of tape check has the same cards, and filters them with no script", async ({ page }) => {
  const report = join(folder, "report.html");
  execFileSync(process.execPath, ["dist/cli.js", "tape", "check", "tapes/list-3.5.tap", "--html", report]);
  await page.goto(pathToFileURL(report).href);
  await expect(page.getByRole("img", { name: "The screen of HANGMAN" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("checkbox").uncheck();
  await expect(names(page)).toHaveCount(0);
});
