import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { expectScreen, openFile, openPage, runProgram } from "./helpers.ts";
import { startHangman } from "./steps.ts";

test.use({ serviceWorkers: "allow" });

test("a first visit transfers under 400 KB, after which the page works offline", async ({ page, context, request }) => {
  const fetched = new Set<string>();
  context.on("request", (each) => fetched.add(each.url()));
  await startHangman(page);
  await page.waitForFunction(() => navigator.serviceWorker.controller !== null);
  const cached = await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map(({ url }) => url);
  });
  let transferred = 0;
  for (const url of new Set([...fetched, ...cached])) {
    if (url.startsWith("http")) transferred += gzipSync(await (await request.get(url)).body()).length;
  }
  test.info().annotations.push({ type: "gzipped bytes", description: String(transferred) });
  expect(transferred).toBeLessThan(400_000);
  const installability = await (await context.newCDPSession(page)).send("Page.getAppManifest");
  expect(installability.errors).toEqual([]);
  expect(JSON.parse(installability.data!).display).toBe("standalone");

  await context.setOffline(true);
  await context.route("**", (route) => route.abort());
  await openPage(page);
  await runProgram(page, "INSTRUCT");
  await expectScreen(page, "HANGDATA");
  await openFile(page, "offline.bas", '10 PRINT "no wires"');
  await expectScreen(page, "no wires");
});
