import { describe, expect, it } from "vitest";
import { boardOf, execute, HARDWARE, out } from "./hardware.ts";

const [BLACK, BLUE, RED, GREEN, YELLOW, WHITE] = [0, 1, 2, 4, 6, 7];
const LD_HL_A = [0x77];

/** Halts, ends the frame, and gives the colour of each pixel, counted from the paper's top left corner. */
function finishFrame(board) {
  execute(board, board.tstate, [0x76]);
  board.run();
  const { pixels, width } = board.picture();
  return (x, y) => {
    const at = ((y + 24) * width + x + width / 10) * 4;
    return (pixels[at] ? RED : 0) | (pixels[at + 1] ? GREEN : 0) | (pixels[at + 2] ? BLUE : 0);
  };
}

/** A board whose screen was prepared a frame ago. */
async function prepared(model, prepare, changes = {}) {
  const board = await boardOf(model, changes);
  prepare(board);
  finishFrame(board);
  return board;
}

describe("the border (btime)", () => {
  // One line above the paper, where the OUT is not contended.
  async function redStartsAt(model, end, changes?) {
    const board = await boardOf(model, changes);
    out(board, 0x00fe, RED, end - HARDWARE[model].line - 12);
    const colourAt = finishFrame(board);
    return [-16, -8, -1, 0, 7, 8, 16].find((x) => colourAt(x, -1) === RED);
  }

  it.each([
    ["48", 14339],
    ["128", 14365],
    ["plus2", 14365],
  ])(
    "of the %s changes at the first paper byte for an OUT that ends in the four T-states from %i",
    async (model, first) => {
      const starts = await Promise.all([-1, 0, 3, 4].map((offset) => redStartsAt(model, first + offset)));
      expect(starts).toEqual([-8, 0, 0, 8]);
    },
  );

  it("of a late 48K does so one T-state later", async () => {
    const starts = await Promise.all([14339, 14340].map((end) => redStartsAt("48", end, { lateTiming: true })));
    expect(starts).toEqual([-8, 0]);
  });
});

// stime counts T-states from 1, so it shows these as 14335 and 14361.
describe("a write to the first byte of the screen (stime)", () => {
  it.each([
    ["48", 14334],
    ["128", 14360],
  ])("of the %s is seen if its cycle starts at %i, and not one T-state later", async (model, last) => {
    const seen = async (start) => {
      const board = await prepared(model, (fresh) => fresh.poke(0x5800, RED | (YELLOW << 3)));
      execute(board, start - 4, LD_HL_A, { hl: 0x4000, a: 0xff });
      return finishFrame(board)(0, 0);
    };
    expect([await seen(last), await seen(last + 1)]).toEqual([RED, YELLOW]);
  });
});

it("an attribute that is rewritten between lines gives each line of its cell a colour (multicolour)", async () => {
  const board = await boardOf("48");
  const lines = [0, 1, 2, 3, 4, 5, 6, 7];
  for (const line of lines) execute(board, 14336 + line * 224 - 40, LD_HL_A, { hl: 0x5805, a: (7 - line) << 3 });
  const colourAt = finishFrame(board);
  expect(lines.map((line) => colourAt(40, line))).toEqual([7, 6, 5, 4, 3, 2, 1, 0]);
});

it("a write behind the beam shows in the next frame", async () => {
  const board = await boardOf("48");
  execute(board, 30000, LD_HL_A, { hl: 0x5800, a: GREEN << 3 });
  expect(finishFrame(board)(0, 0)).toBe(BLACK);
  expect(finishFrame(board)(0, 0)).toBe(GREEN);
});

it.each(["128", "plus2a"])("the %s can change screens between two lines", async (model) => {
  const board = await prepared(model, (fresh) => {
    out(fresh, 0x7ffd, 7, 100);
    fresh.poke(0xd800, WHITE << 3);
  });
  out(board, 0x7ffd, 8, 14362 + 3 * 228 + 150);
  const colourAt = finishFrame(board);
  expect([colourAt(0, 3), colourAt(0, 4)]).toEqual([BLACK, WHITE]);
});

// The widths were read from a real 128K and +2 with ptime, which counts T-states from 1.
it.each([
  [14358, 0],
  [14359, 16],
  [14360, 16],
  [14361, 32],
  [14368, 32],
  [14369, 48],
  [14376, 48],
  [14377, 64],
])("a change of screen whose I/O cycle starts at ptime's %i leaves %i pixels of the old one", async (start, width) => {
  const board = await prepared("128", (fresh) => {
    fresh.write(0x5800, new Array(32).fill(WHITE << 3));
    out(fresh, 0x7ffd, 8, 100);
  });
  out(board, 0x7ffd, 0, start - 1 - 8);
  const colourAt = finishFrame(board);
  expect([...Array(256).keys()].find((x) => colourAt(x, 0) === WHITE)).toBe(width);
});

it("FLASH swaps ink and paper every 16 frames", async () => {
  const board = await prepared("48", (fresh) => fresh.poke(0x5800, 0x80 | RED));
  const colours = Array.from({ length: 48 }, () => finishFrame(board)(0, 0)).join("");
  expect(colours).toMatch(/^0{15}2{16}0{16}2$/);
});

describe.each(["tc2048", "ts2068"])("the %s's video", (model) => {
  const inMode = async (mode, pokes) => {
    const board = await prepared(model, (fresh) => {
      for (const [address, byte] of pokes) fresh.poke(address, byte);
      out(fresh, 0x00ff, mode, 100);
    });
    return finishFrame(board);
  };

  it("shows the second screen in mode 1", async () => {
    const colourAt = await inMode(1, [
      [0x6000, 0x80],
      [0x7800, RED | (BLUE << 3)],
    ]);
    expect([colourAt(0, 0), colourAt(1, 0)]).toEqual([RED, BLUE]);
  });

  it("has an attribute for each line in mode 2", async () => {
    const colourAt = await inMode(2, [
      [0x6000, RED << 3],
      [0x6100, GREEN << 3],
    ]);
    expect([colourAt(0, 0), colourAt(0, 1)]).toEqual([RED, GREEN]);
  });

  it("alternates columns of the two screens in mode 6, with paper and border opposite to the ink", async () => {
    const colourAt = await inMode(6 | (BLUE << 3), [
      [0x4000, 0x80],
      [0x6000, 0x01],
    ]);
    expect([-1, 0, 1, 14, 15, 16].map((x) => colourAt(x, 0))).toEqual([YELLOW, BLUE, YELLOW, YELLOW, BLUE, YELLOW]);
  });
});
