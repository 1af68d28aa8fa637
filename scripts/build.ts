/** Builds dist/: the library with its types, the command line, the page, and the scripts of a library's site. */
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "vite";
import { buildCli } from "./build-cli.ts";
import { builtCores } from "./build-cores.ts";

rmSync("dist", { recursive: true, force: true });
await build({
  configFile: false,
  logLevel: "warn",
  plugins: [builtCores()],
  // It is CommonJS, and Node would search all of its source for exports at each import.
  ssr: { noExternal: ["encoding-japanese"] },
  build: {
    license: { fileName: "licenses.md" },
    ssr: true,
    target: "node20",
    rolldownOptions: {
      input: { index: "src/index.ts" },
      // The library exports functions that decode text at once, so there the decoder cannot be loaded later.
      checks: { ineffectiveDynamicImport: false },
      output: { entryFileNames: "[name].js", chunkFileNames: "lib/part-[name]-[hash].js" },
    },
  },
});
await buildCli({
  jszx: "src/cli/main.ts",
  "check-worker": "src/cli/tape/check-worker.ts",
  "library-worker": "src/cli/library/library-worker.ts",
});
execSync("tsc -p tsconfig.build.json", { stdio: "inherit" });
await build({ configFile: "web/vite.config.ts", logLevel: "warn" });
await build({
  configFile: false,
  logLevel: "warn",
  build: {
    outDir: "dist/library",
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: ["web/library/wall.ts", "web/library/title.ts"],
      output: { entryFileNames: "[name].js" },
    },
  },
});
