// Small files, each of a kind that real collections have and that was once misread.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { checkTape } from "../../src/check/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { jszx, scratch } from "./jszx.ts";

const path = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const words = (line) => line.split(" ").map((word) => (word.startsWith("@") ? path(word.slice(1)) : word));

test.each([
  ["run @outfd-48k-game.tap --frames 200 --json", /"machine": "48".*GAME RUNNING/s],
  ["run @usr0-demo.tap", "bank 1 has 11, bank 3 has 33"],
  ["run @same-name.tap --file 2", "the real program"],
  ["basic list @same-name.tap --file 2", 'PRINT "the real program"'],
  ["run @basinc-auto-8224.bas", "HELLO"],
  ["run @zmakebas-mixed-silent.bas", /first\s+second\s+third/],
  ["basic list @plus3dos.bas", '10 PRINT "HELLO OK"'],
  ["run @wrapped-line.bas", /onetwo\s+three/],
  ["run @listing-cursor.bas", /hi\s+0 OK/],
  ["run @title-digit.bas", /hi\s+0 OK/],
  ["run @start-v1.z80 --frames 2 --json", `"hl": ${0x1234},`],
  ["run @on-halt.szx --frames 5 --json", `"hl": ${0x1234},`],
  ["run @embedded-tape.szx --json", `"hl": ${0x4241},`],
  ["run @if2.szx --json", `"hl": ${0x1234},`],
  ["run @plus3-snapconv.szx --frames 1 --json", '"machine": "plus3"'],
  ["tape list @cp437.zip --entry España.tap", "Nothing is wrong"],
  ["tape list @mac-nfd.zip --entry España.tap", "Nothing is wrong"],
  ["tape list @unicode-path.zip --entry Игра.tap", "Nothing is wrong"],
  ["run @spanned-marker.zip", "HELLO"],
  ["run @descriptor-cut.zip", "HELLO"],
  ["run @sides.zip", "SIDE B"],
  ["run @zipped-rzx.zip", "APP--"],
  ["run --pok @pok-1252.pok --expect 40000=201,40001=7", "Sinclair"],
  ["run --pok @pok-utf16.pok --expect 40000=201,40001=7", "Sinclair"],
  ["run --pok @pok-title-y.pok --expect 40000=201,40001=7", "Sinclair"],
])("%s succeeds", async (line, output) => {
  const { stdout, status } = await jszx(...words(line));
  expect(stdout).toMatch(output);
  expect(status).toBe(0);
});

test.each([
  ["cpc.cdt", "Amstrad CPC"],
  ["zx81.tzx", "ZX81"],
  ["dialect-boriel.bas", "Boriel"],
  ["dialect-nextbasic.bas", "NextBASIC"],
  ["dialect-zx81.bas", "ZX81"],
  ["dialect-microdrive.bas", "Interface 1"],
  ["spectrum-argument.bas", 'should end before "1"'],
])("%s is refused with one message that says %s", async (name, cause) => {
  const { stderr, status } = await jszx("run", path(name));
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(cause)]);
  expect(status).toBe(2);
});

async function checks(file) {
  const all = [];
  for await (const check of checkTape(readTape(readFileSync(file)))) all.push(check);
  return all;
}

test("usr0-demo.tap is said to use the 128K's memory", async () => {
  expect(await checks(path("usr0-demo.tap"))).toMatchObject([{ usr0: true, uses: ["128K memory"] }]);
});

test("resets.tap has crashed", async () => {
  expect(await checks(path("resets.tap"))).toMatchObject([{ verdict: "crashed" }]);
});

test.each(["call.tzx", "jump.tzx", "looped-pilot.tzx"])("%s runs, and so does the TAP made of it", async (name) => {
  const converted = scratch()("converted.tap");
  await jszx("tape", "convert", path(name), converted);
  const ran = [{ verdict: "runs", reason: expect.stringContaining("0 OK, 20:1") }];
  expect([await checks(path(name)), await checks(converted)]).toMatchObject([ran, ran]);
});

test("zmakebas's statements with no number follow on from the line before them", async () => {
  const built = scratch()("built.tap");
  await jszx("basic", "build", path("zmakebas-mixed-numbers.bas"), "-o", built);
  expect((await jszx("basic", "list", built)).stdout).toMatch(/9000 .*\n9002 .*\n9004 /);
});

test("a WAV whose header gives too short a length is run to its end, with a note", async () => {
  const at = scratch();
  await jszx("tape", "convert", path("call.tzx"), at("whole.wav"));
  const wav = readFileSync(at("whole.wav"));
  wav.writeUInt32LE(100_000, wav.indexOf("data") + 4);
  wav.writeUInt32LE(100_036, 4);
  writeFileSync(at("stale.wav"), wav);
  const { stdout, stderr } = await jszx("run", at("stale.wav"));
  expect([stdout, stderr]).toEqual([expect.stringContaining("HELLO"), expect.stringContaining("read to its end")]);
});

test("a recording that is cut short after its program is run, with a note of where it broke", async () => {
  const at = scratch();
  await jszx("tape", "convert", path("call.tzx"), at("whole.wav"));
  writeFileSync(at("cut.wav"), readFileSync(at("whole.wav")).subarray(0, -1000));
  expect((await jszx("run", at("cut.wav"))).stderr).toContain("The WAV file is cut off");
});
