import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { createTape, fileBlocks, writeTape } from "../../src/tape/index.ts";
import { jszx, scratch } from "../cli/jszx.ts";
import { openCode, TAPE_PATH } from "./helpers.ts";

const HANGMAN = ["run", TAPE_PATH, "--load", "HANGMAN", "--machine", "48"];
const linesOf = (path) => readFileSync(path, "utf8").trimEnd().split("\n");

describe("jszx run", () => {
  it("stops at a line, and shows the variables there", async () => {
    const { stdout, status } = await jszx(...HANGMAN, "--until-line", "100", "--vars");
    expect(status).toBe(0);
    expect(stdout).toContain('t$ = "APPLE"');
  });

  it("stops at an address, given by name, and pokes", async () => {
    const path = scratch();
    writeFileSync(path("cheats.pok"), "NOne\nZ 8 40001 6 0\nNAsks\nZ 8 40002 256 0\nY\n");
    const steps = ["--until-pc", "cls", "--poke", "0x9c40=5", "--pok", path("cheats.pok")];
    const { stdout, stderr } = await jszx(...HANGMAN, ...steps, "--json", "--dump", path("ram"));
    expect(JSON.parse(stdout).registers.pc).toBe(0x0d6b);
    expect([...readFileSync(path("ram")).subarray(40_000, 40_003)]).toEqual([5, 6, 0]);
    expect(stderr).toContain('"Asks" was left out');
  });

  it("traces each instruction and interrupt, with the data sheet's T-states", async () => {
    const path = scratch();
    const { machine } = await openCode([0x3e, 0x2a, 0x03, 0x76]);
    machine.setRegisters({ af: 0, bc: 0 });
    machine.board.tstate = 1000;
    const { frame } = machine.board;
    writeFileSync(path("code.szx"), machine.snapshot("szx"));
    await jszx("run", path("code.szx"), "--until-pc", "$0039", "--trace", path("trace"));
    expect(linesOf(path("trace")).map((line) => line.replace(/ +/g, " ").replace(/ de=.*/, ""))).toEqual([
      `${frame} 1000 8000 ld a,$2A af=0000 bc=0000`,
      `${frame} 1007 8002 inc bc af=2A00 bc=0000`,
      `${frame} 1013 8003 halt af=2A00 bc=0001`,
      `${frame + 1} 1 8004 interrupt af=2A00 bc=0001`,
      `${frame + 1} 14 0038 push af af=2A00 bc=0001`,
    ]);
  });

  it("traces each BASIC statement", async () => {
    const path = scratch();
    writeFileSync(path("loop.bas"), "10 FOR i=1 TO 2: NEXT i\n20 IF i THEN STOP\n");
    await jszx("run", path("loop.bas"), "--until-line", "20", "--type", "PRINT 1\n", "--trace-basic", path("trace"));
    expect(linesOf(path("trace")).map((line) => line.replace(/^\d+ +\d+ +/, ""))).toEqual([
      "10:1  FOR i=1 TO 2",
      "10:2  NEXT i",
      "10:2  NEXT i",
      "20:1  IF i THEN",
      "20:2  STOP",
      "0:1  PRINT 1",
    ]);
  });

  it("replays what it has recorded, to the same T-state", async () => {
    const path = scratch();
    const recorded = await jszx(...HANGMAN, "--wait=-----", "--type", "aple", "--record", path("won.rzx"), "--json");
    const replayed = await jszx("run", path("won.rzx"), "--json");
    expect(replayed.stdout).toContain("SUCCESS");
    expect({ ...JSON.parse(replayed.stdout), notes: [] }).toEqual({ ...JSON.parse(recorded.stdout), notes: [] });
  });

  it("falls short when a replay goes out of step, and keeps the trace that shows why", async () => {
    const path = scratch();
    await jszx("run", "--frames", "5", "--record", path("idle.rzx"));
    writeFileSync(path("blank.rom"), new Uint8Array(16_384));
    const result = await jszx(
      "run",
      path("idle.rzx"),
      "--rom",
      path("blank.rom"),
      "--frames",
      "5",
      "--trace",
      path("trace"),
    );
    expect(result).toMatchObject({ status: 1, stderr: expect.stringMatching(/out of step at frame \d of \d/) });
    expect(linesOf(path("trace"))[0]).toContain("nop");
  });

  it("writes a GIF that lasts as long as the run, with a picture for each change", async () => {
    const path = scratch();
    const { machine } = await openCode([0x06, 50, 0x76, 0x10, 0xfd, 0x3c, 0xe6, 7, 0xd3, 0xfe, 0x18, 0xf4]);
    machine.runFrames(1);
    writeFileSync(path("border.szx"), machine.snapshot("szx"));
    await jszx("run", path("border.szx"), "--frames", "140", "--gif", path("run.gif"));
    const gif = readFileSync(path("run.gif"));
    const delays = [...gif.toString("latin1").matchAll(/!\xf9.[^\xff](..).\0,/gs)].map(([, delay]) =>
      Buffer.from(delay, "latin1").readUInt16LE(),
    );
    expect([gif.toString("latin1", 0, 6), gif.readUInt16LE(6), gif.readUInt16LE(8), gif.at(-1)]).toEqual([
      "GIF89a",
      320,
      240,
      0x3b,
    ]);
    expect(delays.length).toBe(3);
    expect(delays.reduce((sum, delay) => sum + delay)).toBe(280);
  });

  it.each([
    [["--until-pc", "70000"], 2, /past the end of memory/],
    [["--until-pc", "nowhere"], 2, /"nowhere" is not an address/],
    [["--until-line", "ten"], 2, /whole number/],
    [["--poke", "40000"], 2, /not a POKE/],
    [["--poke", "0=1"], 2, /in the ROM/],
    [["--pok", TAPE_PATH], 2, /Line 1 of this POK file/],
    [["--trace", "no/such/folder/trace"], 2, /there is no folder/],
    [["--until-line", "155", "--timeout", "1"], 1, /has no line 155/],
  ])("meets %j with status %i and the cause", async (args, status, message) => {
    const result = await jszx(...HANGMAN, ...args);
    expect(result.status).toBe(status);
    expect(result.stderr).toMatch(message);
  });
});

describe("jszx disasm", () => {
  const code = (name, address, bytes) =>
    fileBlocks({ type: "code", name, parameter1: address, parameter2: 0x8000 }, Uint8Array.from(bytes));
  const tapeFile = () => {
    const path = scratch()("game.tap");
    const blocks = [
      ...code("title", 16_384, new Array(6912).fill(0)),
      ...code("game", 40_000, [0xcd, 0x6b, 0x0d, 0xc9]),
    ];
    writeFileSync(path, writeTape(createTape(blocks), "tap").bytes);
    return path;
  };

  it("lists the first CODE block that is not a screen, at its own address", async () => {
    expect((await jszx("disasm", tapeFile())).stdout).toMatch(
      /^ +org \$9C40\n +call \$0D6B +; 9C40 .* CLS\n +ret +; 9C43 +C9\n$/,
    );
  });

  it("lists part of a block that is asked for by name", async () => {
    const { stdout } = await jszx("disasm", tapeFile(), "--name", "TITLE", "--from", "$4010", "--length", "2");
    expect(stdout).toMatch(/^ +org \$4010\n( +nop .*\n){2}$/);
  });

  it("lists a snapshot from its PC, and bare bytes from --org", async () => {
    const path = scratch();
    writeFileSync(path("code.z80"), (await openCode([0xed, 0xb0])).machine.snapshot("z80"));
    writeFileSync(path("code.bin"), Uint8Array.of(0xed, 0xb0));
    expect((await jszx("disasm", path("code.z80"))).stdout).toMatch(/^ +org \$8000\n +ldir/);
    expect((await jszx("disasm", path("code.bin"), "--org", "32768")).stdout).toMatch(/^ +org \$8000\n +ldir/);
    expect(await jszx("disasm", path("code.bin"))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("--org"),
    });
  });

  it("says what a tape has, when it has not what is asked for", async () => {
    expect((await jszx("disasm", TAPE_PATH)).stderr).toMatch(/no CODE block\. For BASIC/);
    expect((await jszx("disasm", tapeFile(), "--name", "x")).stderr).toMatch(/It has "title", "game"/);
    expect((await jszx("disasm", tapeFile(), "--from", "1")).stderr).toMatch(/outside the code/);
  });
});
