import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";
import { install } from "../packed.ts";

const GUIDE = readFileSync("docs/testing-z80.md", "utf8");
const blocks = (language) =>
  [...GUIDE.matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((each) => each[1] === language).map((each) => each[2]);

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
