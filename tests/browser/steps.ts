import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { expect, type Locator, type Page } from "@playwright/test";
import { expectScreen, openPage, runProgram, screenText } from "./helpers.ts";

export const PHONE = { viewport: { width: 390, height: 664 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true };

export const listTape = () => readFileSync(new URL("../../tapes/list-3.5.tap", import.meta.url));

/** The end of a link that holds a file. */
export const carrying = (bytes: Uint8Array | string) =>
  `#v=1&name=sent&data=${deflateSync(bytes).toString("base64url")}`;

export const caption = (within: Page | Locator) => within.locator(".caption");

export async function startHangman(page: Page) {
  await openPage(page);
  await runProgram(page, "HANGMAN");
  await expectScreen(page, "-----");
}

export async function enter(page: Page, line: string) {
  await page.keyboard.type(line);
  await page.keyboard.press("Enter");
}

export async function expectTopLine(within: Page | Locator, text: string) {
  await expect.poll(async () => (await screenText(within)).split("\n")[0].trim(), { intervals: [50] }).toBe(text);
}

/** The colour shown at a point of the 320 by 240 picture, named by which of red, green and blue are lit. */
export function colourAt(page: Page, x: number, y: number) {
  return page.locator(".screen canvas").evaluate(
    (canvas: HTMLCanvasElement, [x, y]) => {
      const at = [((x + 0.5) * canvas.width) / 320, ((y + 0.5) * canvas.height) / 240] as const;
      const [red, green, blue] = canvas.getContext("2d")!.getImageData(...at, 1, 1).data;
      const names = ["black", "blue", "red", "magenta", "green", "cyan", "yellow", "white"];
      return names[(green > 128 ? 4 : 0) + (red > 128 ? 2 : 0) + (blue > 128 ? 1 : 0)];
    },
    [x, y],
  );
}

/** Where BASIC's PLOT x,y lands in the picture. */
export const plotted = (x: number, y: number) => [32 + x, 24 + 175 - y] as const;

export async function downloadFrom(page: Page, click: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent("download"), click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

export async function setOption(page: Page, name: string) {
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByRole("switch", { name }).click();
  await page.keyboard.press("Escape");
}

/** Everything in one of the page's object stores. */
export const wholeRecords = (page: Page, store: string) => readStore(page, store, true);
/** The same, without what is large. */
export const stored = (page: Page, store: string) => readStore(page, store, false);

function readStore(page: Page, store: string, isWhole: boolean) {
  return page.evaluate(
    ({ store, isWhole }) =>
      new Promise<Record<string, unknown>[]>((resolve) => {
        const opening = indexedDB.open("jszx");
        opening.onsuccess = () => {
          const request = opening.result.transaction(store).objectStore(store).getAll();
          request.onsuccess = () =>
            resolve(
              isWhole ? request.result : request.result.map(({ id, time, title, text }) => ({ id, time, title, text })),
            );
        };
      }),
    { store, isWhole },
  );
}

/** Waits until the page has stored the machine at least once more. */
export async function autosaved(page: Page) {
  const now = Date.now();
  await expect
    .poll(async () => (await stored(page, "desks")).some(({ time }) => Number(time) > now), { intervals: [100] })
    .toBe(true);
}

/** For a test that only `.ci/run` runs, so that `npm test` stays short. */
export const SLOW = { tag: "@slow" };
