import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { jszx } from "./jszx.ts";

// These need the build, which `npm test` makes first.
const built = (args, folder = "dist") =>
  spawnSync(process.execPath, [join(folder, "jszx.cjs"), ...args], { encoding: "utf8" });

describe("the built command line", () => {
  test.each([
    "run tapes/list-3.5.tap --load HANGMAN --wait=----- --type aple",
    "run bench/workloads/strings.bas --frames 100 --machine 128",
    "tape list tapes/list-3.5.t?p",
    "tape check tapes/list-3.5.tap tapes/list-3.5.tzx --jobs 2",
    "run no-such-file.tap",
  ])("does as the source does for %s", async (line) => {
    const { status, stdout } = await jszx(...line.split(" "));
    expect(built(line.split(" "))).toMatchObject({ status, stdout });
  });

  test("still starts from the file that the first release had", () => {
    const { stdout } = spawnSync(process.execPath, ["dist/cli.js", "--version"], { encoding: "utf8" });
    expect(stdout).toBe(`${manifest.version}\n`);
  });

  test("has bytecode that V8 accepts for every part of a run", () => {
    const args = ["dist/jszx.cjs", "run", "tapes/list-3.5.tap", "--load", "HANGMAN", "--wait=-----"];
    const run = (...flags) =>
      spawnSync(process.execPath, [...flags, ...args], { encoding: "utf8", env: { JSZX_DEBUG: "1" } }).stderr;
    expect(run()).not.toContain("Bytecode refused");
    expect(run("--no-opt")).toContain("Bytecode refused");
  });

  test("starts from the bytecode that the build made, and from its source without that", () => {
    const folder = mkdtempSync(join(tmpdir(), "jszx-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const name of readdirSync("dist"))
      if (/^(cli|jszx)/.test(name)) copyFileSync(join("dist", name), join(folder, name));
    // V8 compares only the length of the source.
    const changed = "x".repeat(manifest.version.length);
    const source = readFileSync("dist/cli-jszx.cjs", "utf8").replace(`"${manifest.version}"`, `"${changed}"`);
    writeFileSync(join(folder, "cli-jszx.cjs"), source);
    expect(built(["--version"], folder).stdout).toBe(`${manifest.version}\n`);
    writeFileSync(join(folder, "cli-jszx.cjs.cache"), "not bytecode");
    expect(built(["--version"], folder).stdout).toBe(`${changed}\n`);
  });
});
