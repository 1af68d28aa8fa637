import { expect, type Locator, type Page } from "@playwright/test";

/** Opens the page, and waits until its machine is running. */
export async function openPage(page: Page, query = "") {
  await page.goto(`./${query}`);
  await expect(page.locator("body[data-ready]")).toBeAttached();
}

/** Runs in the page. A read waits for the writes that were begun before it. */
const WRITES_ENDED = `new Promise((resolve) => {
  const request = indexedDB.open("jszx");
  request.onerror = resolve;
  request.onupgradeneeded = () => request.transaction.abort();
  request.onsuccess = ({ target: { result: database } }) => {
    database.transaction("desks").objectStore("desks").count().onsuccess = () => resolve();
    database.close();
  };
}).then(() => {}, () => {})`;

/**
 * Reloads it, and waits likewise: the screen is shown a moment before the page takes keys. The browser drops the write
 * that a page makes as it closes if an earlier one is still under way, so that is waited for. No new one is.
 */
export async function reloadPage(page: Page) {
  await page.evaluate(WRITES_ENDED);
  await page.reload();
  await expect(page.locator("body[data-ready]")).toBeAttached();
}

/** Clicks a program on the cassette's label. */
export async function runProgram(page: Page, name: string) {
  await page.getByRole("button", { name: `Run ${name}`, exact: true }).click();
}

/** The screen as 24 lines, from the layer of text that a person can select. */
export async function screenText(within: Page | Locator) {
  return (await within.locator(".screen-text").textContent()) ?? "";
}

export async function expectScreen(within: Page | Locator, text: string) {
  await expect.poll(() => screenText(within), { intervals: [50] }).toContain(text);
}

export async function openFile(page: Page, name: string, bytes: Uint8Array | string) {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open a file" }).click();
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) });
}

export async function showPanel(page: Page, name: "Tape" | "Disk" | "Saves" | "BASIC" | "Inspect") {
  await page.getByRole("tab", { name }).click();
}

/** Resets the machine, and leaves it at BASIC's prompt with the keyboard's focus. */
export async function toPrompt(page: Page) {
  await page.getByRole("button", { name: "Reset", exact: true }).click();
  await expectScreen(page, "1982 Sinclair Research");
}
