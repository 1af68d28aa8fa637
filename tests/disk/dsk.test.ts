import { expect, it } from "vitest";
import { filesOfDisk } from "../../src/disk/index.ts";
import { blankDisk, JszxError, readDisk, Spectrum, writeDisk } from "../../src/index.ts";
import { seeded } from "../z80/random-machine.ts";
import { savedDisk, withSector } from "./helpers.ts";

const TRACK_SIZE = 256 + 9 * 512;

/** A disk of ordinary tracks as a plain DSK, which has one size for them all. */
function plain(extended) {
  const file = extended.slice();
  file.set(new TextEncoder().encode("MV - CPCEMU Disk-File\r\nDisk-Info\r\n"));
  file.fill(0, 0x32, 0x100).set([TRACK_SIZE & 0xff, TRACK_SIZE >> 8], 0x32);
  return file;
}

it("a disk with odd sectors, empty tracks and two sides is written and read back whole", () => {
  const odd = withSector(blankDisk(), 2, 3, { c: 99, r: 0, n: 1, st1: 0x20, st2: 0x60, data: Uint8Array.of(1, 2, 3) });
  const disk = { sides: 2, tracks: [...odd.tracks.slice(0, 3), { sectors: [], gap: 0x4e, filler: 0xe5 }] };
  expect(readDisk(writeDisk(disk))).toEqual({ disk, damage: [] });
});

it("the plain format gives the same disk", async () => {
  const file = writeDisk(await savedDisk());
  expect(Buffer.compare(writeDisk(readDisk(plain(file)).disk), file)).toBe(0);
});

it.each([
  ["a header that is cut off", (file) => file.subarray(0, 100), /cut off in its header/],
  ["no tracks", (file) => file.subarray(0, 300), /cut off in track 0/],
  ["three sides", (file) => file.with(0x31, 3), /claims 3 sides/],
  ["too many tracks", (file) => file.with(0x30, 255), /claims 255 tracks/],
])("an image with %s is refused", async (_, spoil, message) => {
  await expect(Spectrum.open(spoil(writeDisk(blankDisk())))).rejects.toMatchObject({
    code: "damaged",
    message: expect.stringMatching(message),
  });
});

it("a disk of the Amstrad CPC is named", async () => {
  const entry = new Uint8Array(512).fill(0xe5).fill(0, 0, 32);
  entry.set([0, ...new TextEncoder().encode("GAME    BIN"), 0, 0, 0, 1, 2]);
  const header = new Uint8Array(512).fill(1, 0, 67).with(67, 67);
  const disk = withSector(withSector(blankDisk(), 1, 0, { data: entry }), 1, 4, { data: header });
  await expect(Spectrum.open(writeDisk(disk))).rejects.toThrow("a disk for an Amstrad CPC");
});

it("a disk of Timex's own drive is named", async () => {
  const blank = blankDisk();
  const [first] = blank.tracks;
  const sectors = Array.from({ length: 16 }, (_, r) => ({ ...first.sectors[0], r, n: 1, data: new Uint8Array(256) }));
  const disk = { ...blank, tracks: blank.tracks.with(0, { ...first, sectors }) };
  await expect(Spectrum.open(writeDisk(disk))).rejects.toThrow("a disk for a Timex FDD or Zebra drive");
});

it("a changed or shortened image is read or refused, and a shortened one never gives a wrong file as good", async () => {
  const original = writeDisk(await savedDisk());
  const whole = filesOfDisk(readDisk(original).disk).files;
  const outcomes = { refused: 0, damaged: 0, read: 0 };
  for (let seed = 1; seed <= 300; seed++) {
    const { below: next } = seeded(seed);
    const isCut = seed % 4 === 0;
    const file = (seed % 3 ? original : plain(original)).slice(0, isCut ? next(8 * TRACK_SIZE) : undefined);
    // The disk's header, the first tracks' headers, the sector that describes the disk, and the directory.
    const areas = [
      [0x30, 4],
      [0x34, 12],
      [256 + next(6) * TRACK_SIZE, 100],
      [512, 10],
      [512 + TRACK_SIZE, 160],
      [512 + TRACK_SIZE + 2048, 24],
    ];
    if (!isCut && seed % 5 === 0) file.set([0, 0, 40, 9, 2, 1, 3, 2], 512);
    for (let count = isCut ? 0 : 1 + next(4); count > 0; count--) {
      const [start, length] = areas[next(areas.length)];
      file[start + next(length)] = [0, 1, 0x80, 0xff, next(256)][next(5)];
    }
    let read = { disk: blankDisk(), damage: [] };
    try {
      read = readDisk(file);
    } catch (error) {
      expect(error, `seed ${seed}`).toBeInstanceOf(JszxError);
      outcomes.refused++;
      continue;
    }
    const { files, findings } = filesOfDisk(read.disk, read.damage);
    outcomes[findings.some(({ severity }) => severity === "error") ? "damaged" : "read"]++;
    expect(
      files.reduce((sum, { data }) => sum + data.length, 0),
      `seed ${seed}`,
    ).toBeLessThanOrEqual(16 * file.length);
    expect(Buffer.compare(writeDisk(readDisk(writeDisk(read.disk)).disk), writeDisk(read.disk)), `seed ${seed}`).toBe(
      0,
    );
    if (!isCut) continue;
    expect(read.damage, `seed ${seed}`).toHaveLength(1);
    for (const { name, data } of files.filter(({ health }) => health === "good")) {
      expect(Buffer.compare(data, whole.find((each) => each.name === name).data), `seed ${seed}`).toBe(0);
    }
  }
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(10);
});
