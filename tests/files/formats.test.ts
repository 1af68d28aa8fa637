import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { identifyFile, readAnyFile, readAnyTape } from "../../src/files/index.ts";
import { JszxError, RzxRecorder, readTape, Spectrum, TapeError, writeTape } from "../../src/index.ts";
import { bytes, file, filler, sized, standard, tap, tzx, u16, u24, u32 } from "../tape/make.ts";

const TAP = tap(...file(3, "code", filler(300)));
const as = (format) => writeTape(readTape(TAP), format).bytes;
const spectrum = await Spectrum.open();
const recorder = new RzxRecorder(spectrum.machine);
await spectrum.runFrames(2);
const RZX = recorder.finish();
const at = (size, fields) => {
  const image = new Uint8Array(size);
  for (const [offset, value] of Object.entries(fields)) image.set(bytes(value), Number(offset));
  return image;
};

const OPENED = [
  ["tap", "tape", TAP],
  ["tzx", "tape", as("tzx")],
  ["pzx", "tape", as("pzx")],
  ...["sna", "z80", "szx"].map((id) => [id, "snapshot", spectrum.machine.snapshot(id)]),
  ["scr", "snapshot", filler(6912)],
  ["jszx", "state", spectrum.machine.snapshot("jszx")],
  ["rzx", "replay", RZX],
  ["listing", "listing", bytes("10 CLS\n")],
];

describe.each(OPENED)("%s", (id, kind, image) => {
  test("is known and read whatever it is called", async () => {
    for (const fileName of ["", "game.dat"]) {
      expect((await identifyFile(new Blob([image]), fileName))?.id).toBe(id);
      expect((await readAnyFile(image, { fileName })).kind).toBe(kind);
    }
  });

  test("is read out of a ZIP, as data that a worker can send", async () => {
    const contents = await readAnyFile(zipSync({ "readme.txt": bytes("Hello"), "dir/game.dat": image }));
    expect(structuredClone(contents)).toMatchObject({ kind, name: "dir/game.dat" });
  });
});

test("a POK file and a ROM are known by their names, and are no programs to start", async () => {
  expect(await readAnyFile(bytes("N\xa3\nY\n"), { fileName: "A.POK" })).toMatchObject({
    kind: "pokes",
    text: "N£\nY\n",
  });
  await expect(Spectrum.open(filler(16_384), { fileName: "a.rom" })).rejects.toMatchObject({ code: "no-program" });
});

test("an RZX of more than 16 MB is read", async () => {
  const large = new Uint8Array(RZX.length + 20_000_000);
  large.set(bytes(RZX, 0x99, u32(20_000_000)));
  expect((await readAnyFile(large)).kind).toBe("replay");
});

const hobeta = bytes("boot    B", u16(5), u16(5), 0, 1);
const zx81Bit = (pulses) => bytes(3, ...Array.from({ length: 18 }, (_, i) => u16(i < pulses ? 530 : 0)));
const cpcBlock = bytes(0x11, ...[2333, 1167, 1167, 1167, 2333, 4096].map(u16), 8, u16(10), u24(263), 0x2c, filler(262));

describe("what we cannot open is named, wherever it is opened", () => {
  test.each([
    ["ZX81 program", "a.p", at(150, { 3: u16(16_509), 7: u16(16_534), 11: u16(16_535), 116: 0x76, 141: 0x80 })],
    ["ZX80 program", "a.o", at(50, { 8: u16(16_433), 10: u16(16_434), 49: 0x80 })],
    ["ZX81 tape", "a.tzx", tzx(sized(0x19, u16(0), u32(0), 0, 0, u32(8), 18, 2, zx81Bit(8), zx81Bit(18), 0xaa))],
    ["ZX80 tape", "a.tzx", tzx(bytes(0x33, 1, 0, 0x0c, 1))],
    ["Amstrad CPC tape", "a.cdt", tzx(cpcBlock)],
    ["MSX tape", "a.tsx", tzx(sized(0x4b, filler(20)))],
    ["Amstrad CPC snapshot", "a.sna", bytes("MV - SNA", filler(300))],
    ["TR-DOS disk", "a.img", at(4096, { 2275: 0x16, 2279: 0x10 })],
    ["TR-DOS disk", "a.scl", bytes("SINCLAIR", 1, "boot    B", u16(5), u16(5), 1)],
    ["TR-DOS file", "a.$b", bytes(hobeta, u16(hobeta.reduce((sum, byte, i) => sum + 257 * byte + i, 0)), filler(256))],
    ["Microdrive cartridge", "a.bin", at(137_923, { 0: [1, 254], 14: 0 })],
    ["Next program", "a.nex", bytes("NextV1.2", filler(600))],
    ["Next snapshot", "a.snx", filler(131_103)],
  ])("%s in %s", async (name, fileName, image) => {
    const named = { code: "unsupported-format", message: expect.stringContaining(name) };
    await expect(Spectrum.open(image, { fileName })).rejects.toMatchObject(named);
    await expect(readAnyTape(image, { fileName })).rejects.toMatchObject(named);
    await expect(readAnyFile(zipSync({ [fileName]: image }))).rejects.toMatchObject(named);
  });

  test("but another computer's tape can be listed and converted, and one with a Spectrum's file on it too is ours", async () => {
    expect((await readAnyTape(tzx(cpcBlock), { anyComputer: true })).tape.findings).toMatchObject([
      { code: "other-computer" },
    ]);
    expect(
      (await readAnyTape(tzx(cpcBlock, ...file(3, "a", filler(9)).map((data) => standard(data))))).tape.findings,
    ).toEqual([]);
  });
});

test.each([
  ["empty", bytes(), readAnyFile],
  ["unknown-format", bytes("Dear member"), readAnyFile],
  ["unknown-format", bytes("Dear member"), readAnyTape],
  ["not-a-tape", bytes("10 CLS"), readAnyTape],
  ["listing-errors", bytes("10 CLS 1"), readAnyFile],
])("an error has a code: %s", (code, image, read) => expect(read(image)).rejects.toMatchObject({ code }));

test("a listing whose title begins like a signature is still a listing", async () => {
  expect((await readAnyFile(bytes("SINCLAIR PROGRAMS\n10 CLS\n"))).kind).toBe("listing");
});

test("CODE that would run past the end of memory gets a warning", () => {
  expect(readTape(tap(...file(3, "big", filler(100), 65_500))).findings).toMatchObject([
    { severity: "warning", code: "address" },
  ]);
  expect(readTape(tap(...file(3, "fits", filler(100), 65_436))).findings).toEqual([]);
});

test("a file that is cut or has a wrong byte is read, or is refused with an error of ours", async () => {
  const images = [...OPENED.map(([, , image]) => image), zipSync({ "a.tap": TAP, "b.bas": bytes("10 CLS") })];
  const property = fc.asyncProperty(
    fc.constantFrom(...images),
    fc.nat(120),
    fc.nat(255),
    fc.option(fc.nat(400)),
    async (image, place, value, cut) => {
      const spoilt = image.with(place % image.length, value).subarray(0, cut ?? undefined);
      await readAnyFile(spoilt).catch((error) =>
        expect(error instanceof JszxError || error instanceof TapeError, error.stack).toBe(true),
      );
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
