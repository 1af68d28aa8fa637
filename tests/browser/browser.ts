import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "chrome.exe"];

/** The browser named by JSZX_BROWSER, else one on PATH. Undefined leaves Playwright to use its own download. */
export function findBrowser() {
  const setting = process.env.JSZX_BROWSER;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = (setting ? [setting] : NAMES).flatMap((name) => folders.map((folder) => join(folder, name)));
  return onPath.find(existsSync) ?? (setting || undefined);
}
