import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { loadRoms } from "../../src/basic-rom/index.ts";
import { lacksShared, shared } from "../needs.ts";
import { jszx, scratch } from "./jszx.ts";

const LIST_TAPE = "tapes/list-3.5.tap";
const SCREENS = "games/screens";
const HANGMAN = ["--load", "HANGMAN", "--wait=-----"];

describe.skipIf(lacksShared(SCREENS))("Hangman gives the reference screen", () => {
  const games = {
    start: "",
    "two-right": "pe",
    "repeat-is-a-miss": "pp",
    win: "aple",
    stop: "aplex",
    lose: "bcdfghijkmn",
  };
  it.each([
    ...Object.entries(games).map(([name, keys]) => [name, keys, "tap", "instant"]),
    ["win", "aple", "tzx", "real"],
    ["lose", games.lose, "tzx", "instant"],
    ["stop", "aplex", "tap", "real"],
  ])("%s, after %j, from %s at %s speed", async (name, keys, format, speed) => {
    const out = scratch()("out.scr");
    const steps = [...HANGMAN, "--type", keys, "--frames", "200"];
    const { status } = await jszx("run", `tapes/list-3.5.${format}`, "--load-speed", speed, ...steps, "--scr", out);
    expect(status).toBe(0);
    expect(readFileSync(out).equals(readFileSync(shared(`${SCREENS}/${name}.scr`)))).toBe(true);
  });
});

it("keys that are given while Hangman is still loading wait for it, and a winning P does not also play again", async () => {
  const { stdout } = await jszx(
    "run",
    LIST_TAPE,
    "--load",
    "HANGMAN",
    "--load-speed=real",
    "--type",
    "alep",
    "--frames",
    "100",
  );
  expect(stdout).toContain("SUCCESS");
});

it.each([
  ["48", "instant"],
  ["ts2068", "real"],
])("one --type answers HANGDATA's INPUTs and the %s's SAVE prompt, at %s speed", async (machine, speed) => {
  const out = scratch()("animals.tap");
  const { status } = await jszx(
    ...["run", LIST_TAPE, "--machine", machine, "--load-speed", speed, "--load", "HANGDATA", "--no-translate"],
    ...["--type", "animals\ncat\nllama\n\n ", "--wait", "0 OK", "--save-tape", out],
  );
  expect(status).toBe(0);
  expect(readFileSync(out, "latin1")).toMatch(/animals .*CAT.*LLAMA/s);
});

it("prints 24 lines, and then the variables", async () => {
  const { stdout, stderr, status } = await jszx("run", "--type", 'let n=6*7: let a$="\\\\n": print n\\n', "--vars");
  const lines = stdout.trimEnd().split("\n");
  expect([lines[0].trim(), lines[23].trim(), lines[24], status, stderr]).toEqual(["42", "0 OK, 0:3", "n = 42", 0, ""]);
  expect(lines[25]).toMatch(/^a\$ = "\\+n"$/);
});

it("runs steps in the order given", async () => {
  const { stdout } = await jszx(
    "run",
    "--press",
    "p",
    "--type",
    "1",
    "--press",
    "SYMBOL+k",
    "--type",
    "2\n",
    "--wait",
    "OK",
  );
  expect(stdout.split("\n")[0].trim()).toBe("3");
});

it("writes every output, and a snapshot goes on from where it was taken", async () => {
  const path = scratch();
  const outputs = ["scr", "png", "dump", "wav"].flatMap((kind) => [`--${kind}`, path(kind)]);
  const first = await jszx(
    ...["run", "--type", 'border 2: poke 40000,77: save "x" code 40000,1\n', "--press", "ENTER", "--wait", "0 OK"],
    ...[...outputs, "--snapshot", path("a.SZX"), "--save-tape", path("a.tap"), "--json"],
  );
  expect(first.status).toBe(0);
  const dump = readFileSync(path("dump"));
  expect([dump.length, dump[0], dump[40000]]).toEqual([65_536, 0xf3, 77]);
  expect(readFileSync(path("scr")).equals(dump.subarray(16_384, 23_296))).toBe(true);
  const { width, height, data } = decode(readFileSync(path("png")));
  expect([width, height, data[0] > 150, data[1], data[2]]).toEqual([320, 240, true, 0, 0]);
  expect([...readFileSync(path("a.tap")).subarray(21)]).toEqual([3, 0, 0xff, 77, 0xff ^ 77]);
  const before = JSON.parse(first.stdout);
  expect((readFileSync(path("wav")).length - 44) / 2 / 44_100).toBeCloseTo(before.frames / 50.08, 1);

  const after = JSON.parse((await jszx("run", path("a.SZX"), "--frames", "0", "--json")).stdout);
  expect(before).toMatchObject({ machine: "48", notes: [], registers: { iy: 0x5c3a, im: 1 } });
  expect([after.registers, after.tstate, after.screen]).toEqual([before.registers, before.tstate, before.screen]);
});

it("a wait that never comes true prints the screen, writes the outputs and exits 1", async () => {
  const out = scratch()("out.scr");
  const { stdout, stderr, status } = await jszx("run", "--wait", "never", "--timeout", "2", "--scr", out);
  expect([status, existsSync(out)]).toEqual([1, true]);
  expect(stdout).toContain("1982 Sinclair");
  expect(stderr).toMatch(/^jszx: .*never.*\n$/);
});

it("--issue 2 echoes MIC in the idle EAR bit", async () => {
  const read = async (...args) =>
    (await jszx("run", ...args, "--type", "out 254,8: print in 254\n")).stdout.slice(0, 3);
  expect([await read(), await read("--issue", "2")]).toEqual(["191", "255"]);
});

it("--rom runs the user's ROM", async () => {
  const path = scratch()("own.rom");
  const rom = Buffer.from((await loadRoms("48"))[0]);
  rom.write("2082", rom.indexOf("1982"));
  writeFileSync(path, rom);
  expect((await jszx("run", "--rom", path, "--no-translate", "--late-timing", "--frames", "5")).stdout).toContain(
    "2082 Sinclair",
  );
});

describe("bad input gets one line and status 2", () => {
  it.each([
    [["run", "missing.tap"], /missing\.tap: no such file/],
    [["run", "src"], /src: that is a folder/],
    [["run", "/dev/null"], /is empty/],
    [["run", "/dev/zero"], /limit of 64 MB/],
    [["run", "evil\x1b[2J\n.tap"], /evil\\x1b\[2J\\x0a\.tap/],
    [["run", LIST_TAPE, "--load", "NOPE"], /NOPE.*HANGMAN/],
    [["run", "--tpye", "a"], /--tpye.*--type.*jszx run --help/],
    [["run", "--frames", "1.5"], /--frames.*whole number/],
    [["run", "--timeout", "0"], /--timeout.*seconds/],
    [["run", "--machine", "scorpion"], /scorpion.*ts2068/],
    [["run", "--press", "F1"], /no key named "F1"/],
    [["run", "--type", "€"], /no character "€"/],
    [["run", "--rom", "biome.json"], /ROM/],
    [["run", "--snapshot", "a.bin"], /\.sna, \.z80 or \.szx/],
    [["run", "--scr", "no/such/a.scr"], /no folder no\/such/],
    [["run", "--scr", "a.out", "--png", "./a.out"], /two outputs/],
    [["rnu"], /rnu.*run/],
    [["serve", "--port", "70000"], /0 to 65535/],
  ])("%j", async (args, message) => {
    const { stdout, stderr, status } = await jszx(...args);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/^jszx: .*\n$/);
    expect(stderr).toMatch(message);
  });

  it("an output that is the input, even through a link", async () => {
    const path = scratch();
    copyFileSync(LIST_TAPE, path("in.tap"));
    symlinkSync(path("in.tap"), path("link.tap"));
    const { stderr, status } = await jszx("run", path("in.tap"), "--save-tape", path("link.tap"));
    expect([status, readdirSync(path()).sort()]).toEqual([2, ["in.tap", "link.tap"]]);
    expect(stderr).toContain("is the input");
  });
});

it("every command's help has an example", async () => {
  const commandsIn = (help) =>
    [...help.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).filter((name) => !/help|jszx/.test(name));
  const check = async (...path) => {
    const { stdout, status } = await jszx(...path, "--help");
    expect([status, /^Examples?:\n {2}\S/m.test(stdout)], path.join(" ")).toEqual([0, true]);
    for (const name of commandsIn(stdout.split("Commands:")[1] ?? "")) await check(...path, name);
  };
  await check();
  expect((await jszx("--version")).stdout).toBe(`${manifest.version}\n`);
});

it("as a process, it reads a listing from a pipe and exits by itself", () => {
  const args = ["--import", "tsx", "src/cli/main.ts", "run", "-"];
  const { stdout, status } = spawnSync(process.execPath, args, { input: "10 PRINT 6*7\n", encoding: "utf8" });
  expect([status, stdout.slice(0, 2)]).toEqual([0, "42"]);
});
