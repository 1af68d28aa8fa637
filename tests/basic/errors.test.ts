import { describe, expect, test } from "vitest";
import { buildListing, describeProblem, programFile } from "../../src/basic/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { createTape, fileBlocks } from "../../src/tape/index.ts";
import { problemsOf, storedLine } from "./helpers.ts";

describe("a line that the ROM rejects gets a place and a reason", () => {
  // The mark is where the message should point.
  test.each([
    ['§prnt "a"', '"prnt" is not a command. Did you mean PRINT?'],
    ["CLS : §total=5", "LET is missing"],
    ['PRINT 1;§"abc', "no closing quote"],
    ["PRINT §(1+2", "never closed"],
    ["PRINT 1+2§)", "never opened"],
    ["IF a=1 §PRINT a", "IF needs THEN"],
    ["IF a=1 THEN §100", "THEN GO TO"],
    ["IF a THEN CLS : §ELSE STOP", "no ELSE"],
    ['LET §name$="a"', "name of a string is one letter"],
    ["FOR §row=1 TO 2", "one-letter name"],
    ["NEXT§", "NEXT needs the loop's variable"],
    ["LET a$=§LEFT$(b$,2)", "no LEFT"],
    ["LET a=1+§", "missing here"],
    ["PRINT SIN§", "missing here"],
    ["POKE 1§", "Another number"],
    ['LET a="x"§', "Text and numbers are mixed up"],
    ["LET a$=1§", "Text and numbers are mixed up"],
    ['PRINT "a" §"b"', "separator"],
    ["CLS §STOP", "A colon is missing"],
    ["CLS §5", 'should end before "5"'],
    ["PRINT §1e99", "too big"],
    ["GO TO §@nowhere", "no such label"],
    ['PRINT "caf§é"', 'no character "é" (U+00E9)'],
    ['PRINT "§😀"', 'no character "😀"'],
    ['PRINT "§\\{300}"', "is not an escape"],
  ])("%s", async (marked, reason) => {
    const [problem, ...others] = await problemsOf(`5 CLS\n\n10 ${marked.replace("§", "")}`);
    expect(problem).toMatch(`a.bas:3:${4 + marked.indexOf("§")}: error: `);
    expect(problem).toContain(reason);
    expect(others).toEqual([]);
  });

  test("on the row of the file where it is, past escapes and continuations", async () => {
    expect(await problemsOf('10 PRINT "\\{INK 2}";\\\n  "\\a";(1')).toEqual([expect.stringMatching(/^a.bas:2:8: /)]);
  });

  test.each([
    ["SPECTRUM 1", 'should end before "1"'],
    ["x=1", "LET is missing"],
    ["prnt 1", "Did you mean PRINT?"],
  ])("on the 128K too, whose editor has errors of its own: %s", async (line, reason) => {
    expect(await problemsOf(`10 ${line}`, { machine: "128" })).toEqual([expect.stringContaining(reason)]);
  });

  test("that names the machine which has the keyword", async () => {
    expect(await problemsOf('10 PLAY "a"', { machine: "48" })).toEqual([
      expect.stringContaining("ZX Spectrum 128K only"),
    ]);
  });

  test.each(["48", "128", "ts2068"])(
    "and the %s's ROM carries on after brackets that overrun its stack",
    async (machine) => {
      const problems = await problemsOf(`10 PRINT ${"(".repeat(12_000)}\n20 CLS\n30 CLS 1`, { machine });
      expect(problems.map((problem) => problem.split(":")[1])).toEqual(["1", "3"]);
    },
  );
});

describe("limits", () => {
  test("a line number past 9999, and one that another file has, are errors and leave no tape", async () => {
    const build = await buildListing([
      { name: "a.bas", text: "10 CLS\n10000 CLS" },
      { name: "b.bas", text: "\n 10 STOP" },
    ]);
    expect(build.tape).toBeUndefined();
    expect(build.problems.map(describeProblem)).toEqual([
      "a.bas:2:1: error: Line number 10000 is past the last, which is 9999.",
      "b.bas:2:2: error: Line 10 is repeated: it is also at a.bas:1.",
    ]);
  });

  test.each(["16", "48", "128", "ts2068"])(
    "a program is too big for the %s about where its LOAD runs out of memory",
    async (machine) => {
      const listing = (size: number) => `1 REM ${"x".repeat(994)}\n2 REM ${"x".repeat(size - 1006)}`;
      const [problem] = await problemsOf(listing(machine === "ts2068" ? 39_000 : 42_000), { machine });
      expect(problem).toMatch(/^a.bas:2:1: error: The program is too big/);
      const room = Number(/room for (\d+)/.exec(problem)![1]);
      expect(await problemsOf(listing(room), { machine })).toEqual([]);

      const reportOnLoading = async (size: number) => {
        const program = Uint8Array.from(
          [storedLine(1, [0xe2]), storedLine(2, new Uint8Array(size - 11).fill(0xea))].flat(),
        );
        const { header, data } = programFile({ program, variables: new Uint8Array() }, "big", 1);
        const spectrum = await Spectrum.open(createTape(fileBlocks(header, data)), { machine, wait: false });
        return (await spectrum.waitForReport()).message;
      };
      expect([await reportOnLoading(room), await reportOnLoading(room + 16)]).toEqual([
        "STOP statement",
        "Out of memory",
      ]);
    },
  );

  test("text of more than 4 MB is refused", async () => {
    await expect(buildListing(" ".repeat(4 * 1024 * 1024 + 1))).rejects.toThrow(/limit of 4 MB/);
  });

  test.each([
    ["# nothing\n", "no lines of BASIC"],
    ['#program "elevenchars"\n1 CLS', "10 characters at most"],
    ["#machine zx81\n1 CLS", 'no machine "zx81"'],
    ["#var a(9999,9999)=1", "too big"],
    ['#var a$(2,2)="abc","d"', "longer than the 2 characters"],
    ["@a:\n@a:\nCLS", "defined twice"],
  ])("%j is refused", async (text, reason) =>
    expect(await problemsOf(text)).toEqual([expect.stringContaining(reason)]),
  );
});
