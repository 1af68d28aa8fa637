/** Takes the README's picture. Usage: npm run build && npx tsx bench/page-screenshot.ts [folder of the built page] */
import { chromium } from "@playwright/test";
import { findBrowser } from "../tests/browser/browser.ts";
import { hostFolder } from "../tests/browser/static-host.ts";

const site = await hostFolder(process.argv[2] ?? "dist/web", 0);
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage({ viewport: { width: 1366, height: 846 }, reducedMotion: "reduce" });
const shown = (text: string): Promise<void> => page.locator(".screen-text", { hasText: text }).waitFor();

await page.goto(site.address);
await page.getByRole("button", { name: "Run HANGMAN" }).click();
await shown("-----");
// Ten misses: all of the figure but one arm.
await page.keyboard.type("bcdfghijkmaple");
await shown("SUCCESS");
await page.getByRole("heading", { name: "jszx" }).click();
await page.screenshot({ path: "docs/screenshot.png" });

await browser.close();
site.close();
