import { describe, expect, it } from "vitest";
import { boardOf, execute, input, out } from "./hardware.ts";

/** IN A,(C) samples the bus in the last of its 12 T-states. */
const SAMPLED_AFTER = 11;

async function withPattern(model, changes = {}) {
  const board = await boardOf(model, changes);
  board.write(0x4000, [0x00, 0x02, 0x04]);
  board.write(0x5800, [0x40, 0x42, 0x44]);
  return board;
}
const busFrom = (board, first, count, port = 0x00ff) =>
  Array.from({ length: count }, (_, n) => input(board, port, first + n - SAMPLED_AFTER));

describe("the floating bus (floatspy, ULA test 3)", () => {
  it.each([
    ["48", {}, 14338],
    ["48", { lateTiming: true }, 14339],
    ["128", {}, 14364],
    ["plus2", {}, 14364],
  ])(
    "of the %s %j gives bitmap, attribute, bitmap, attribute and four rests from %i",
    async (model, changes, first) => {
      const bus = busFrom(await withPattern(model, changes), first - 1, 11);
      expect(bus).toEqual([0xff, 0x00, 0x40, 0x02, 0x42, 0xff, 0xff, 0xff, 0xff, 0x04, 0x44]);
    },
  );

  it("is idle beside and below the paper", async () => {
    const board = await withPattern("48");
    expect(new Set([...busFrom(board, 14338 + 124, 100), ...busFrom(board, 14338 + 192 * 224, 8)])).toEqual(
      new Set([0xff]),
    );
  });

  it("of the 128K follows the screen that is on show", async () => {
    const board = await withPattern("128");
    out(board, 0x7ffd, 0x0f, 100);
    board.poke(0xc000, 0x77);
    expect(busFrom(board, 14364, 1)).toEqual([0x77]);
  });

  it("of the +2A shows only on ports 0000 xxxx xxxx xx01, with bit 0 set, until paging is locked", async () => {
    const board = await withPattern("plus2a");
    expect(busFrom(board, 14361, 16, 0x0ffd)).toEqual(expect.arrayContaining([0x01, 0x41, 0x03, 0x43]));
    expect(new Set(busFrom(board, 14361, 16))).toEqual(new Set([0xff]));
    out(board, 0x7ffd, 0x20, 100);
    expect(new Set(busFrom(board, 14361, 16, 0x0ffd))).toEqual(new Set([0xff]));
  });

  it("is absent on a Timex", async () => {
    expect(new Set(busFrom(await withPattern("tc2048"), 14320, 16, 0x00fd))).toEqual(new Set([0xff]));
  });

  it("is latched by a read of 7FFD on the 128K (fusetest)", async () => {
    const board = await withPattern("128");
    input(board, 0x3ffd, 14366 - SAMPLED_AFTER);
    expect(board.capture().ports.p7ffd).toBe(0x02);
  });
});

describe("contention that is not a memory access", () => {
  it.each([
    [0x00ff, 4],
    [0x00fe, 9],
    [0x40fe, 10],
    [0x40ff, 16],
  ])("makes an I/O cycle on port %i at 14335 take %i T-states (iocontention)", async (port, length) => {
    expect(execute(await boardOf("48"), 14335 - 8, [0xed, 0x78], { bc: port }) - 8).toBe(length);
  });

  it("holds up INC BC when I points into the screen (IR contention)", async () => {
    const board = await boardOf("48");
    expect([0x3f, 0x40].map((i) => execute(board, 14335 - 4, [0x03], { i }))).toEqual([6, 12]);
  });

  it("follows the byte after a HALT (HALT2INT)", async () => {
    const board = await boardOf("48");
    const haltCycle = (pc) => execute(board, 14335, [0], { pc, halted: true });
    expect([0x7fff, 0x8000].map(haltCycle)).toEqual([10, 4]);
  });
});

describe("the interrupt", () => {
  const ready = { iff1: true, iff2: true, im: 1, sp: 0x7000 };

  it.each([
    ["48", 32],
    ["128", 36],
    ["plus2a", 32],
    ["ts2068", 32],
  ])("of the %s lasts %i T-states", async (model, length) => {
    const board = await boardOf(model);
    expect([length - 1, length].map((tstate) => execute(board, tstate, [0], ready))).toEqual([13, 4]);
  });

  it.each([
    ["EI", 0xfb],
    ["DD", 0xdd],
    ["FD", 0xfd],
  ])("is missed during a run of %s that outlasts it (int_skip, EIHALT)", async (_, opcode) => {
    const board = await boardOf("48");
    execute(board, 69880, new Array(20).fill(opcode), ready);
    while (board.frame === 0) board.run();
    board.run(100);
    expect(board.cpu.iff1).toBe(true);
  });

  it("of a late 48K lasts a T-state longer (Butler)", async () => {
    const board = await boardOf("48", { lateTiming: true });
    expect([32, 33].map((tstate) => execute(board, tstate, [0], ready))).toEqual([13, 4]);
  });

  it.each([
    ["NOP", [0x00], 4, 0x38],
    ["BIT 0,B", [0xcb, 0x40], 8, 0x38],
    ["POP DE", [0xd1], 10, 0x8002],
  ])(
    "of a late 48K is seen at its first T-state only after opcode fetches: %s (Butler)",
    async (_, code, length, pc) => {
      const board = await boardOf("48", { lateTiming: true });
      execute(board, 69888 - length, code, ready);
      board.step();
      expect(board.cpu.pc).toBe(pc);
    },
  );

  it("clears P/V straight after LD A,I", async () => {
    const board = await boardOf("48");
    execute(board, 69880, [0xed, 0x57], ready);
    expect(board.cpu.f & 4).toBe(4);
    board.step();
    expect([board.cpu.pc, board.cpu.f & 4]).toEqual([0x38, 0]);
  });

  it("is blocked by bit 6 of a Timex's port FF", async () => {
    const board = await boardOf("tc2048");
    out(board, 0x00ff, 0x40, 100);
    expect(execute(board, 0, [0], ready)).toBe(4);
  });
});

describe("port FE with no key and no tape, after OUTs of 00, 08 and 10", () => {
  it.each([
    ["48", {}, [0xbf, 0xbf, 0xff]],
    ["48", { issue2: true }, [0xbf, 0xff, 0xff]],
    ["128", {}, [0xbf, 0xbf, 0xff]],
    ["plus2a", {}, [0xbf, 0xbf, 0xbf]],
    ["ts2068", {}, [0x5f, 0x5f, 0x5f]],
  ])("on the %s %j", async (model, changes, expected) => {
    const board = await boardOf(model, changes);
    const readings = [0x00, 0x08, 0x10].map((byte) => {
      out(board, 0x00fe, byte, 100);
      return input(board, 0x00fe);
    });
    expect(readings).toEqual(expected);
  });
});
