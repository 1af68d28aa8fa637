import { resolve } from "node:path";
import { hostFolder } from "./static-host.ts";

export const PORT = Number(process.env.JSZX_PORT ?? 4180);
export const SITE = resolve(process.env.JSZX_WEB_DIR ?? "dist/web");

/** Playwright's global set-up: builds the page, and serves it until the tests end. */
export default async function buildAndServe() {
  const { build } = await import("vite");
  await build({ root: resolve(import.meta.dirname, "../../web"), logLevel: "error", build: { outDir: SITE } });
  return (await hostFolder(SITE, PORT)).close;
}
