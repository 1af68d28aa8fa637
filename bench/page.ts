/**
 * Measures the built page in Chromium: start-up, size, processor use, long tasks and memory.
 * Usage: npx vite build web && npx tsx bench/page.ts [folder of the built page]
 */
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import { findBrowser } from "../tests/browser/browser.ts";
import { hostFolder } from "../tests/browser/static-host.ts";

const SITE: string = process.argv[2] ?? "dist/web";
const COLD_STARTS = 5;
const SETTLE_MS = 2000;
const SAMPLE_MS = 8000;
const FRAMES_A_MINUTE = 3005;

/** Shows the ROM's count of frames, which takes 23 hours to wrap, while it keeps the screen and the beeper busy. */
const BUSY_LISTING = `10 PRINT AT 0,0;"<";PEEK 23672+256*PEEK 23673+65536*PEEK 23674;">"
20 PLOT OVER 1;INK RND*6;RND*255,RND*160: BEEP .002,RND*20: GO TO 10`;

const site = await hostFolder(SITE, 0);
const browser: Browser = await chromium.launch({ executablePath: findBrowser() });

const SCREEN = `document.querySelector(".screen-text")?.textContent`;
const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const kilobytes = (): string => `${Math.round([...site.sent.values()].reduce((sum, size) => sum + size, 0) / 1000)} KB`;

function report(what: string, figure: string): void {
  console.log(`${what.padEnd(64)}${figure}`);
}

/** Opens the page in a new profile, clicks HANGMAN as soon as it is there, and gives the time to the first prompt. */
async function coldStart(): Promise<{ page: Page; ms: number }> {
  const page = await browser.newPage({ viewport: { width: 1366, height: 860 } });
  await page.addInitScript(`window.prompted = new Promise((resolve) => {
    let clicked = false;
    new MutationObserver(() => {
      const hangman = document.querySelector('[aria-label="Run HANGMAN"]');
      if (hangman && !clicked) (clicked = true), setTimeout(() => hangman.click());
      if (${SCREEN}?.includes("-----")) resolve(performance.now());
    }).observe(document, { childList: true, subtree: true });
  })`);
  await page.goto(site.address);
  return { page, ms: await page.evaluate<number>("window.prompted") };
}

async function runListing(page: Page, listing: string, sign: string): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open a file" }).click();
  await (await chooser).setFiles({ name: "bench.bas", mimeType: "text/plain", buffer: Buffer.from(listing) });
  await page.waitForFunction(`${SCREEN}.includes(${JSON.stringify(sign)})`);
}

/** Processor time as a share of one core: of the page's own process, and of the whole browser. */
async function load(): Promise<string> {
  const devtools = await browser.newBrowserCDPSession();
  const seconds = async (): Promise<number[]> => {
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    const total = (list: typeof processInfo): number => list.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
    return [total(processInfo.filter(({ type }) => type === "renderer")), total(processInfo)];
  };
  await sleep(SETTLE_MS);
  const before = await seconds();
  await sleep(SAMPLE_MS);
  const [own, all] = (await seconds()).map((after, index) => ((after - before[index]!) * 100_000) / SAMPLE_MS);
  return `${own!.toFixed(1)}% (whole browser ${all!.toFixed(1)}%)`;
}

async function setHidden(page: Page, hidden: boolean): Promise<void> {
  // A page under automation is never really hidden, so it is told that it is.
  await page.evaluate(`Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"))`);
}

async function megabytesInUse(page: Page): Promise<string> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
  return ((usedSize + backingStorageSize) / 1e6).toFixed(1);
}

const starts: number[] = [];
for (let round = 1; round < COLD_STARTS; round++) {
  const { page, ms } = await coldStart();
  starts.push(ms);
  if (round === 1) report("Fetched by Hangman's first prompt, gzipped", kilobytes());
  await page.close();
}
const { page, ms } = await coldStart();
report(`Cold page to Hangman's first prompt, median of ${COLD_STARTS}`, `${Math.round(median([...starts, ms]))} ms`);
await page.waitForFunction("navigator.serviceWorker.controller");
report("Fetched once it can work offline", kilobytes());

// Past the compiling and caching that follow a first visit.
await sleep(4000);
const guessing = page.keyboard.type("bpcadlfghi", { delay: 1000 });
report("Processor, playing Hangman at a key a second", await load());
await guessing;
await page.getByRole("button", { name: "Pause" }).click();
report("Processor, paused", await load());
await page.getByRole("button", { name: "Resume" }).click();
await setHidden(page, true);
report("Processor, hidden", await load());
await setHidden(page, false);
report("Fetched with the editor, the debugger and every ROM", kilobytes());

await runListing(page, BUSY_LISTING, ">");
report("Processor, with picture and sound changing all the time", await load());
await page.evaluate(`window.longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" })`);
await page.getByRole("combobox", { name: "Speed" }).selectOption("Infinity");
const memory: string[] = [];
const longTasks: number[] = [];
for (const minute of [1, 10, 20, 30]) {
  const reached = `Number(/<(\\d+)>/.exec(${SCREEN})?.[1]) >= ${minute * FRAMES_A_MINUTE}`;
  await page.waitForFunction(reached, undefined, { polling: 100, timeout: 600_000 });
  longTasks.push(...(await page.evaluate<number[]>("longTasks")));
  memory.push(await megabytesInUse(page));
  // Collecting the garbage is a long task of our own making.
  await sleep(200);
  await page.evaluate("longTasks.length = 0");
}
report(
  "Flat out: tasks of 50 ms or more",
  longTasks.length > 0 ? `${longTasks.length}, the longest ${Math.max(...longTasks)} ms` : "none",
);
report("Memory after 1, 10, 20 and 30 emulated minutes", `${memory.join(", ")} MB`);

await browser.close();
site.close();
