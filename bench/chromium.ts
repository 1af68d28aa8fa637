// The five standard workloads in Chromium, beside the same code in Node. Usage: tsx bench/chromium.ts
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { build } from "vite";
import { tuneEngine } from "../src/cli/engine.ts";
import { findBrowser } from "../tests/browser/browser.ts";
import { meter } from "./meter.ts";
import { STANDARD, workloadPath } from "./workloads.ts";

declare const bundled: { meter: typeof meter };

const [WARM_UP_SECONDS, ROUNDS, ROUND_SECONDS] = [3, 5, 0.3];

tuneEngine();
const outDir = mkdtempSync(join(tmpdir(), "jszx-"));
const lib = { entry: "bench/meter.ts", name: "bundled", fileName: (): string => "meter.js" };
await build({ configFile: false, logLevel: "error", build: { outDir, lib: { ...lib, formats: ["iife"] } } });
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage();
await page.addScriptTag({ path: join(outDir, "meter.js") });
rmSync(outDir, { recursive: true });

console.log(`Frames a second in Node ${process.version} and Chromium ${browser.version()}.`);
for (const name of STANDARD) {
  const bytes = [...readFileSync(workloadPath(`${name}.sna`))];
  const remote = await page.evaluateHandle((given) => bundled.meter(given), bytes);
  const sides = [
    await meter(bytes),
    (seconds: number): Promise<number> => remote.evaluate((run, s) => run(s), seconds),
  ];
  const best = [0, 0];
  for (const side of sides) await side(WARM_UP_SECONDS);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, side] of sides.entries()) best[index] = Math.max(best[index]!, await side(ROUND_SECONDS));
  }
  const rates = best.map((rate) => Math.round(rate).toLocaleString("en").padStart(9)).join("");
  console.log(`${name.padEnd(12)}${rates} ${((best[1]! / best[0]!) * 100).toFixed(0).padStart(5)}%`);
}
await browser.close();
