import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { buildListing } from "../../src/basic/index.ts";
import { jszx, scratch } from "../cli/jszx.ts";

/** The first two of Fuse's cases, NOP and LD BC,nn, in a folder. */
function fuseFolder(spoil = (text) => text) {
  const path = scratch();
  const cases = (name) => readFileSync(`node_modules/z80-test/z80-tests/${name}`, "utf8").split("\n\n", 2).join("\n\n");
  writeFileSync(path("tests.in"), cases("tests.in"));
  writeFileSync(path("tests.expected"), spoil(cases("tests.expected")));
  return path;
}

describe("jszx conformance", () => {
  it("runs the Fuse cases of z80-test when it is given nothing", async () => {
    const { status, stdout } = await jszx("conformance", "--json");
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { passed: 1349, failed: 0, excepted: 7 }]);
  });

  it("runs a pair of Fuse files once, and says what else in the folder it skipped", async () => {
    const path = fuseFolder();
    writeFileSync(path("README"), "Some tests.");
    const { status, stdout, stderr } = await jszx("conformance", path(), path("tests.expected"));
    expect([status, stdout.trim().split("\n").at(-1)]).toEqual([0, "2 passed, 0 failed"]);
    expect(stderr).toContain("README");
  });

  it("ends with status 1 on a wrong expectation, and shows the case, the instruction and both values", async () => {
    const path = fuseFolder((text) => text.replace("0000 3412", "0000 3413"));
    const { status, stdout } = await jszx("conformance", path("tests.in"));
    expect(status).toBe(1);
    expect(stdout).toContain("FAIL 01 (Fuse): 01 12 34  ld bc,$3412\n  bc: expected 3413, actual 3412");
  });

  it.each([
    ["a missing file", "no such file", () => {}],
    ["an empty file", "is empty", (path) => writeFileSync(path, "")],
    ["other JSON", "no test suite", (path) => writeFileSync(path, '{ "name": "jszx" }')],
    ["an empty folder", "no test suite", (path) => mkdirSync(path)],
    ["a cut-off gzip", "cut off", (path) => writeFileSync(path, Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 9))],
    ["a lone tests.in", "tests.expected", (path) => writeFileSync(path, readFileSync(fuseFolder()("tests.in")))],
  ])("gives one line and status 2 for %s", async (_, cause, make) => {
    const path = scratch()("suite");
    make(path);
    const { status, stdout, stderr } = await jszx("conformance", path);
    expect([status, stdout, stderr.trim().split("\n")]).toEqual([2, "", [expect.stringContaining(cause)]]);
  });
});

describe("a test tape", () => {
  /** A BASIC program that reports as z80test does, with enough cases to scroll the screen twice over. */
  async function judge(ending, wrap = (tape) => tape) {
    const text = `#autostart 10\n10 REM all tests passed.\n20 FOR n=1 TO 50: PRINT n;" NOP","OK": NEXT n\n30 ${ending}\n`;
    const path = scratch()("test");
    writeFileSync(path, wrap((await buildListing(text)).tape));
    return JSON.parse((await jszx("conformance", "--json", path)).stdout);
  }
  const PASSING = 'PRINT "Result: all tests passed."';

  it("has its verdicts read from the screen, those that scroll away too", async () => {
    expect(await judge(PASSING)).toMatchObject({ passed: 50, failed: 0 });
  });

  it("is found inside a ZIP", async () => {
    expect(await judge(PASSING, (tape) => zipSync({ "a.tap": tape }))).toMatchObject({ passed: 50, failed: 0 });
  });

  it("fails for each case that it says has failed", async () => {
    const result = await judge(`PRINT "51 DAA","FAILED"'"CRC:1 Expected:2"'"Result: 1 of 51 tests failed."`);
    expect(result).toMatchObject({ passed: 50, failed: 1 });
    expect(result.suites[0].failures).toMatchObject([
      { case: "51 DAA", differences: [{ actual: "FAILED CRC:1 Expected:2" }] },
    ]);
  });

  it("fails if it stops before its last verdict", async () => {
    expect((await judge("STOP")).suites[0].failures.at(-1).case).toBe("the whole program");
  });
});
