import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, writeFileSync } from "node:fs";
import { build, type Rolldown } from "vite";
import { builtCores } from "./build-cores.ts";

/** It loads a tape, types, and runs long enough to translate, so that most of what any run needs gets compiled. */
const WARM_UP = ["run", "tapes/list-3.5.tap", "--load", "HANGMAN", "--wait=-----", "--type", "a", "--frames", "12000"];

async function bundle(input: Record<string, string>, output: Rolldown.OutputOptions, licenses?: string): Promise<void> {
  await build({
    configFile: false,
    logLevel: "warn",
    plugins: [builtCores()],
    ssr: { noExternal: true },
    // Its Node edition loads worker threads for the asynchronous functions, which we do not use.
    resolve: { alias: { fflate: "fflate/browser" } },
    build: {
      license: licenses ? { fileName: licenses } : false,
      ssr: true,
      target: "node20",
      emptyOutDir: false,
      // Only code that runs from source uses more of `import.meta` than its URL.
      rolldownOptions: { input, output, checks: { emptyImportMeta: false } },
    },
  });
}

/** For scripts that name the command's file, which was this one in the first release. */
const FIRST_NAME = `#!/usr/bin/env node
import { createRequire } from "node:module";
createRequire(import.meta.url)("./jszx.cjs");
`;

/** Makes dist/NAME.cjs for each entry: a copy of src/cli/launch.ts, which runs cli-NAME.cjs. They hold their libraries. */
export async function buildCli(entries: Record<string, string>): Promise<void> {
  const names = { entryFileNames: "cli-[name].cjs", chunkFileNames: "cli-[name]-[hash].cjs" };
  await bundle(entries, { ...names, format: "cjs", strict: true, dynamicImportInCjs: false }, "cli-licenses.md");
  await bundle({ jszx: "src/cli/launch.ts" }, { entryFileNames: "[name].cjs", format: "cjs", strict: true });
  for (const name of Object.keys(entries)) if (name !== "jszx") copyFileSync("dist/jszx.cjs", `dist/${name}.cjs`);
  chmodSync("dist/jszx.cjs", 0o755);
  writeFileSync("dist/cli.js", FIRST_NAME, { mode: 0o755 });
  execFileSync(process.execPath, ["dist/jszx.cjs", ...WARM_UP], {
    env: { JSZX_WRITE_CODE_CACHE: "1" },
    stdio: "pipe",
    encoding: "utf8",
  });
}
