// Ways to make work in the page, and to look for it again.
import { expect, type Page } from "@playwright/test";
import { buildListing } from "../../src/index.ts";
import { expectScreen, showPanel } from "./helpers.ts";
import { caption } from "./steps.ts";

export const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
export const editorOf = (page: Page) => page.getByRole("textbox", { name: "BASIC program" });
export const ownFiles = (page: Page) => page.getByRole("list", { name: "Your own tape" }).locator("b");
export const notice = (page: Page, text: string | RegExp) => page.locator(".notice", { hasText: text });

export async function tapeOf(text: string) {
  return (await buildListing([{ name: "test", text }])).tape!;
}

/** Pastes one line, which the page types at the prompt far faster than keys would. */
export async function command(page: Page, line: string) {
  await page.locator(".screen").evaluate((screen: HTMLElement, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    screen.focus({ preventScroll: true });
    screen.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, `${line}\n`);
}

/** Gives a SAVE command, and the key that starts it. */
export async function beginSave(page: Page, line: string) {
  await command(page, line);
  await expect(caption(page)).toContainText("Ready to save");
  await page.keyboard.press("Enter");
}

export async function save(page: Page, line: string) {
  await beginSave(page, line);
  await expectScreen(page, "0 OK");
  await expect(caption(page)).toContainText("is on your own tape");
}

export async function openEditor(page: Page) {
  await showPanel(page, "BASIC");
  await expect(editorOf(page)).toBeVisible();
  return editorOf(page);
}

/** Turns time back as far as it will go, and leaves the machine paused there. */
export async function rewindToStart(page: Page) {
  const slider = page.getByRole("slider", { name: "Time" });
  if (!(await slider.isVisible())) await click(page, "Rewind");
  await slider.click({ position: { x: 1, y: 10 } });
  await expect(caption(page)).toContainText("Paused");
}

export async function importSave(page: Page, name: string, buffer: Buffer) {
  await showPanel(page, "Saves");
  const chooser = page.waitForEvent("filechooser");
  await click(page, "Import a save");
  await (await chooser).setFiles({ name, mimeType: "application/octet-stream", buffer });
}

/** The machine's program may arrive in the editor between the selecting and the typing, so that is done until it holds. */
export async function writeDraft(page: Page, text: string) {
  const editor = await openEditor(page);
  await expect(async () => {
    await editor.fill(text);
    await expect(editor.locator(".cm-line")).toHaveText(text.split("\n"), { timeout: 500 });
  }).toPass();
}
