import { resolve } from "node:path";
import { defineConfig } from "vite";

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let the built page work from any folder of any static host.
  base: "./",
  build: {
    outDir: process.env.JSZX_WEB_DIR ?? resolve(import.meta.dirname, "../dist/web"),
    emptyOutDir: true,
    target: "es2022",
    reportCompressedSize: false,
  },
  worker: { format: "es" },
});
