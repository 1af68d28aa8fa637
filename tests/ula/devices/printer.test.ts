import { readFileSync } from "node:fs";
import fc from "fast-check";
import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { Spectrum } from "../../../src/index.ts";
import { Roll } from "../../../src/ula/devices/roll.ts";
import { jszx, scratch } from "../../cli/jszx.ts";
import { boardOf, input, out } from "../../conformance/hardware.ts";
import { command, pattern } from "../../machine/helpers.ts";

const listing = (text, options) => Spectrum.open(new TextEncoder().encode(text), { fileName: "p.bas", ...options });
const isBlack = ({ pixels }, x, y) => pixels[(y * 256 + x) * 4] === 0;

it.each(["48", "ts2068", "128", "plus2a"])("COPY's paper equals the screen dot for dot on the %s", async (model) => {
  const spectrum = await listing("10 PAUSE 25: COPY", { machine: model });
  await spectrum.runFrames(10);
  const screen = pattern(6144).map((byte, at) => byte ^ (at >> 5));
  spectrum.machine.poke(0x4000, screen);
  expect((await spectrum.waitForReport()).text).toBe("0 OK, 10:2");
  const paper = await spectrum.machine.printedPicture();
  expect([paper.width, paper.height]).toEqual([256, 176]);
  let wrong = 0;
  for (let y = 0; y < 176; y++) {
    for (let x = 0; x < 256; x++) {
      const byte = screen[((y & 0xc0) << 5) | ((y & 7) << 8) | ((y & 0x38) << 2) | (x >> 3)];
      if (isBlack(paper, x, y) !== ((byte & (0x80 >> (x & 7))) !== 0)) wrong++;
    }
  }
  expect(wrong).toBe(0);
});

it.each(["16", "48", "tc2048", "ts2068", "tc2068", "128", "plus2", "plus2a", "pentagon"])(
  "LPRINT and LLIST come out as text on the %s",
  async (machine) => {
    const spectrum = await listing('10 LPRINT "£5 each": LPRINT\n20 LLIST 20', { machine });
    await spectrum.waitForReport();
    expect((await spectrum.machine.printedText()).replace(/ +/g, " ")).toBe("£5 each\n\n 20>LLIST 20\n");
  },
);

it.each(["48", "ts2068", "tc2068"])("every letter and digit that the %s prints is read back", async (machine) => {
  const text = "abcdefghijklmnopqrstuvwxyz012345ABCDEFGHIJKLMNOPQRSTUVWXYZ6789";
  const spectrum = await listing(`10 LPRINT "${text}"`, { machine });
  await spectrum.waitForReport();
  expect((await spectrum.machine.printedText()).replaceAll("\n", "")).toBe(text);
});

it("the +2A's serial port prints too", async () => {
  const spectrum = await Spectrum.open(undefined, { machine: "plus2a" });
  await command(spectrum, 'FORMAT LPRINT "r": LPRINT "by wire"');
  expect(await spectrum.machine.printedText()).toBe("by wire\n");
});

it.each(["48", "ts2068", "128", "plus2a"])("nothing hangs on the %s when the printer is refused", async (machine) => {
  const spectrum = await listing('10 LPRINT "lost": LLIST', { machine, prepare: (m) => m.attach("printer", false) });
  expect((await spectrum.waitForReport()).text).toBe("0 OK, 10:2");
  expect(await spectrum.machine.printedText()).toBe("");
});

it("paper outlasts a reset, and tearing it off leaves what was handed out as it was", async () => {
  const spectrum = await Spectrum.open();
  const { machine } = spectrum;
  await command(spectrum, 'LPRINT "one"');
  machine.reset();
  machine.boot();
  await command(spectrum, 'LPRINT INVERSE 1;"two too"');
  const torn = machine.printout;
  machine.tearOffPaper();
  await command(spectrum, 'LPRINT "three"');
  expect([await machine.printedText(torn), await machine.printedText()]).toEqual(["one\ntwo too\n", "three\n"]);
});

describe("a program's own driver", () => {
  /** Whether a bit of port FB comes up before long. */
  const comesUp = (board, bit) => Array.from({ length: 4000 }).some(() => input(board, 0x00fb) & bit);

  it("that only counts the starts of rows feeds blank paper", async () => {
    const board = await boardOf("48", { devices: { printer: true } });
    for (let row = 0; row < 4; row++) {
      out(board, 0x00fb, 0);
      expect(comesUp(board, 0x80)).toBe(true);
    }
    out(board, 0x00fb, 4);
    expect(board.devices.get("printer").printout.dots).toEqual(new Uint8Array(3 * 32));
  });

  it("that prints a picture of any height does not put the text after it out of step", async () => {
    const spectrum = await Spectrum.open();
    await command(spectrum, 'LPRINT "Total": LPRINT "42"');
    const { dots, sent } = spectrum.machine.printout;
    for (let rows = 9; rows < 16; rows++) {
      const text = await spectrum.machine.printedText({ dots: Uint8Array.of(...pattern(rows * 32), ...dots), sent });
      expect(text).toMatch(/^▒+\nTotal\n42\n$/);
    }
  });
});

describe("what is sent to an Epson", () => {
  const sending = (sent) => ({ dots: new Uint8Array(), sent: Uint8Array.from(sent) });

  it.each([
    ["a\rb\nc\r\nd\n\re", "a\nb\nc\nd\ne\n"],
    ["a\r\n\r\nb\r\r", "a\n\nb\n\n"],
    ["\x1b@\x1bE\x1b-1bold\x1b-0\tx\xa0", "bold    x?\n"],
  ])("%j reads as %j", async (sent, text) => {
    const { machine } = await Spectrum.open(undefined, { wait: false });
    expect(await machine.printedText(sending(Buffer.from(sent, "latin1")))).toBe(text);
  });

  it("gives text with no control characters and a whole picture, whatever it is", async () => {
    const { machine } = await Spectrum.open(undefined, { wait: false });
    const byte = fc.oneof(fc.constantFrom(0x1b, 0x1b, 10, 13, 0, 1, ...Buffer.from("KL*3")), fc.nat(255));
    for (const sent of fc.sample(fc.array(byte, { maxLength: 200, size: "max" }), { seed: 5, numRuns: 60 })) {
      expect(await machine.printedText(sending(sent))).toMatch(/^[\P{Cc}\n]*$/u);
      const { height, pixels } = await machine.printedPicture(sending(sent));
      expect([Number.isInteger(height), pixels.length]).toEqual([true, height * 256 * 4]);
    }
  });
});

it("a tune that writes to the AY's port A prints nothing", async () => {
  const board = await boardOf("128");
  out(board, 0xfffd, 14, 100);
  for (const byte of pattern(60)) {
    out(board, 0xbffd, byte, 100);
    board.run();
  }
  expect(board.devices.get("printer")).toBeUndefined();
});

it("a game that waits on the +2A's floating bus in every frame always finds BUSY high", async () => {
  const board = await boardOf("plus2a");
  const bits = new Set();
  for (let frame = 0; frame < 20; frame++) {
    for (let tstate = 100; tstate < 60_000; tstate += 200) bits.add(input(board, 0x0ffd, tstate) & 1);
    board.endFrame();
  }
  expect([...bits]).toEqual([1]);
});

it("a roll takes no more than it can hold, and never changes bytes that it was given", () => {
  const roll = new Roll(4);
  roll.add([1, 2]);
  const early = roll.bytes;
  roll.add([3]);
  const late = roll.bytes;
  roll.bytes = early;
  expect([roll.add([8, 9]), roll.add([7])]).toEqual([true, false]);
  expect([[...late], [...roll.bytes]]).toEqual([
    [1, 2, 3],
    [1, 2, 8, 9],
  ]);
});

describe("jszx run", () => {
  const PRINTS = ["run", "--type", 'lprint "Hi"\\n'];

  it("writes the paper as a picture and as text", async () => {
    const path = scratch();
    const { status, stderr } = await jszx(...PRINTS, "--printer", path("p.png"), "--printer", path("p.txt"));
    const { width, height } = decode(readFileSync(path("p.png")));
    expect([status, stderr, width, height, readFileSync(path("p.txt"), "utf8")]).toEqual([0, "", 256, 8, "Hi\n"]);
  });

  it.each(["48", "plus3"])("waits for a COPY that is typed last on the %s", async (model) => {
    const path = scratch()("p.png");
    const { stderr } = await jszx("run", "--machine", model, "--type", "circle 99,99,50: copy\n", "--printer", path);
    expect([stderr, decode(readFileSync(path)).height]).toEqual(["", 176]);
  });

  it("says that the program printed, when the paper is not asked for", async () => {
    expect((await jszx(...PRINTS)).stderr).toMatch(/The program printed.*--printer/);
  });

  it("keeps a joystick interface out with --joystick none", async () => {
    const ask = ["run", "--type", "print in 31=0\\n"];
    const firstLine = async (...flags) => (await jszx(...ask, ...flags)).stdout.split("\n")[0];
    expect([await firstLine(), await firstLine("--joystick", "none")]).toEqual(["1", "0"]);
  });
});
