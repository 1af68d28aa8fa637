import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { GifRecorder, Spectrum } from "../../../src/index.ts";
import { boardOf, execute, input, out } from "../../conformance/hardware.ts";
import { lacks } from "../../needs.ts";

const [RED, GREEN, BLUE] = [0x1c, 0xe0, 0x03];

/** The colour of a pixel as rrggbb, counted from the paper's top left corner. */
function colours({ pixels, width }) {
  return (x, y) => Buffer.from(pixels.slice(((y + 24) * width + x + width / 10) * 4).subarray(0, 3)).toString("hex");
}

function finishFrame(board) {
  execute(board, board.tstate, [0x76]);
  board.run();
  return colours(board.picture());
}

describe("ULAplus", () => {
  function setRegister(board, register, value, tstate = 100) {
    out(board, 0xbf3b, register, tstate);
    out(board, 0xff3b, value);
  }

  async function withPalette(model, entries) {
    const board = await boardOf(model, {}, { autoAttach: true });
    setRegister(board, 64, 1);
    for (const [entry, value] of Object.entries(entries)) setRegister(board, Number(entry), value);
    return board;
  }

  it("takes ink and paper from the group that FLASH and BRIGHT choose, and the border from the first", async () => {
    const board = await withPalette("48", { [32 + 1]: RED, [32 + 8 + 2]: 0b010_101_01, 8: BLUE });
    board.write(0x4000, [0x80]);
    board.write(0x5800, [0x80 | (2 << 3) | 1]);
    for (let frame = 0; frame < 20; frame++) {
      const at = finishFrame(board);
      expect([at(0, 0), at(1, 0), at(-1, 0)]).toEqual(["ff0000", "b6496d", "0000ff"]);
    }
  });

  it("shows a change of colour, and being switched off, from where the beam is", async () => {
    const board = await withPalette("48", { 8: RED });
    setRegister(board, 8, GREEN, 14336 + 50 * 224 - 70);
    setRegister(board, 64, 0, 14336 + 100 * 224 - 70);
    const at = finishFrame(board);
    expect([49, 50, 99, 100].map((y) => at(9, y))).toEqual(["ff0000", "00ff00", "00ff00", "000000"]);
    expect(finishFrame(board)(9, 0)).toBe("000000");
  });

  it("colours the Timex modes", async () => {
    const board = await withPalette("tc2048", { 3: RED, [16 + 1]: GREEN, [16 + 8 + 6]: BLUE });
    board.write(0x4100, [0x80]);
    board.write(0x6100, [0x03]);
    out(board, 0x00ff, 0x02, 200);
    expect(finishFrame(board)(0, 1)).toBe("ff0000");
    out(board, 0x00ff, 0x06 | (1 << 3), 200);
    const at = finishFrame(board);
    expect([at(0, 1), at(1, 1), at(15, 1), at(-1, 1)]).toEqual(["00ff00", "0000ff", "00ff00", "0000ff"]);
  });

  it("reads back, has a grey mode, and has ports that wait as the ULA's does", async () => {
    const board = await withPalette("48", { 8: 0x5a });
    expect(input(board, 0xff3b, 100)).toBe(0x5a);
    expect(out(board, 0xbf3b, 8, 14335 - 9)).toBe(out(board, 0xbffe, 0, 14335 - 9));
    expect(out(board, 0xbf3b, 8, 14335 - 9)).toBe(18);
    setRegister(board, 64, 3);
    finishFrame(board);
    expect(finishFrame(board)(-1, -1)).toBe("5a5a5a");
  });

  it("comes back from an SZX file", async () => {
    const file = readFileSync(new URL("../fixtures/ulaplus.szx", import.meta.url));
    const { machine } = await Spectrum.open(file);
    const at = file.indexOf("PLTT") + 10;
    expect(machine.board.capture().devices.ulaplus).toMatchObject({
      mode: 1,
      palette: new Uint8Array(file.subarray(at, at + 64)),
    });
  });

  it("colours an SCR file that has a palette", async () => {
    const file = new Uint8Array(6976);
    file[6912 + 8] = GREEN;
    const spectrum = await Spectrum.open(file, { fileName: "plus.scr" });
    expect(colours(spectrum.screen.picture())(0, 0)).toBe("00ff00");
  });

  it.skipIf(lacks("convert"))("keeps its colours in a GIF", async () => {
    const spectrum = await Spectrum.open();
    const pieces = [];
    const gif = new GifRecorder(spectrum.machine, (bytes) => pieces.push(bytes.slice()));
    await spectrum.type("OUT 48955,64: OUT 65339,1: FOR i=0 TO 15: OUT 48955,i: OUT 65339,i*15+7: NEXT i\n");
    await spectrum.runFrames(30);
    gif.finish();
    const last = ["gif:-", "-coalesce", "-delete", "0--2", "-depth", "8", "rgba:-"];
    const decoded = execFileSync("convert", last, { input: Buffer.concat(pieces) });
    expect(decoded.equals(Buffer.from(spectrum.screen.picture().pixels))).toBe(true);
  });
});

describe("snow", () => {
  /** The first two bytes that the top line shows, when a NOP starts at a T-state. They are given as offsets in the display file. */
  async function shown(model, tstate, { i = 0x40, pc = 0x8000, bank = 0 } = {}) {
    const board = await boardOf(model);
    out(board, 0x7ffd, bank, 100);
    board.write(
      0x4000,
      Array.from({ length: 128 }, (_, offset) => offset + 1),
    );
    board.write(0x5800, Array(128).fill(7));
    execute(board, tstate, [0x00], { i, r: 0x80 | 0x54, pc });
    board.cpu.i = 0;
    const at = finishFrame(board);
    const byte = (column) =>
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((bits, x) => 2 * bits + (at(8 * column + x, 0) !== "000000"), 0);
    return [byte(0) - 1, byte(1) - 1];
  }

  it.each([
    ["48", 14336],
    ["128", 14362],
  ])("on the %s sends the first of two cells to R's address, or makes the second repeat it", async (model, first) => {
    const cells = await Promise.all([-1, 0, 1, 2, 3].map((later) => shown(model, first + later)));
    expect(cells.join(" ")).toBe("0,1 84,1 0,1 0,0 0,1");
  });

  it("needs I to point into contended RAM, whatever is paged there", async () => {
    expect(await shown("48", 14336, { i: 0x3f })).toEqual([0, 1]);
    expect(await shown("128", 14362, { i: 0xfe, bank: 4 })).toEqual([0, 1]);
    expect(await shown("128", 14362, { i: 0xfe, bank: 3 })).toEqual([0x54, 1]);
  });

  it("does not come from code in contended RAM, or on a +2A", async () => {
    expect(await shown("48", 14336, { pc: 0x6000 })).toEqual([0, 1]);
    expect(await shown("plus2a", 14365)).toEqual([0, 1]);
  });
});
