import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { listArchive, openTape, readTape, writeTape } from "../../src/tape/index.ts";
import { bytes, file, filler, standard, tap, tzx, u32 } from "./make.ts";

const first = tap(...file(3, "one", filler(3000)));
const second = tzx(...file(3, "two", filler(30)).map((block) => standard(block)));
const names = (tape) => tape.files.map((each) => each.name);
const directoryAt = (zip) => Buffer.from(zip).lastIndexOf("PK\x01\x02");

test("a ZIP's clutter is dropped, and its tapes are known by content", async () => {
  const zip = zipSync({
    "readme.txt": bytes("Hello"),
    "__MACOSX/a.tap": first,
    "d/._a.tap": first,
    "d/": bytes(),
    "d/a.dat": first,
    "b.tap": [second, { level: 0 }],
  });
  const entries = await listArchive(zip);
  expect(entries.map(({ path, format }) => [path, format])).toEqual([
    ["readme.txt", undefined],
    ["d/a.dat", "tap"],
    ["b.tap", "tzx"],
  ]);
  expect(names(await entries[2].open())).toEqual(["two"]);
  const tape = await openTape(new Blob([zip]));
  expect([names(tape), tape.findings[0].message]).toEqual([["one"], "This is d/a.dat; the ZIP holds 1 other tape."]);
});

test("a ZIP in a ZIP opens, and one more is refused with the limit named", async () => {
  const twoDeep = zipSync({ "inner.zip": zipSync({ "a.tap": first }) });
  expect((await listArchive(twoDeep)).map((entry) => entry.path)).toEqual(["inner.zip/a.tap"]);
  expect(names(await openTape(twoDeep))).toEqual(["one"]);
  await expect(openTape(zipSync({ "outer.zip": twoDeep }))).rejects.toThrow("two deep");
});

test("a recording in a ZIP is decoded", async () => {
  const wav = writeTape(readTape(second), "wav").bytes;
  expect((await openTape(zipSync({ "side a.wav": wav }))).files).toMatchObject([{ name: "two", data: filler(30) }]);
});

test("a ZIP with too many entries or too much in it is refused before anything is unpacked", async () => {
  const many = Object.fromEntries(Array.from({ length: 10_001 }, (_, i) => [i, bytes()]));
  await expect(openTape(zipSync(many, { level: 0 }))).rejects.toThrow("10,000 entries");
  const large = zipSync({ "a.tap": first });
  large.set(u32(3e9), directoryAt(large) + 24);
  await expect(openTape(large)).rejects.toThrow("2 GB");
});

test("an entry gives no more than the size that it declares", async () => {
  const zip = zipSync({ "a.tap": new Uint8Array(5_000_000) });
  zip.set(u32(100), directoryAt(zip) + 24);
  expect(await (await listArchive(zip))[0].bytes()).toHaveLength(100);
});

test("a ZIP that is cut off gives the files that are left, and says so", async () => {
  const zip = zipSync({ "b.tzx": second, "a.tap": first }, { level: 0 });
  const [whole, cut] = await listArchive(zip.subarray(0, 2000));
  expect((await whole.open()).findings).toEqual([]);
  expect((await cut.open()).findings.map((finding) => finding.code)).toEqual(["zip", "cut-off"]);
});

test("a ZIP with no tape, or with a locked one, says which", async () => {
  await expect(openTape(zipSync({ "readme.txt": bytes("Hello") }))).rejects.toThrow("holds no tape");
  const locked = zipSync({ "a\x1b.tap": first });
  locked[directoryAt(locked) + 8] |= 1;
  await expect(openTape(locked)).rejects.toThrow("a?.tap: The file is locked with a password");
});

test.each([0, 8])("a ZIP64 that has lost its directory gives its files, with flags %i", async (flags) => {
  const wide = (value) => bytes(u32(value), u32(0));
  const entry = (name, data) => {
    const crc = zipSync({ a: data }).subarray(14, 18);
    const sizes = bytes(wide(data.length), wide(data.length));
    const extra = bytes(1, 0, 16, 0, flags ? new Uint8Array(16) : sizes);
    const fields = bytes(45, 0, flags, 0, 0, 0, u32(0), crc, u32(-1), u32(-1), name.length, 0, extra.length, 0);
    return bytes("PK\x03\x04", fields, name, extra, data, flags ? bytes("PK\x07\x08", crc, sizes) : []);
  };
  const entries = await listArchive(bytes(entry("a.tap", first), entry("b.tzx", second)));
  const tapes = await Promise.all(entries.map((each) => each.open()));
  expect([tapes.map(names), tapes.flatMap(({ findings }) => findings)]).toEqual([[["one"], ["two"]], []]);
});
