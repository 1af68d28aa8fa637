import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { file, filler, standard, tap, tzx } from "./make.ts";

test("the packed parser runs its README's example with only fflate beside it", () => {
  const folder = mkdtempSync(join(tmpdir(), "jszx-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const run = (command, ...args) => execFileSync(command, args, { cwd: folder, encoding: "utf8" });
  const installed = join(folder, "node_modules/jszx-tape-parser");
  mkdirSync(installed, { recursive: true });
  const packed = run("npm", "pack", "--silent", resolve("src/tape")).trim();
  run("tar", "-xzf", packed, "-C", installed, "--strip-components=1");
  symlinkSync(resolve("node_modules/fflate"), join(folder, "node_modules/fflate"));

  const blocks = file(3, "demo", filler(20), 30_000);
  writeFileSync(join(folder, "game.tzx"), tzx(...blocks.map((block) => standard(block))));
  writeFileSync(
    join(folder, "example.mjs"),
    /```js\n(.*?)```/s.exec(readFileSync(join(installed, "README.md"), "utf8"))[1],
  );
  expect(run(process.execPath, "example.mjs")).toBe("demo Code at 30000 20 good\n");
  expect(new Uint8Array(readFileSync(join(folder, "game.tap")))).toEqual(tap(...blocks));
  expect(existsSync(join(installed, "dist/index.d.ts"))).toBe(true);
});
