import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { jszx, scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";
import { fixturePath, multiplyTStates } from "./helpers.ts";

const ROUTINES = ["run", "--bin", fixturePath("pasmo.hex"), "--symbols", fixturePath("z88dk.map")];

it("loads, sets, calls and expects, and gives each call in the JSON", async () => {
  const path = scratch()("a@b.bin");
  writeFileSync(path, Uint8Array.of(0x23, 0xc9));
  const { status, stdout, stderr } = await jszx(
    ...[...ROUTINES, "--bin", `${path}@0x9000`, "--set", "H=13,e=0x0b", "--call", "multiply", "--call", "36864"],
    ...["--expect", "hl=144,l=%10010000,tstates=16,result=MINUS", "--set", "h=12", "--call", "square"],
    ...["--poke", "result+1=1", "--expect", "result=144,(32789)=-112,word:result=400,carry=false", "--json"],
  );
  expect([status, stderr]).toEqual([0, ""]);
  expect(JSON.parse(stdout).calls).toEqual([
    { address: 0x8000, tstates: multiplyTStates(13) },
    { address: 0x9000, tstates: 16 },
    { address: 0x800c, tstates: multiplyTStates(12) + 48 },
  ]);
});

it("calls a routine on an assembler's tape once its loader has brought it in", async () => {
  const path = scratch();
  writeFileSync(path("loader.bas"), '#autostart 10\n10 CLEAR 32767: PAUSE 100: LOAD ""CODE\n');
  writeFileSync(path("inc.bin"), Uint8Array.of(0x34, 0xc9));
  await jszx("tape", "join", path("loader.bas"), `${path("inc.bin")}@32768`, "-o", path("inc.tap"));
  const steps = ["--set", "hl=40000,(hl)=7", "--call", "32768", "--expect", "(hl)=8,40000=8,tstates=21"];
  expect(await jszx("run", path("inc.tap"), ...steps)).toMatchObject({ status: 0, stderr: "" });
  const early = await jszx("run", path("inc.tap"), "--frames", "1", ...steps);
  expect([early.status, early.stderr]).toEqual([1, expect.stringContaining("has not been loaded yet")]);
  expect((await jszx("disasm", `${path("inc.bin")}@32768`)).stdout).toMatch(/org \$8000\s+inc \(hl\)/);
});

it("shows each difference, with status 1", async () => {
  const { status, stderr } = await jszx(
    ...ROUTINES,
    "--set",
    "h=2,e=3",
    "--call",
    "multiply",
    "--expect",
    "hl=7,e=3,result=0",
  );
  expect([status, stderr]).toEqual([
    1,
    "jszx: Expected hl to be 7 ($0007), and it is 6 ($0006).\njszx: Expected result to be 0 ($00), and it is 254 ($FE).\n",
  ]);
});

it("a routine that never returns gives status 1, its last instructions and the outputs", async () => {
  const path = scratch()("profile.json");
  const { status, stderr } = await jszx(
    ...ROUTINES,
    "--poke",
    "no_carry=0x18",
    "--call",
    "multiply",
    "--timeout",
    "0.1",
    "--profile",
    path,
  );
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/did not return.*\njszx: {3}8009 {2}jr next_bit +no_carry\n/s),
  ]);
  expect(JSON.parse(readFileSync(path, "utf8")).routines).toMatchObject([{ name: "multiply", calls: 1 }]);
});

it("--set pc runs on from there, and --until-pc takes a symbol", async () => {
  const { stdout } = await jszx(...ROUTINES, "--set", "pc=square,h=5", "--until-pc", "square+4", "--json");
  expect(JSON.parse(stdout).registers).toMatchObject({ pc: 0x8010, hl: 25 });
});

it("writes a profile and coverage as text", async () => {
  const path = scratch();
  await jszx(...ROUTINES, "--set", "h=0", "--call", "multiply", "--profile", path("p"), "--coverage", path("c"));
  expect(readFileSync(path("p"), "utf8")).toMatch(/311 +100\.0% +311 +1 +0 {2}multiply \(\$8000\)/);
  expect(readFileSync(path("c"), "utf8")).toMatch(/never {2}8008 {2}add hl,de\n.*7 of 8 reachable instructions ran/s);
});

it.each([
  [["--set", "hx=256"], /value of hx must be a whole number from -128 to 255, not 256/],
  [["--set", "hk=1"], /no register of that name, and "hk" is not an address or a symbol/],
  [["--expect", "hl"], /not a name and a value/],
  [["--expect", "result=300"], /word:result is two/],
  [["--call", "multiple"], /there is multiply/],
  [["--bin", "biome.json"], /needs an address.*biome\.json@32768/],
  [["--bin", "biome.json@0"], /does not fit/],
  [["--symbols", "biome.json"], /biome\.json: Line 1/],
])("%j is refused with status 2", async (args, message) => {
  expect(await jszx(...ROUTINES, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
});

it.skipIf(lacks("pasmo"))("disasm lists symbols as labels, and pasmo makes the same bytes of that", async () => {
  const path = scratch();
  const args = ["disasm", fixturePath("pasmo.hex"), "--symbols", fixturePath("sjasmplus.sym")];
  const whole = (await jszx(...args)).stdout;
  expect(whole).toMatch(/^square:\n +ld e,h .*\n +call multiply /m);
  writeFileSync(path("a.asm"), whole);
  execFileSync("pasmo", ["--hex", path("a.asm"), path("a.hex")]);
  expect(readFileSync(path("a.hex"), "utf8")).toBe(readFileSync(fixturePath("pasmo.hex"), "utf8"));
  expect((await jszx(...args, "--from", "square", "--length", "4")).stdout).toMatch(
    /^multiply equ \$8000\n +org \$800C\nsquare:/,
  );
});
