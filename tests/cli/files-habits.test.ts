import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { expandPaths, listFolder, osPath } from "../../src/cli/paths.ts";
import { createTape, fileBlocks, readTape, writeTape } from "../../src/tape/index.ts";
import { jszx, scratch } from "./jszx.ts";

const LIST_TAPE = "tapes/list-3.5.tap";
const isLinux = process.platform === "linux";

/** Runs a line of the shell, in which $JSZX is the command. */
function shell(line) {
  const env = { ...process.env, JSZX: `${process.execPath} --import tsx src/cli/main.ts` };
  return spawnSync("bash", ["-o", "pipefail", "-c", line], { env, maxBuffer: 2 ** 26 });
}

describe.runIf(isLinux)("in a pipeline", () => {
  it("a reader that leaves early ends the trace, and the run still writes its outputs", () => {
    const path = scratch();
    const { status, stdout } = shell(
      `$JSZX run --trace - --wait never --timeout 100 --scr ${path("a.scr")} 2>&1 | head -2`,
    );
    expect([status, stdout.toString().split("\n").length]).toEqual([1, 3]);
    expect(readFileSync(path("a.scr")).length).toBe(6912);
  });

  it('"-" is standard output, and holds that output alone', () => {
    const { status, stdout } = shell("$JSZX run --frames 1 --png - | cat");
    expect([status, decode(stdout).width, stdout.subarray(-8, -4).toString(), existsSync("-")]).toEqual([
      0,
      320,
      "IEND",
      false,
    ]);
  });

  it("an output that fails does not drop the others", async () => {
    const path = scratch();
    const { status, stdout, stderr } = await jszx(
      ...["run", "--frames", "2", "--trace", "/dev/full", "--scr", "/dev/full", "--dump", path("ram")],
    );
    expect([status, stderr.match(/disk is full/g).length, readdirSync(path())]).toEqual([2, 2, ["ram"]]);
    expect(stdout).toContain("Sinclair");
  });
});

describe("is refused before the run, and nothing is written", () => {
  it.each([
    [["--press", "F1"], /no key named "F1"/],
    [["--type", "€"], /no character "€"/],
    [["--machine", "ts2068", "--snapshot", "a.sna"], /SNA format cannot hold/],
    [["--until-pc", "nowhere"], /not an address/],
    [["--insert", "missing.tap"], /no such file/],
    [["--png", "-", "--dump", "-"], /two outputs/],
    [["--png", "-", "--json"], /both need standard output/],
  ])("%j", async (args, message) => {
    const path = scratch();
    const first = ["--wait", "never", "--timeout", "0.1", "--scr", path("a.scr")];
    const { status, stdout, stderr } = await jszx("run", ...first, ...args);
    expect([status, stdout, readdirSync(path())]).toEqual([2, "", []]);
    expect(stderr).toMatch(message);
  });

  it.each(["--pok", "--rom", "--insert"])("an output that is the file of %s", async (flag) => {
    const path = scratch()("input");
    writeFileSync(path, "NOne\nZ 8 40001 6 0\nY\n");
    const { status, stderr } = await jszx("run", "--dump", path, flag, path);
    expect([status, readFileSync(path, "utf8")[0]]).toEqual([2, "N"]);
    expect(stderr).toContain("is the input");
  });
});

it.each(["16", "48", "128", "plus2a", "tc2048"])("SNA is not refused for the %s", async (machine) => {
  const path = scratch()("a.sna");
  const { stderr } = await jszx("run", LIST_TAPE, "--machine", machine, "--frames", "50", "--snapshot", path);
  expect([stderr.includes("SNA"), existsSync(path)]).toEqual([false, true]);
});

describe("file names", () => {
  it("wildcards are expanded, and brackets are not wildcards", async () => {
    const path = scratch();
    mkdirSync(path("sub"));
    for (const name of ["Game (1984)[a].tap", "b.tap", "c.txt", "sub/d.tap"]) copyFileSync(LIST_TAPE, path(name));
    expect(await expandPaths([path("*.tap"), path("none*")])).toEqual(
      ["Game (1984)[a].tap", "b.tap", "none*"].map(path),
    );
    expect(await expandPaths([path("**/?.tap")])).toEqual(["b.tap", "sub/d.tap"].map(path));
    expect((await jszx("tape", "list", path("Game (198?)[a].*"))).stdout).toContain("HANGMAN");
    expect((await jszx("run", path("*.tap"))).stderr).toMatch(/matches 2 files/);
  });

  it.runIf(isLinux)("that are not UTF-8 are found, told apart and protected", async () => {
    const path = scratch();
    const latin1 = (name) => Buffer.from(path(name), "latin1");
    mkdirSync(latin1("año"));
    for (const name of ["año/España.tap", "café.tap", "cafè.tap"]) copyFileSync(LIST_TAPE, latin1(name));
    // This is how Node hands such an argument over.
    const argument = (name) => latin1(name).toString();
    const tape = argument("año/España.tap");
    expect((await jszx("run", tape, "--frames", "1", "--scr", argument("año/a.scr"))).status).toBe(0);
    expect(existsSync(latin1("año/a.scr"))).toBe(true);
    expect((await jszx("run", tape, "--scr", tape)).stderr).toContain("is the input");
    expect((await jszx("run", argument("café.tap"))).stderr).toMatch(
      /matches 2 files .*caf\\xe8\.tap, .*caf\\xe9\.tap/,
    );
    expect((await expandPaths([argument("café.tap"), argument("cafè.tap")])).map(osPath)).toEqual(
      ["cafè.tap", "café.tap"].map(latin1),
    );
    expect(listFolder(path())).toHaveLength(3);
  });
});

describe("tapes", () => {
  async function tapeOf(path, ...listings) {
    const tapes = [];
    for (const listing of listings) {
      writeFileSync(`${path}.bas`, listing);
      await jszx("basic", "build", `${path}.bas`, "-o", path, "--name", "same", "--autostart", "10");
      tapes.push(readFileSync(path));
    }
    writeFileSync(path, Buffer.concat(tapes));
    return path;
  }

  it("--file reaches the second of two programs with one name", async () => {
    const tape = await tapeOf(scratch()("same.tap"), '10 PRINT "first"', '10 PRINT "second"');
    expect((await jszx("run", tape, "--file", "2")).stdout).toMatch(/^second/m);
    expect(await jszx("run", tape, "--file", "3")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/no file 3/),
    });
  });

  it("--file chooses the block to disassemble", async () => {
    const path = scratch()("code.tap");
    const code = (byte) =>
      fileBlocks({ type: "code", name: "c", parameter1: 40_000, parameter2: 0 }, Uint8Array.of(byte));
    writeFileSync(path, writeTape(createTape([...code(0), ...code(0xc9)]), "tap").bytes);
    expect((await jszx("disasm", path, "--file", "2")).stdout).toMatch(/ret +; 9C40/);
    expect((await jszx("disasm", path, "--file", "3")).stderr).toMatch(/no file 3: it has 2/);
  });

  it("--insert gives a waiting loader its next tape, and restarts nothing", async () => {
    const path = scratch();
    const first = await tapeOf(path("a.tap"), '10 POKE 40000,7: PRINT "side 2": PAUSE 0: LOAD ""');
    const second = await tapeOf(path("b.tap"), '10 PRINT "got ";PEEK 40000');
    const steps = ["--wait", "side 2", "--insert", second, "--press", "ENTER", "--wait", "0 OK"];
    expect((await jszx("run", first, ...steps)).stdout).toContain("got 7");
  });

  it.each([
    ["has no header", (blocks) => blocks.slice(1, 2)],
    ["ends after a header", (blocks) => blocks.slice(0, 1)],
    ["fails its checksum", ([header, body]) => [header, { ...body, data: body.data.with(9, body.data[9] ^ 1) }]],
  ])("a run of a tape that %s falls short", async (_, damage) => {
    const path = scratch()("bad.tap");
    writeFileSync(path, writeTape(createTape(damage(readTape(readFileSync(LIST_TAPE)).blocks)), "tap").bytes);
    const { status, stderr } = await jszx("run", path, "--machine", "48");
    expect([status, stderr]).toEqual([1, expect.stringContaining("Nothing was loaded")]);
  });
});
