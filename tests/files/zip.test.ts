import { crc32 } from "node:zlib";
import { deflateSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { listZip, readAnyFile, readAnyTape } from "../../src/files/index.ts";
import { sidesOf } from "../../src/files/sides.ts";
import { bytes, file, filler, tap, u16, u32 } from "../tape/make.ts";

const tapeOf = (name) => tap(...file(3, name, filler(3000)));
const TAP = tapeOf("one");
const pathsOf = async (zip) => (await listZip(zip)).map(({ path }) => path);

/** A ZIP of one file, whose name is exactly these bytes. */
function named(name, extra) {
  const placeholder = "#".repeat(name.length);
  const zip = Buffer.from(zipSync({ [placeholder]: [TAP, { extra }] })).toString("latin1");
  return bytes(zip.replaceAll(placeholder, Buffer.from(name).toString("latin1")));
}

describe("a name in a ZIP", () => {
  const dos = bytes("\x88\xa3\xe0\xa0.tap");
  const unicode = (of) => ({ 28789: bytes(1, u32(crc32(of)), Buffer.from("Игра.tap")) });

  test.each([
    ["code page 437", named(bytes("Espa\xa4a.tap")), "España.tap"],
    ["UTF-8 with its accents apart", named(Buffer.from("España.tap".normalize("NFD"))), "España.tap"],
    ["a Unicode field", named(dos, unicode(dos)), "Игра.tap"],
    ["a Unicode field that is out of date", named(bytes("new.tap"), unicode(dos)), "new.tap"],
  ])("is read from %s, and found as it is typed", async (_, zip, name) => {
    expect(await pathsOf(zip)).toEqual([name]);
    for (const entry of [name, name.toUpperCase().normalize("NFD")])
      expect((await readAnyTape(zip, { entry })).name).toBe(name);
  });
});

test.each(["PK\x07\x08", "PK00"])("a ZIP that begins with the marker %j opens", async (marker) => {
  expect(await pathsOf(bytes(marker, zipSync({ "a.tap": TAP, "b.tap": TAP })))).toEqual(["a.tap", "b.tap"]);
});

describe.each([
  ["deflated", 8, deflateSync, "PK\x07\x08"],
  ["stored", 0, (data) => data, "PK\x07\x08"],
  ["deflated, with no signature on its sizes", 8, deflateSync, ""],
])("a ZIP that was %s as a stream, and cut off", (_, method, pack, signature) => {
  const entry = (name, data) => {
    const header = bytes(
      "PK\x03\x04",
      u16(20),
      u16(8),
      u16(method),
      u32(0),
      u32(0),
      u32(0),
      u32(0),
      u16(name.length),
      u16(0),
    );
    return bytes(header, name, pack(data), signature, u32(crc32(data)), u32(pack(data).length), u32(data.length));
  };

  test("gives its whole files, and what there is of the last", async () => {
    const zip = bytes(
      entry("a.tap", TAP),
      entry("b.tap", tapeOf("two")),
      entry("c.tap", tapeOf("three")).subarray(0, 200),
    );
    const tapes = await Promise.all((await listZip(zip)).map(async (member) => (await member.read()).tape));
    expect(tapes.map(({ files }) => [files[0].name, files[0].health])).toEqual([
      ["one", "good"],
      ["two", "good"],
      ["three", "damaged"],
    ]);
    expect(tapes.map(({ findings }) => findings[0]?.code)).toEqual([undefined, undefined, "zip"]);
  });
});

test("a damaged file that is no tape gets a note", async () => {
  const zip = Buffer.from(zipSync({ "a.bas": [bytes("10 PRINT 1"), { level: 0 }] }));
  zip.write("2", zip.indexOf("PRINT 1") + 6);
  expect((await readAnyFile(zip)).notes).toEqual([expect.stringContaining("does not match the checksum")]);
});

describe("the sides of a title", () => {
  const sides = (...paths) =>
    sidesOf(
      { path: paths[0] },
      paths.map((path) => ({ path })),
    ).map(({ path }) => path);

  test.each([
    ["Game (1986)(Us)(Side A).tzx", "Game (1986)(Us)(Side B)[a].tzx"],
    ["Game - Side 1 - Program.tzx", "Game - Side 2 - Levels.tzx"],
    ["G (Tape 1 of 2 Side A).tzx", "G (Tape 1 of 2 Side B).tzx", "G (Tape 2 of 2 Side A).tzx"],
    ["juego cara a.tap", "JUEGO CARA B.TAP"],
    ["Side A/game.tap", "Side B/game.tap"],
    ["Game Side One.tzx", "Game Side Two.tzx", "Game Side Three.tzx"],
    ["gameA.tap", "gameB.tap"],
    ["game_1.tap", "game_2.tap", "game_3.tap"],
  ])("are found and put in order: %s", (...paths) => expect(sides(...paths.toReversed())).toEqual(paths));

  test.each([
    ["one side a.tzx", "two side b.tzx"],
    ["game side a.tzx", "game side b.tap"],
    ["game48.tap", "game128.tap"],
    ["tape1.tap", "other2.tap"],
    ["game1.tap", "game2.tap", "game3.tap", "game4.tap", "game5.tap"],
  ])("are not seen in %s and %s", (...paths) => expect(sides(...paths)).toEqual([paths[0]]));

  test("come with the first, which is the one that opens", async () => {
    const contents = await readAnyFile(
      zipSync({ "side b.tap": tapeOf("b"), "side a.tap": tapeOf("a"), "other.tap": TAP }),
    );
    expect(contents).toMatchObject({
      name: "side a.tap",
      sides: [{ name: "side b.tap", tape: { files: [{ name: "b" }] } }],
    });
  });
});
