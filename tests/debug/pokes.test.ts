import { describe, expect, it } from "vitest";
import { applyPokes, parsePokes, readPok } from "../../src/debug/index.ts";
import { Machine } from "../../src/machine/index.ts";

const pok = (text) => readPok(new TextEncoder().encode(text));

describe("POKEs", () => {
  it("are read as magazines print them, and as the command line has them", () => {
    expect(parsePokes("POKE 35899,0: poke 35900, 201,1; FRAMES=0xff")).toEqual([
      { address: 35_899, value: 0 },
      { address: 35_900, value: 201 },
      { address: 35_901, value: 1 },
      { address: 23_672, value: 255 },
    ]);
  });

  it.each([
    ["", /not a POKE/],
    ["35899", /not a POKE/],
    ["35899=256", /not a byte/],
    ["35899=", /not a byte/],
    ["70000=1", /past the end/],
    ["65535,1,2", /past the end/],
    ["lives=9", /not an address/],
  ])("refuse %j with the cause", (text, message) => {
    expect(() => parsePokes(text)).toThrow(message);
  });

  it("are all made or none", async () => {
    const machine = await Machine.create();
    expect(() => applyPokes(machine, parsePokes("40000,1: 100,1"))).toThrow(/Cannot poke 100: that is in the ROM/);
    expect(machine.board.peek(40_000)).toBe(0);
  });

  it("reach a 128K's bank that is paged out, and ignore the bank on a 48K", async () => {
    const [{ pokes }] = pok("NLives\nZ 3 49153 9 0\nY");
    const [big, small] = [await Machine.create("128"), await Machine.create("48")];
    for (const machine of [big, small]) applyPokes(machine, pokes);
    expect([big.board.bank(3)[1], big.board.peek(49_153), small.board.peek(49_153)]).toEqual([9, 0, 9]);
  });
});

describe("a POK file", () => {
  it("is read as people save it: with a BOM, CRLF, blank lines and no end mark", () => {
    expect(
      pok("\ufeffNInfinite lives \t\r\nM  8 35899   0  53\r\nZ  8 35900 201   0\r\n\r\nNLives\r\nZ 8 34784 256 7\x1a"),
    ).toEqual([
      {
        name: "Infinite lives",
        pokes: [
          { address: 35_899, value: 0 },
          { address: 35_900, value: 201 },
        ],
      },
      { name: "Lives", pokes: [{ address: 34_784, value: undefined }] },
    ]);
  });

  it.each([
    ["", /no POKEs/],
    ["Z 8 30000 0 0", /Line 1 .*name/],
    ["NA\nZ 8 30000", /Line 2 .*a bank, an address and a value/],
    ["NA\nZ 8 70000 0 0", /Line 2 .*no address 70000/],
    ["NA\nZ 8 30000 300 0", /Line 2 .*300 is not a byte/],
    ["NA\nZ 8 30000 0 0\n<html>", /Line 3 .*none of N, M, Z and Y/],
  ])("%j is refused with the cause", (text, message) => {
    expect(() => pok(text)).toThrow(message);
  });
});

describe("a POK file as people have it", () => {
  const TEXT = "N£1000 más\nM 8 40000 201 0\nZ 8 40001 7 0\nY\n";
  const pokes = [
    { address: 40000, value: 201 },
    { address: 40001, value: 7 },
  ];

  it.each([
    ["in Windows-1252", Buffer.from(TEXT, "latin1")],
    ["in UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["in UTF-16 with no last line end", Buffer.from(`\ufeff${TEXT.trim()}`, "utf16le")],
    ["padded with zeros", Buffer.from(TEXT.padEnd(128, "\0"))],
    ...["Yie Ar Kung-Fu", "Manic Miner", "Zynaps 2", "Nodes of Yesod", "Jet Set Willy"].map((title) => [
      `under the title ${title}`,
      Buffer.from(`${title}\n\n${TEXT}`),
    ]),
  ])("%s", (_, bytes) => expect(readPok(bytes)).toEqual([{ name: "£1000 más", pokes }]));
});
