import { writeFileSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { Spectrum } from "../../../src/spectrum/index.ts";
import { identify, openTape, readTape, type Tape, TapeError, writeTape } from "../../../src/tape/index.ts";
import { lines } from "../../check/programs.ts";
import { jszx, scratch } from "../../cli/jszx.ts";
import { seeded } from "../../z80/random-machine.ts";
import { bytes, filler, u16 } from "../make.ts";
import { aerco, larken, oliger, TRACK } from "./images.ts";

const text = lines(['LOAD "big.C1"CODE', 'PRINT "last ";PEEK 51999']);
const files = [
  { name: "menu.B1", type: 0, data: text, p1: 10, p2: text.length },
  { name: "big.C1", type: 3, data: filler(12_000), p1: 40_000 },
  { name: "list.A$", type: 2, data: bytes(1, 3, 0, "fig"), p1: 0xc100 },
];
const images = [
  ["larken", "two sides", larken(files)],
  ["larken", "one side", larken(files, { sides: 1 })],
  ["larken", "one side, imaged alone", larken(files, { sides: 1, oneSideOnly: true })],
  ["oliger", "two sides", oliger(files)],
  ["oliger", "one side", oliger(files, { sides: 1 })],
  ["oliger", "one side, imaged alone", oliger(files, { sides: 1, oneSideOnly: true })],
  ["aerco", "the sides together", aerco(files)],
  ["aerco", "one side after the other", aerco(files, { sidesTogether: false })],
];
const oneOfEach = images.filter(([format], i) => format !== images[i - 1]?.[0]);
const summary = ({ files }) => files.map(({ name, health }) => `${name} ${health}`);

describe.each(images)("a %s disk with %s", (format, _, image) => {
  test("is a tape of its files, whatever its name", () => {
    const tape = readTape(image, { name: "disk.tap" });
    expect([tape.format, tape.findings]).toEqual([format, []]);
    expect(tape.files).toMatchObject([
      { name: "menu.B1", type: "program", autostart: 10, data: text },
      { name: "big.C1", type: "code", address: 40_000, data: files[1].data },
      { name: "list.A$", type: "characters", data: files[2].data },
    ]);
    expect(tape.blocks[0].fields[0].text).toMatch(/^Club disk/);
  });
});

describe.each(oneOfEach)("a %s disk", (format, _, image) => {
  test("runs on the TS2068, from a ZIP too, and its program loads its other files", async () => {
    const spectrum = await Spectrum.open(zipSync({ "disk.img": image }));
    await spectrum.waitForText(`last ${files[1].data[11_999]}`);
    expect(spectrum.machine.model.id).toBe("ts2068");
  });

  test("is listed, converted and checked by the commands", async () => {
    const at = scratch();
    writeFileSync(at("disk.img"), image);
    expect((await jszx("basic", "list", at("disk.img"))).stdout).toContain('PRINT "last ";PEEK 51999');
    expect(JSON.parse((await jszx("tape", "list", at("disk.img"), "--json")).stdout).format).toBe(format);
    expect((await jszx("tape", "convert", at("disk.img"), at("disk.tap"))).status).toBe(0);
    expect(JSON.parse((await jszx("tape", "list", at("disk.tap"), "--json")).stdout).files).toHaveLength(3);
  });

  test("with a track that was not read keeps what comes before it, and calls the file damaged", () => {
    const middle = Buffer.from(image).indexOf(files[1].data.subarray(0, 64));
    const second = Buffer.from(image).indexOf(files[1].data.subarray(0, 64), (Math.floor(middle / TRACK) + 1) * TRACK);
    const track = format === "aerco" ? 1 : Math.floor(second / TRACK);
    const tape = readTape(image.slice().fill(0xe5, track * TRACK, (track + 1) * TRACK));
    expect(summary(tape)).toEqual(["menu.B1 good", "big.C1 damaged", "list.A$ good"]);
    const { data } = tape.files[1];
    expect(data.length).toBeGreaterThan(5000);
    expect(data).toEqual(files[1].data.subarray(0, data.length));
  });

  test("gives a tape or a TapeError however it is spoilt, and never a good file of the wrong length", () => {
    const random = seeded(16);
    let opened = 0;
    for (let round = 0; round < 300; round++) {
      const spoilt = image.slice(0, random.below(4) === 0 ? random.below(image.length) : undefined);
      // Most of an image is blank, so the changes go where the catalogue and the tracks' headers are.
      for (let changes = 1 + random.below(8); changes > 0; changes--) {
        const places = [random.below(320), 0x220 + random.below(96), 0x600 + random.below(100)];
        spoilt[random.pick([...places, random.below(80) * TRACK + random.below(24)])] = random.below(256);
      }
      let tape: Tape;
      try {
        tape = readTape(spoilt);
      } catch (error) {
        expect(error).toBeInstanceOf(TapeError);
        continue;
      }
      opened++;
      const good = tape.files.filter(({ health }) => health === "good");
      expect(good.map(({ data }) => data.length)).toEqual(good.map(({ length }) => length));
      expect(readTape(writeTape(tape, "tzx").bytes).files.length).toBeLessThanOrEqual(tape.files.length);
    }
    expect(opened).toBeGreaterThan(100);
  });
});

test("a file whose first track is lost is named in a finding", () => {
  const { files: left, findings } = readTape(larken(files).fill(0, TRACK, 2 * TRACK));
  expect(left).toHaveLength(2);
  expect(findings).toMatchObject([{ severity: "error", message: expect.stringContaining('"menu.B1" is left out') }]);
});

test("Aerco's screens and saved variables become files that a tape can hold", () => {
  const variables = bytes(0x78, 0, 0, 6, 0, 0);
  const screens = bytes(filler(2 * TRACK), filler(6912).reverse());
  const tape = readTape(
    aerco([
      { name: "wide", type: 4, data: screens },
      { name: "state", type: 8, data: variables, p1: 26_710 },
    ]),
  );
  expect(tape.files).toMatchObject([
    { address: 16_384, data: filler(6912) },
    { address: 24_576, data: filler(6912).reverse() },
    { type: "program", header: { parameter2: 0 }, data: variables },
  ]);
});

test("an Oliger disk of version 1 gives its menu, and says that the rest is not read", async () => {
  const menu = lines(["LOAD /1"]);
  const image = new Uint8Array(80 * TRACK).fill(0xe5);
  image.set(bytes(u16(menu.length), u16(menu.length), menu));
  expect(await openTape(image)).toMatchObject({
    files: [{ type: "program", data: menu }],
    findings: [{ severity: "warning", message: expect.stringContaining("Only its menu") }],
  });
});

test("noise and blank images are no disks", () => {
  const random = seeded(7);
  const noise = Array.from({ length: 200 }, () => Uint8Array.from({ length: TRACK }, () => random.below(256)));
  const formats = [...noise, new Uint8Array(80 * TRACK), new Uint8Array(80 * TRACK).fill(0xe5)].map((each) =>
    identify(each),
  );
  expect(formats.filter((format) => ["larken", "oliger", "aerco"].includes(format))).toEqual([]);
});
