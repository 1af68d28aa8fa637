import { resolve } from "node:path";
import { defineConfig } from "@playwright/test";
import { findBrowser } from "./tests/browser/browser.ts";

const port = Number(process.env.JSZX_PORT ?? 4180);
const site = resolve(process.env.JSZX_WEB_DIR ?? "dist/web");
// Served from a sub-path, so that every test also shows that the page needs no particular address.
const SUB_PATH = "/some/club/";
const baseURL = `http://127.0.0.1:${port}${SUB_PATH}`;

export default defineConfig({
  testDir: "tests/browser",
  testMatch: "*.spec.ts",
  outputDir: `test-results/${port}`,
  fullyParallel: true,
  workers: process.env.CI ? 2 : 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL,
    viewport: { width: 1366, height: 860 },
    serviceWorkers: "block",
    launchOptions: { executablePath: findBrowser() },
  },
  webServer: {
    command: `vite build web --logLevel warn && vite preview web --base ${SUB_PATH} --host 127.0.0.1 --port ${port} --strictPort`,
    env: { JSZX_WEB_DIR: site },
    url: baseURL,
    timeout: 180_000,
  },
});
