/**
 * How long sound waits on its way to the speaker in Chromium, and whether it breaks or drifts, over a minute of BEEP.
 * Usage: npx tsx bench/sound-delay.ts [folder of the built page]
 */
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { findBrowser } from "../tests/browser/browser.ts";
import { openFile, openPage } from "../tests/browser/helpers.ts";
import { heard, listenIn } from "../tests/browser/sound-probe.ts";
import { hostFolder } from "../tests/browser/static-host.ts";

const SETTLE_MS = 8000;
const INTERVAL_MS = 10_000;
const INTERVALS = 6;

const site = await hostFolder(process.argv[2] ?? "dist/web", 0);
const browser = await chromium.launch({ executablePath: findBrowser() });
try {
  const page = await browser.newPage({ baseURL: site.address });
  await listenIn(page);
  await openPage(page);
  await openFile(page, "hum.bas", "10 BEEP 10,0: GO TO 10\n");
  await sleep(SETTLE_MS);
  const settled = await heard(page);
  const ms = (seconds: number): string => `${Math.round(seconds * 1000)} ms`;
  console.log("| After | Longest wait in the queue | Browser and device | Breaks |\n|-|-|-|-|");
  for (let interval = 1; interval <= INTERVALS; interval++) {
    await sleep(INTERVAL_MS);
    const { wait, deviceDelay, underruns } = await heard(page);
    const breaks = underruns - settled.underruns;
    console.log(`| ${(interval * INTERVAL_MS) / 1000} s | ${ms(wait)} | ${ms(deviceDelay)} | ${breaks} |`);
  }
} finally {
  await browser.close();
  site.close();
}
