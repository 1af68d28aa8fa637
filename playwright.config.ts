import { defineConfig } from "@playwright/test";
import { findBrowser } from "./tests/browser/browser.ts";
import { PORT } from "./tests/browser/site.ts";
import { SUB_PATH } from "./tests/browser/static-host.ts";

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.ts",
  projects: [
    { name: "quick", grepInvert: /@slow/ },
    { name: "slow", grep: /@slow/ },
  ],
  globalSetup: "./tests/browser/site.ts",
  outputDir: `test-results/${PORT}`,
  fullyParallel: true,
  workers: 2,
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}${SUB_PATH}`,
    viewport: { width: 1366, height: 860 },
    serviceWorkers: "block",
    launchOptions: { executablePath: findBrowser() },
  },
});
