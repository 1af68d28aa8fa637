import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";

const GUIDE = readFileSync("docs/testing-z80.md", "utf8");
const blocks = (language) =>
  [...GUIDE.matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((each) => each[1] === language).map((each) => each[2]);

/** A project that has the packed package, its dependencies and Vitest, and nothing else. */
function install(path) {
  // Packing a copy with no scripts keeps npm from building again under the other tests.
  for (const folder of ["dist", "docs"]) cpSync(folder, path(`source/${folder}`), { recursive: true });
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

it.skipIf(lacks("pasmo"))(
  "the guide's example works as it is written, with the packed package",
  { timeout: 180_000 },
  () => {
    expect(existsSync("dist/index.js"), "Build first.").toBe(true);
    const path = scratch();
    install(path);
    writeFileSync(path("project/multiply.asm"), blocks("asm")[0]);
    writeFileSync(path("project/multiply.test.js"), blocks("js")[0]);
    const env = { PATH: process.env.PATH, HOME: process.env.HOME, NO_COLOR: "1", npm_config_yes: "false" };
    const [, check, vitest] = blocks("sh").map((line) =>
      execSync(line, { cwd: path("project"), env, encoding: "utf8" }),
    );
    expect(check).toContain("multiply ($8000) took 329 T-states");
    expect(vitest).toMatch(/Tests +3 passed \(3\)/);
    const [, profile, coverage] = blocks("");
    expect(readFileSync(path("project/square.profile"), "utf8")).toContain(profile);
    expect(readFileSync(path("project/square.coverage"), "utf8")).toContain(coverage);
  },
);
