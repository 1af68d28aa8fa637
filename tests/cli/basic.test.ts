import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readTape } from "../../src/tape/index.ts";
import { storedLine } from "../basic/helpers.ts";
import { bytes, file, saved, tap, u16, u32 } from "../tape/make.ts";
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

const prints = (name, word) => file(0, name, Uint8Array.from(storedLine(10, bytes(0xf5, `"${word}"`))));

test("either of two programs of one name is listed, by its number", async () => {
  const path = scratch();
  writeFileSync(path("a.tap"), tap(...prints("same", "one"), ...file(3, "code", bytes(1)), ...prints("same", "two")));
  expect(await jszx("basic", "list", path("a.tap"))).toMatchObject({
    stdout: expect.stringContaining('"one"'),
    stderr: expect.stringMatching(/file 3: choose with --file/),
  });
  expect((await jszx("basic", "list", path("a.tap"), "--file", "3")).stdout).toContain('"two"');
  expect((await jszx("basic", "list", path("a.tap"), "--file", "2")).stderr).toContain("File 2 is CODE");
  expect(await jszx("basic", "list", path("a.tap"), "--file", "4")).toMatchObject({
    stderr: expect.stringContaining("it has 3"),
    status: 2,
  });
});

test("--all lists every program of tapes, ZIPs and folders, and goes on past what it cannot read", async () => {
  const path = scratch();
  mkdirSync(path("club"));
  writeFileSync(path("club/a.tap"), tap(...prints("same", "one"), ...prints("same", "two")));
  writeFileSync(path("club/b.tap"), "not a tape");
  writeFileSync(path("club/readme.txt"), "Hello");
  writeFileSync(
    path("c.zip"),
    zipSync({ "side a.tap": tap(...prints("c", "three")), "side b.tap": tap(...prints("d", "four")) }),
  );
  const { stdout, stderr, status } = await jszx(
    "basic",
    "list",
    "--all",
    path("club"),
    path("c.zip"),
    "-o",
    path("all.txt"),
  );
  expect([stdout, stderr, status]).toEqual(["", expect.stringMatching(/^.*b\.tap: This is not a tape.*\n$/), 1]);
  const text = readFileSync(path("all.txt"), "utf8");
  expect(text.match(/(?<=PRINT ")\w+/g)).toEqual(["one", "two", "three", "four"]);
  expect(text).toContain(`# ${path("club/a.tap")}, file 2\n`);
  expect((await jszx("basic", "list", "--all", path("club"), "-o", path("club/a.tap"))).status).toBe(2);
});

test.each([
  ["with no header on a tape", (program) => tap(saved(0xff, program))],
  ["as bare bytes", (program) => program],
  [
    "under a +3DOS header",
    (program) =>
      bytes(
        bytes("PLUS3DOS\x1a", 1, 0, u32(0), 0, u16(program.length), u16(10), u16(program.length)),
        new Uint8Array(106),
        program,
      ),
  ],
])("tokenised BASIC %s is listed", async (_, wrap) => {
  const path = scratch();
  writeFileSync(path("a.bas"), wrap(Uint8Array.from(storedLine(10, bytes(0xf5, '"HELLO OK"')))));
  expect(await jszx("basic", "list", path("a.bas"))).toMatchObject({
    stdout: expect.stringContaining('  10 PRINT "HELLO OK"\n'),
    status: 0,
  });
});
