import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };

/** A project that has the packed package, its dependencies and Vitest, and nothing else. */
export function install(path) {
  // Packing a copy with no scripts keeps npm from building again under the other tests.
  for (const folder of new Set(manifest.files.map((pattern) => pattern.split("/")[0])))
    cpSync(folder, path(`source/${folder}`), { recursive: true });
  writeFileSync(path("source/package.json"), JSON.stringify({ ...manifest, scripts: {}, workspaces: undefined }));
  const packed = execFileSync("npm", ["pack", "--silent"], { cwd: path("source"), encoding: "utf8" }).trim();
  for (const folder of ["jszx", ".bin"]) mkdirSync(path(`project/node_modules/${folder}`), { recursive: true });
  execFileSync("tar", [
    "-xzf",
    path(`source/${packed}`),
    "-C",
    path("project/node_modules/jszx"),
    "--strip-components=1",
  ]);
  for (const name of [...Object.keys(manifest.dependencies), "vitest"]) {
    mkdirSync(dirname(path(`project/node_modules/${name}`)), { recursive: true });
    symlinkSync(resolve("node_modules", name), path(`project/node_modules/${name}`));
  }
  symlinkSync(`../jszx/${manifest.bin.jszx}`, path("project/node_modules/.bin/jszx"));
  symlinkSync("../vitest/vitest.mjs", path("project/node_modules/.bin/vitest"));
  writeFileSync(path("project/package.json"), '{ "type": "module" }');
}
