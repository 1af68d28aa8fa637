import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTape } from "../../src/tape/index.ts";
import { jszx, scratch } from "./jszx.ts";

const TAPE = "tapes/list-3.5.tap";
const filesOf = (path: string) => readTape(new Uint8Array(readFileSync(path))).files;

test.each(filesOf(TAPE))("$name lists, and builds again to the same file", async ({ name, header, data }) => {
  const path = scratch();
  writeFileSync(path("a.bas"), (await jszx("basic", "list", TAPE, "--name", name.toLowerCase())).stdout);
  expect(await jszx("basic", "build", path("a.bas"), "-o", path("a.tzx"))).toEqual({
    stdout: "",
    stderr: "",
    status: 0,
  });
  expect(filesOf(path("a.tzx"))).toMatchObject([{ header, data }]);
});

test("a program is named after its source unless the flags say otherwise", async () => {
  const path = scratch();
  writeFileSync(path("a long file name.bas"), "#autostart 5\n10 CLS");
  await jszx("basic", "build", path("a long file name.bas"), "-o", path("a.tap"));
  await jszx("basic", "build", path("a long file name.bas"), "-o", path("b.tap"), "--name", "B", "--autostart", "10");
  expect([...filesOf(path("a.tap")), ...filesOf(path("b.tap"))]).toMatchObject([
    { name: "a long fil", autostart: 5 },
    { name: "B", autostart: 10 },
  ]);
});

test("every error is given with its place, and nothing is written", async () => {
  const path = scratch();
  writeFileSync(path("a.bas"), "10 PRINT (\n20 CLS\n30 x=1\n");
  const { stderr, status } = await jszx("basic", "build", path("a.bas"), "-o", path("a.tap"));
  expect(stderr.match(/a\.bas:\d+:\d+: error/g)).toEqual(["a.bas:1:10: error", "a.bas:3:4: error"]);
  expect([status, existsSync(path("a.tap"))]).toEqual([1, false]);
});

test("a listing just runs, and a snapshot of it lists with its variables", async () => {
  const path = scratch();
  writeFileSync(path("a.bas"), "10 let a=6*7: print a\n");
  expect((await jszx("run", path("a.bas"), "--snapshot", path("a.z80"))).stdout).toMatch(/^42\s+0 OK, 10:2/);
  expect((await jszx("basic", "list", path("a.z80"))).stdout).toContain("  10 LET a=6*7: PRINT a\n#var a=42\n");
});

test("a tape that is cut off lists as far as it goes, and says where it stops", async () => {
  const path = scratch();
  writeFileSync(path("cut.tap"), readFileSync(TAPE).subarray(0, 200));
  const { stdout, stderr, status } = await jszx("basic", "list", path("cut.tap"));
  expect(stdout).toContain("  20 BORDER 4");
  const last = stdout
    .match(/^ *\d+/gm)!
    .at(-1)!
    .trim();
  expect([stderr, status]).toEqual([expect.stringMatching(`cut off .* line ${last}\\.`), 1]);
});

test("an unknown name gets one line that gives the names there are", async () => {
  const { stderr, status } = await jszx("basic", "list", TAPE, "--name", "PACMAN");
  expect([stderr, status]).toEqual([expect.stringMatching(/^.*"PACMAN".*"HANGMAN", "fruit"\.\n$/), 2]);
});
