import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { History, JszxError, Replay, RzxRecorder, Spectrum } from "../../../src/index.ts";
import { readSnapshot, writeSnapshot } from "../../../src/snapshot/index.ts";
import { command } from "../../machine/helpers.ts";

const fixture = (name) => new Uint8Array(readFileSync(new URL(`../fixtures/${name}`, import.meta.url)));
const topLine = async (spectrum, line) => {
  await command(spectrum, line);
  return spectrum.screen.lines()[0];
};

describe("a Kempston joystick interface", () => {
  it.each(["kempston.szx", "kempston-v1.z80"])("is there when %s says so", async (fileName) => {
    const { machine } = await Spectrum.open(fixture(fileName), { fileName });
    expect(machine.addOns).toEqual(["kempston"]);
    machine.runFrames(2);
    expect(machine.board.cpu.bc >> 8).toBe(0);
  });

  it("answers the very first read of port 31, and is then recorded in snapshots", async () => {
    const spectrum = await Spectrum.open();
    spectrum.machine.setJoystick(["up"]);
    expect(await topLine(spectrum, "PRINT IN 31")).toBe("8");
    for (const format of ["z80", "szx", "jszx"]) {
      expect((await Spectrum.open(spectrum.machine.snapshot(format))).machine.addOns).toEqual(["kempston"]);
    }
  });

  it("is not brought in by the ports at which programs watch the floating bus", async () => {
    const spectrum = await Spectrum.open();
    await command(spectrum, "PRINT IN 255;IN 10495;IN 16639;IN 4093;IN 1;IN 15");
    expect(spectrum.machine.addOns).toEqual([]);
  });

  it("stays out when it is refused, through a reset and a saved state, until it is left to the program", async () => {
    const { machine } = await Spectrum.open(fixture("kempston.szx"));
    machine.attach("kempston", false);
    machine.reset();
    machine.boot();
    const spectrum = await Spectrum.open(machine.snapshot("szx"));
    await command(spectrum, "PRINT IN 31");
    expect(spectrum.machine.addOns).toEqual([]);
    spectrum.machine.attach("kempston", "auto");
    await command(spectrum, "PRINT IN 31");
    expect(spectrum.machine.addOns).toEqual(["kempston"]);
  });
});

it("an AY address of 16 or more deselects the chip", async () => {
  const spectrum = await Spectrum.open(fixture("ay-register-16.bas"), { fileName: "ay.bas", machine: "128" });
  await spectrum.waitForReport();
  expect(spectrum.screen.lines().slice(0, 2)).toEqual(["15", "100"]);
});

it("the Kempston mouse comes when a program reads it, counts right and up, and has buttons that read 0", async () => {
  const spectrum = await Spectrum.open();
  const announced = [];
  spectrum.machine.on("device", (device) => announced.push(device));
  const reading = 'PRINT IN 64479;" ";IN 65503;" ";IN 64223';
  expect(await topLine(spectrum, reading)).toBe("0 0 255");
  spectrum.machine.moveMouse(10, 3, { left: true });
  expect(await topLine(spectrum, `CLS : ${reading}`)).toBe("10 253 253");
  spectrum.machine.moveMouse(-11, -5, { right: true });
  expect(await topLine(spectrum, `CLS : ${reading}`)).toBe("255 2 254");
  expect(announced).toEqual(["mouse"]);
});

it("an add-on that does not exist, or a value that means nothing, is refused", async () => {
  const { machine } = await Spectrum.open();
  expect(() => machine.attach("plotter")).toThrow("Use kempston, mouse, printer, ulaplus");
  expect(() => machine.attach("printer", "off")).toThrow('true or false, not "off"');
  expect(() => machine.moveMouse(1)).toThrow("a number of pixels, not undefined");
  expect(machine.addOns).toEqual([]);
});

describe("a machine that is using every add-on", () => {
  const LISTING = `10 OUT 48955,64: OUT 65339,1
    20 FOR i=0 TO 63: OUT 48955,i: OUT 65339,IN 64479+IN 31+i: LPRINT i: NEXT i`;
  const digest = (machine) => JSON.stringify(machine.board.capture().devices);

  async function started(machine) {
    const spectrum = await Spectrum.open(new TextEncoder().encode(LISTING), { fileName: "all.bas", machine });
    while (spectrum.machine.addOns.length < 4) spectrum.machine.runFrames(1);
    spectrum.machine.moveMouse(7, 0);
    return spectrum.machine;
  }

  it.each(["48", "128", "plus2a"])("goes on exactly on the %s from any moment, kept in any form", async (model) => {
    const whole = await started(model);
    let machine = whole.clone();
    const end = whole.board.frame + 24;
    for (let turn = 0; machine.board.frame < end; turn++) {
      machine.run(5000 + turn * 2711);
      const kept = [structuredClone(machine.capture()), machine.snapshot("jszx"), machine.snapshot("szx")][turn % 3];
      machine = (await Spectrum.open(kept)).machine;
      machine.run();
    }
    whole.runFrames(24);
    expect(await whole.printedText()).toMatch(/^0\n1\n/);
    expect(digest(machine)).toBe(digest(whole));
  });

  it("takes paper and palette back when it is rewound", async () => {
    const machine = await started("48");
    const history = new History(machine);
    machine.runFrames(13);
    const [frame, then] = [machine.board.frame, digest(machine)];
    machine.moveMouse(1, 1);
    machine.runFrames(30);
    expect(digest(machine)).not.toBe(then);
    history.seek(frame);
    expect(digest(machine).replace('"x":8,"y":255', '"x":7,"y":0')).toBe(then);
  });

  it("prints the same paper and shows the same picture in an RZX replay", async () => {
    const machine = await started("48");
    machine.run(30_000);
    const recorder = new RzxRecorder(machine);
    machine.runFrames(15);
    machine.moveMouse(50, 0);
    machine.runFrames(15);
    const replay = new Replay(recorder.finish());
    const played = (await replay.open()).machine;
    while (!replay.ended) played.run();
    expect(played.printout).toEqual(machine.printout);
    expect(Buffer.from(played.screen.picture().pixels).equals(Buffer.from(machine.screen.picture().pixels))).toBe(true);
  });

  it("is refused when a device's state has been spoilt", async () => {
    const state = (await started("48")).board.capture();
    state.devices.printer.row = new Uint8Array(3);
    const opened = Spectrum.open(writeSnapshot(state, "szx"));
    await expect(opened).rejects.toThrow(JszxError);
    await expect(opened).rejects.toThrow("devices.printer.row is missing or wrong");
  });

  it("tells other emulators of each in SZX's own chunks", async () => {
    const file = Buffer.from((await started("48")).snapshot("szx"));
    file.write("else", file.indexOf("jszx"));
    expect(readSnapshot(file).state.devices).toMatchObject({
      kempston: true,
      mouse: true,
      printer: true,
      ulaplus: { mode: 1 },
    });
  });
});

describe("the newer models", () => {
  it.each([
    ["pentagon", 71_680],
    ["tc2068", 69_888],
  ])("the %s has a frame of %i T-states", async (model, length) => {
    const { machine } = await Spectrum.open(undefined, { machine: model });
    expect(machine.run(length - 30)).toBe("limit");
    expect(machine.run(length)).toBe("frame");
  });

  it.each([
    ["128", "pentagon"],
    ["ts2068", "tc2068"],
  ])("a snapshot of the %s carries on in its editor on the %s", async (from, machine) => {
    const file = (await Spectrum.open(undefined, { machine: from })).machine.snapshot("z80");
    const spectrum = await Spectrum.open(file, { machine });
    await command(spectrum, "PRINT 6*7");
    expect([spectrum.machine.model.id, spectrum.screen.shows("42")]).toEqual([machine, true]);
  });

  it.each(["pentagon", "48"])("a program that calls TR-DOS on the %s is told that there is none", async (machine) => {
    const listing = new TextEncoder().encode('10 RANDOMIZE USR 15619: REM : LOAD "game"');
    const spectrum = await Spectrum.open(listing, { fileName: "boot.bas", machine });
    await spectrum.runFrames(50);
    expect(spectrum.notes).toEqual([expect.stringContaining("needs TR-DOS")]);
  });
});
