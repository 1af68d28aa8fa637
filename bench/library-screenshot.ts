/** Takes the picture of a library, from our own tapes. Usage: npm run build && npx tsx bench/library-screenshot.ts */
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { findBrowser } from "../tests/browser/browser.ts";
import { hostFolder } from "../tests/browser/static-host.ts";
import { CLI, costOf, SCRATCH } from "./command.ts";

const NOTES = `[HANGMAN]
author: LIST
description: Guess the word, one letter at a time.
keys: bcdfghijkmaple
`;

const [tapes, folder] = [join(SCRATCH, "tapes"), join(SCRATCH, "site")];
mkdirSync(tapes);
for (const name of ["list-3.5.tap", "cmsc201.tap"]) copyFileSync(join("tapes", name), join(tapes, name));
writeFileSync(join(tapes, "list-3.5.tap.txt"), NOTES);
costOf([CLI, "library", "build", tapes, "-o", folder, "--title", "The Hangman tapes"]);

const site = await hostFolder(folder, 0);
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage({ viewport: { width: 1366, height: 400 } });
await page.goto(site.address, { waitUntil: "networkidle" });
await page.screenshot({ path: "docs/library.png", fullPage: true });

await browser.close();
site.close();
