import { describe, expect, it } from "vitest";
import { blankDisk, Spectrum, writeDisk } from "../../src/index.ts";
import { Controller } from "../../src/ula/devices/upd765-controller.ts";
import { seeded } from "../z80/random-machine.ts";
import { withSector } from "./helpers.ts";

/** A controller with a disk, and a way to give it a whole command. */
function drive(disk, isMotorOn = true) {
  const notes = [];
  const controller = new Controller(
    () => isMotorOn,
    (note) => note && notes.push(note),
  );
  controller.insert(disk);
  const ask = (command, given = []) => {
    for (const byte of command) controller.write(byte);
    const [data, result] = [[], []];
    for (const byte of given) if (controller.status() === 0xb0) controller.write(byte);
    while (controller.status() === 0xf0) data.push(controller.read());
    while ((controller.status() & 0xf0) === 0xd0) result.push(controller.read());
    return { data, result };
  };
  return { ask, notes, controller };
}

const read = (first, last = first, code = 0x46, n = 2) => [code, 0, 0, 0, first, n, last, 0x2a, 0xff];
const filled = (...bytes) => Uint8Array.from({ length: 512 * bytes.length }, (_, at) => bytes[at >> 9]);

describe("the controller", () => {
  it.each([
    ["good sectors, up to the last one asked for", {}, read(1, 3), 1536, [0x40, 0x80, 0]],
    ["no sector of that number", {}, read(10), 0, [0x40, 0x04, 0]],
    ["a sector that claims another cylinder", { c: 5 }, read(2), 0, [0x40, 0x04, 0x10]],
    [
      "a bad CRC in the data, which is still handed over",
      { st1: 0x20, st2: 0x20 },
      read(1, 3),
      1024,
      [0x40, 0x20, 0x20],
    ],
    ["a bad CRC in the ID", { st1: 0x20 }, read(2), 0, [0x40, 0x20, 0]],
    ["an ID with no data", { st1: 1, st2: 1 }, read(2), 0, [0x40, 1, 1]],
    ["a deleted sector, which ends the command", { st2: 0x40 }, read(1, 3), 1024, [0x40, 0, 0x40]],
    ["a deleted sector, skipped", { st2: 0x40 }, read(1, 3, 0x66), 1024, [0x40, 0x80, 0]],
    ["a deleted sector, asked for", { st2: 0x40 }, read(2, 2, 0x4c), 512, [0x40, 0x80, 0]],
    [
      "a sector of 8K",
      { n: 6, st1: 0x20, st2: 0x20, data: new Uint8Array(6144) },
      read(2, 2, 0x46, 6),
      8192,
      [0x40, 0x20, 0x20],
    ],
    ["single density", {}, read(1, 1, 0x06), 0, [0x40, 1, 0]],
    ["a whole track, whatever its IDs", { r: 77 }, read(1, 9, 0x42), 4608, [0x40, 0x84, 0]],
  ])("reads %s", (_, change, command, length, status) => {
    const { data, result } = drive(withSector(blankDisk(), 0, 1, change)).ask(command);
    expect([data.length, result.slice(0, 3), result.length]).toEqual([length, status, 7]);
  });

  it("gives each reading of a weak sector in turn", () => {
    const { ask } = drive(withSector(blankDisk(), 0, 1, { st1: 0x20, st2: 0x20, data: filled(1, 2, 3) }));
    expect([0, 1, 2, 3].map(() => ask(read(2)).data[511])).toEqual([1, 2, 3, 1]);
  });

  it("seeks, says so once, and reads the IDs as they come round", () => {
    const { ask, controller } = drive(blankDisk());
    ask([0x0f, 0, 7]);
    expect([controller.status(), ask([8]).result, ask([8]).result]).toEqual([0x81, [0x20, 7], [0x80]]);
    expect(Array.from({ length: 10 }, () => ask([0x4a, 0]).result.slice(3, 6).join(""))).toEqual(
      [..."1234567891"].map((r) => `70${r}`),
    );
    ask([0x0f, 0, 41]);
    ask([8]);
    expect([ask([0x4a, 0]).result[1], ask([0x1f]).result]).toEqual([1, [0x80]]);
  });

  it("is not ready with its motor off", () => {
    const { ask } = drive(blankDisk(), false);
    expect([ask([4, 0]).result, ask(read(1)).result[0]]).toEqual([[0x10], 0x48]);
  });

  it("writes a new disk and leaves the old one as it was, and a write mends a sector", () => {
    const before = withSector(blankDisk(), 0, 1, { st1: 0x20, st2: 0x20 });
    const { ask } = drive(before);
    ask(read(2, 2, 0x45), filled(9));
    const { data, result } = ask(read(2));
    expect([data[0], result[1], before.tracks[0].sectors[1].data[0]]).toEqual([9, 0x80, 0xe5]);
  });

  it("says what it does not emulate", () => {
    const { ask, notes } = drive(blankDisk());
    ask(read(1, 1, 0x42, 5));
    ask(read(1, 1, 0x51));
    expect(notes).toEqual([
      expect.stringMatching(/gaps between sectors.*not emulated/),
      expect.stringMatching(/scan.*not emulated/),
    ]);
  });

  it("overruns when a program stops taking bytes", async () => {
    const spectrum = await Spectrum.open({ machine: "plus3", usr0: true });
    spectrum.insertDisk(blankDisk());
    await spectrum.type(`10 out 8189,12: for i=1 to 9: read b: out 16381,b: next i: let b=in 16381: data ${read(1)}\n`);
    await spectrum.type('20 pause 2: print in 12285;" ";in 16381;" ";in 16381\nrun\n');
    await spectrum.waitForReport();
    expect(spectrum.screen.lines()[0]).toBe("208 64 16");
  });

  it("takes any bytes in any order, and its disk can always be saved", () => {
    for (let seed = 1; seed <= 40; seed++) {
      const { below: next } = seeded(seed);
      const { controller } = drive(blankDisk());
      const likely = [0, 0, 0, 1, 2, 2, 9, 0x42, 0x45, 0x46, 0x4a, 0x4d, 0x0f, 8, 0xc6];
      for (let turn = 0; turn < 20_000; turn++) {
        if (controller.status() & 0x40) controller.read();
        else controller.write(next(8) ? likely[next(likely.length)] : next(256));
        if (next(3000) === 0) controller.overrun();
        if (next(3000) === 0) controller.restore(controller.capture());
      }
      expect(writeDisk(controller.state.disk).length % 256).toBe(0);
    }
  });
});
