/** Builds dist/: the library with its types, the command line, the page, and the scripts of a library's site. */
import { execSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { build } from "vite";
import { builtCores } from "./build-cores.ts";

/** Each bundle is made on its own, so that the command line loads few files: it even holds its libraries. */
async function bundle(input: Record<string, string>, chunks: string, noExternal?: true): Promise<void> {
  await build({
    configFile: false,
    logLevel: "warn",
    plugins: [builtCores()],
    ssr: { noExternal },
    build: {
      license: noExternal && { fileName: "cli-licenses.md" },
      ssr: true,
      target: "node20",
      emptyOutDir: false,
      rolldownOptions: {
        input,
        // The library exports functions that decode text at once, so there the decoder cannot be loaded later.
        checks: { ineffectiveDynamicImport: Boolean(noExternal) },
        output: { entryFileNames: "[name].js", chunkFileNames: `${chunks}-[name]-[hash].js` },
      },
    },
  });
}

rmSync("dist", { recursive: true, force: true });
await bundle({ index: "src/index.ts" }, "lib/part");
await bundle(
  {
    cli: "src/cli/main.ts",
    "check-worker": "src/cli/tape/check-worker.ts",
    "library-worker": "src/cli/library/library-worker.ts",
  },
  "cli",
  true,
);
chmodSync("dist/cli.js", 0o755);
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
