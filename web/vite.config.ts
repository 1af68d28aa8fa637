import { resolve } from "node:path";
import { defineConfig } from "vite";
import { builtCores } from "../scripts/build-cores.ts";
import { chunkAddresses, embedScript } from "./build/chunks.ts";
import { offlineCache } from "./build/offline.ts";

export default defineConfig({
  root: import.meta.dirname,
  // Relative addresses let the built page work from any folder of any static host.
  base: "./",
  appType: "mpa",
  plugins: [builtCores(), chunkAddresses(), embedScript(), offlineCache()],
  build: {
    outDir: process.env.JSZX_WEB_DIR ?? resolve(import.meta.dirname, "../dist/web"),
    emptyOutDir: true,
    target: "es2022",
    // The first versions with light-dark() and :has(). For older ones the first would be rewritten in a way that the black case breaks.
    cssTarget: ["chrome123", "firefox121", "safari17.5"],
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
    // Preloading for import() adds elements to the document, and the worker, which shares these chunks, has none.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_file, imports, { hostType }) => (hostType === "html" ? imports : []),
    },
  },
  worker: { format: "es" },
});
