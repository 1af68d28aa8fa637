import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { test as base, expect } from "@playwright/test";
import { expectScreen, openFile, openPage, reloadPage } from "./helpers.ts";
import { autosaved, carrying, enter, expectTopLine, listTape, SLOW, startHangman } from "./steps.ts";
import { click, tapeOf } from "./work.ts";

/** A club's own site, at another origin. Only what is under /open/ may be read by other sites. */
const test = base.extend<{ club: string }>({
  club: async ({ baseURL }, use) => {
    const answer: RequestListener = ({ url = "" }, response) => {
      if (url.startsWith("/open/")) response.setHeader("access-control-allow-origin", "*");
      if (url.endsWith("/list.tap")) response.end(listTape());
      else if (url !== "/") response.writeHead(404).end();
      else {
        response.setHeader("content-type", "text/html").end(`<!doctype html><title>Club</title>
          <script src="${baseURL}embed.js"></script>
          <jszx-spectrum style="width: 500px" tape="list.tap" load="HANGMAN"></jszx-spectrum>
          <jszx-spectrum style="width: 500px; position: absolute; top: 0; right: 0" tape="list.tap" load="HANGMAN" machine="128"></jszx-spectrum>`);
      }
    };
    const server = createServer(answer);
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    server.closeAllConnections();
    server.close();
  },
});

test(
  "a link names a tape, a program and a machine, and leaves the visitor's work alone",
  SLOW,
  async ({ page, club }) => {
    await openPage(page);
    await enter(page, "10 rem my work");
    await expectScreen(page, "REM my work");

    await openPage(page, `?tape=${club}/open/list.tap&load=hangman&machine=plus2`);
    await page.keyboard.type("p");
    await expectTopLine(page, "-PP--");
    await expect(page.getByText("This is a ZX Spectrum +2, because the link asks for it.")).toBeVisible();
    await autosaved(page);
    await reloadPage(page);
    await expectTopLine(page, "-PP--");

    await openPage(page);
    await expectScreen(page, "REM my work");
    await page.getByRole("button", { name: "Carry on there" }).click();
    await expectTopLine(page, "-PP--");
  },
);

test("a link of version 1, made by other means, carries a listing", async ({ page }) => {
  await openPage(page, carrying('10 PRINT "by post"\n'));
  await expectScreen(page, "by post");
});

test("a broken link is explained, and the machine stays as it was", SLOW, async ({ page, club }) => {
  await startHangman(page);
  await page.keyboard.type("e");
  const broken: [string, RegExp][] = [
    [carrying(listTape()).slice(0, -40), /cut short/],
    [carrying(new Uint8Array(2 ** 20 + 1)), /more than 1 MB/],
    ["#v=2&data=x", /newer jszx/],
    [`${carrying(listTape())}&load=PACMAN`, /no program called "PACMAN".*HANGMAN/],
    ["#machine=zx81", /no machine called "zx81"/],
    [`#tape=${club}/open/gone.tap`, /gone\.tap.*404/],
    [`?tape=${club}/list.tap`, /CORS/],
  ];
  for (const [link, cause] of broken) {
    await openPage(page, link);
    await expect(page.getByRole("alert")).toHaveText(cause);
    await expectTopLine(page, "----E");
  }
});

test("the deck's link starts the program that is running, even with a sentence's end stuck to it", async ({ page }) => {
  await startHangman(page);
  await click(page, "Link");
  await expect(page.getByRole("dialog")).toContainText("sees HANGMAN start");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  await page.keyboard.type("p");
  await expectTopLine(page, "-PP--");
  await page.goto(`${link}).`);
  await expectTopLine(page, "-----");
  await page.goBack();
  await expectTopLine(page, "-PP--");
});

test(
  "Back after a link returns to this tab's work, and the link's machine stays with its tape",
  SLOW,
  async ({ page, context, club }) => {
    await openPage(page);
    await enter(page, "10 rem my work");
    await expectScreen(page, "REM my work");
    const other = await context.newPage();
    await openPage(other);
    await openPage(page, `?tape=${club}/open/list.tap&machine=128&load=HANGMAN.`);
    await expectTopLine(page, "-----");
    await reloadPage(page);
    await click(page, "Run HANGDATA");
    await expectScreen(page, "Category");
    await expect(page.getByText("ZX Spectrum 128K, because the link asks for it")).toBeVisible();
    await openFile(page, "later.tap", await tapeOf('10 PRINT "later"'));
    await expect(page.getByText("ZX Spectrum 48K, because nothing on the tape").first()).toBeVisible();

    await enter(other, "10 rem another tab");
    await expectScreen(other, "REM another tab");
    await other.close();
    await page.goBack();
    await expectScreen(page, "REM my work");
  },
);

test("two machines embedded in another site's page run apart", SLOW, async ({ page, club }) => {
  await page.goto(club);
  const [first, second] = await page.locator("jszx-spectrum").all();
  await expectTopLine(first, "-----");
  await expectTopLine(second, "-----");
  await first.getByRole("application").click();
  await page.keyboard.type("aple");
  await expectScreen(first, "SUCCESS");
  await second.getByRole("application").click();
  await page.keyboard.type("p");
  await expectTopLine(second, "-PP--");
  await expectTopLine(first, "APPLE");
  expect(await page.evaluate(async () => localStorage.length + (await indexedDB.databases()).length)).toBe(0);
});
