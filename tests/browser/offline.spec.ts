import { expect, test } from "@playwright/test";
import { expectScreen, openFile, reloadPage, runProgram } from "./helpers.ts";
import { SITE } from "./site.ts";
import { hostFolder } from "./static-host.ts";

test.use({ serviceWorkers: "allow" });

test("a first visit transfers under 400 KB, after which the page works with its host gone", async ({
  page,
  context,
}) => {
  const host = await hostFolder(SITE, 0);
  try {
    await page.goto(host.address);
    await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
    expect([...host.sent.values()].reduce((sum, size) => sum + size)).toBeLessThan(400_000);
    const manifest = await (await context.newCDPSession(page)).send("Page.getAppManifest");
    expect(manifest.errors).toEqual([]);
    expect(JSON.parse(manifest.data!).display).toBe("standalone");
  } finally {
    host.close();
  }

  await reloadPage(page);
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
  await page.keyboard.type("aple");
  await expectScreen(page, "SUCCESS");
  await openFile(page, "offline.bas", '10 PRINT "no wires"');
  await expectScreen(page, "no wires");
});
