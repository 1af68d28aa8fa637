/** Makes sure that the browser tests have a Chromium to drive. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findBrowser } from "../tests/browser/browser.ts";

function succeeds(command: string, minutes: number): boolean {
  return spawnSync(command, { shell: true, stdio: "inherit", timeout: minutes * 60_000 }).status === 0;
}

const hasBrowser =
  findBrowser() !== undefined ||
  existsSync(chromium.executablePath()) ||
  succeeds("playwright install chromium", 3) ||
  (process.getuid?.() === 0 &&
    succeeds("apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y chromium", 8));

if (!hasBrowser) {
  console.error("No browser for the tests: install Chromium or Chrome, or name one in JSZX_BROWSER.");
  process.exit(1);
}
