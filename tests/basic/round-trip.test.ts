import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { buildListing, listFile, programFile } from "../../src/basic/index.ts";
import { bytesOf, hex, storedLine } from "./helpers.ts";

const fileOf = (program: ArrayLike<number>, variables: ArrayLike<number> = []) =>
  programFile({ program: Uint8Array.from(program), variables: Uint8Array.from(variables) }, "test      ");

async function expectRoundTrip(file, options?) {
  const { text } = await listFile(file, options);
  const build = await buildListing([{ name: "a.bas", text: Buffer.from(text) }]);
  expect(build.file, text).toEqual(file);
  return text;
}

const ascii = (text: string) => [...Buffer.from(text, "latin1")];
const byte = fc.integer({ min: 0, max: 255 });
/** Random bytes alone would seldom make the runs that are hard to tell apart. */
const fragment = fc.oneof(
  byte.map((value) => [value]),
  fc.integer({ min: 0xa3, max: 0xff }).map((token) => [token]),
  fc.array(byte, { minLength: 5, maxLength: 5 }).map((number) => [0x0e, ...number]),
  fc
    .constantFrom(
      ...'a|ln|PI|to|GO|rem|play|free|e|1|.5| |  |"|:|=|<|>|(|)|$|,|\\|{A}|{INK 2}|@a|#|\xf1|\xf5|\xce|\xea'.split("|"),
    )
    .map(ascii),
);
const body = fc.array(fragment, { maxLength: 12 }).map((parts) => parts.flat());
const lines = fc.array(fc.tuple(fc.integer({ min: 0, max: 0x3fff }), body), { maxLength: 4 });

describe("listing and then building gives the same bytes", () => {
  test.each([
    [undefined, 400],
    ["128", 60],
    ["ts2068", 60],
  ])("for arbitrary lines, as machine %s reads them", async (machine, numRuns) => {
    const property = fc.asyncProperty(lines, async (all) => {
      await expectRoundTrip(fileOf(all.flatMap(([number, bytes]) => storedLine(number, bytes))), { machine });
    });
    await fc.assert(property, { seed: 6, numRuns: numRuns * Number(process.env.FUZZ ?? 1) });
  });

  test("for any bytes at all, under any header", async () => {
    const bytes = fc.array(fc.oneof(byte, fc.integer({ min: 0, max: 8 })), { maxLength: 40 });
    const name = fc.array(byte, { minLength: 10, maxLength: 10 }).map((codes) => String.fromCharCode(...codes));
    const property = fc.asyncProperty(bytes, bytes, name, fc.nat(0xffff), async (program, variables, title, line) => {
      const { header, data } = fileOf(program, variables);
      await expectRoundTrip({ header: { ...header, name: title, parameter1: line }, data });
    });
    await fc.assert(property, { seed: 6, numRuns: 200 * Number(process.env.FUZZ ?? 1) });
  });

  test("for variables with any values", async () => {
    const five = fc.array(fc.oneof(byte, fc.constant(0)), { minLength: 5, maxLength: 5 });
    const property = fc.asyncProperty(five, five, body, async (a, b, text) => {
      const width = text.length + 1;
      const variables = [
        [0x61, ...a],
        [0xac, 0xee, ...b],
        [0xe9, ...a, ...b, ...a, ...b.slice(0, 3)],
        [0x41, text.length, 0, ...text],
        [0x81, 13, 0, 1, 2, 0, ...a, ...b],
        [0xc2, 5 + 2 * width, 0, 2, 2, 0, width, 0, ...text, 0x20, a[0], ...text],
      ];
      expect(await expectRoundTrip(fileOf([], variables.flat()))).not.toContain("#varbytes");
    });
    await fc.assert(property, { seed: 6, numRuns: 100 * Number(process.env.FUZZ ?? 1) });
  });
});

describe("a listing", () => {
  test.each([
    ["block graphics and Sinclair's characters as themselves", "f5 22 83 8f 60 7f 5e 22", 'PRINT "▀█£©↑"'],
    ["UDGs and colours as escapes", "f5 22 90 10 02 16 01 02 22", 'PRINT "\\a\\{INK 2}\\{AT 1,2}"'],
    ["a keyword in a string by name", "f5 b0 22 b2 31 22", 'PRINT VAL "\\{SIN}1"'],
    ["machine code in a REM", "ea 21 00 40 0d c9", "REM !\\{0}@\\{13}\\{<>}"],
    ["a hidden number that differs", "ec 31 30 0e 00 00 14 00 00", "GO TO 10\\{=20}"],
    ["a number that the ROM would round otherwise", "f5 2e 35 0e 80 00 00 00 00", "PRINT .5\\{=0.5}"],
    ["a number with no hidden value", "f5 37", "PRINT 7\\{=}"],
    ["spaces that build would drop", "f1 61 20 3d 61 20 62 3a ea 78 20", "LET a␣=a b: REM x␣"],
    ["a variable named like a keyword as it is", "f1 6c 6e 3d b8 6c 6e", "LET ln=LN ln"],
  ])("shows %s", async (_, bytes, text) => {
    expect(await expectRoundTrip(fileOf(storedLine(0, hex(bytes))))).toBe(`#program "test"\n   0 ${text}\n`);
  });

  test("puts under #raw only what build would refuse or reorder", async () => {
    const [cls, rejected] = [[0xfb], [0xf5, 0x28]];
    const stored = [
      [10, cls],
      [10, cls],
      [5, cls],
      [20, cls],
      [30, rejected],
      [40, cls],
    ].flatMap(([n, b]) => storedLine(n, b));
    const text = await expectRoundTrip(fileOf([...stored, ...hex("00 32 ff ff fb 0d f3 c9")]));
    expect(text.split("\n").slice(1, -1).join("|")).toBe(
      "  10 CLS|#raw|  10 CLS|   5 CLS|#endraw|  20 CLS|#raw|  30 PRINT (|#endraw|  40 CLS|#raw|  50 CLS\\{length 65535}|#bytes F3 C9",
    );
    expect((await buildListing(text)).problems.map(({ severity }) => severity)).toEqual(Array(5).fill("warning"));
  });

  test.each([
    ["128", 'PLAY "c": SAVE !"a": SPECTRUM'],
    ["ts2068", 'ON ERR GO TO 9: SOUND 1,STICK (1,1);2,FREE: PRINT "{|}~©": DELETE 1,2: RESET'],
  ])("names the %s when it has that machine's keywords", async (machine, text) => {
    const built = await buildListing(`10 ${text.replace(/[A-Z]+/g, (word) => word.toLowerCase())}`);
    expect(built.machine).toBe(machine);
    expect((await listFile(built.file!)).text).toBe(`#program "listing"\n#machine ${machine}\n  10 ${text}\n`);
  });

  test("of a program that is cut off says where it stops", async () => {
    const { header, data } = fileOf(await bytesOf('10 CLS\n20 PRINT "hello"\n30 STOP'));
    const { text, damage } = await listFile({ header, data: data.subarray(0, 15) });
    expect(text).toContain('  10 CLS\n#raw\n  20 PRINT "hel');
    expect(damage).toBe("The file is cut off after 15 of its 25 bytes: it stops in line 20.");
  });
});
