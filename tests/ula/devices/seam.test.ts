import { describe, expect, it } from "vitest";
import { Scheduler } from "../../../src/ula/devices/scheduler.ts";
import { boardOf, input, out } from "../../conformance/hardware.ts";

describe("the port map", () => {
  it("ANDs the answers of two devices, and floats where none answers", async () => {
    const board = await boardOf("48");
    board.kempston = true;
    board.setJoystick(["right", "fire"]);
    board.setKeys(["CAPS"]);
    // Port 1E is both the joystick's and, being even, the keyboard's.
    expect([0x001f, 0xfe1e, 0x003f].map((port) => input(board, port, 100))).toEqual([0x11, 0x10, 0xff]);
  });

  it.each([
    ["48", 0x00ff],
    ["48", 0x00fe],
    ["128", 0x7ffd],
    ["plus2a", 0x7ffd],
    ["ts2068", 0x00fe],
  ])("on the %s gives port %i to each hook in turn, until it is taken away", async (model, port) => {
    const board = await boardOf(model);
    const seen = [];
    const remove = board.hookPorts({ write: (_, byte) => seen.push(["first", byte]), read: () => 5 });
    board.portHook = {
      lowByte: port & 0xff,
      write: (_, byte) => seen.push(["second", byte]),
      read: (_, byte) => byte * 2,
    };
    out(board, port, 1, 100);
    expect(input(board, port, 100)).toBe(10);
    remove();
    out(board, port, 2, 100);
    board.portHook = undefined;
    out(board, port, 3, 100);
    expect(seen.join(" ")).toBe("first,1 second,1 second,2");
  });
});

describe("timers", () => {
  it("go off once each, earliest first, and keep their time over the end of a frame", () => {
    const scheduler = new Scheduler(() => {});
    const fired = [];
    const [late, early, cancelled] = ["late", "early", "cancelled"].map((name) =>
      scheduler.timer((due) => fired.push(`${name} ${due}`)),
    );
    late.due = 1300;
    cancelled.due = 1100;
    early.due = 1200;
    cancelled.due = undefined;
    scheduler.advance(1000);
    scheduler.rebase(1000);
    expect([fired, scheduler.next]).toEqual([[], 200]);
    scheduler.advance(300);
    scheduler.advance(900);
    expect([fired, late.due]).toEqual([["early 200", "late 300"], undefined]);
  });

  it.each([false, "eager"])("that a port handler sets cut into the run (translate: %s)", async (translate) => {
    const board = await boardOf("48", {}, { translate });
    const times = [];
    const timer = board.scheduler.timer((due) => times.push(board.tstate - due));
    const write = (_port, _byte, tstate) => {
      timer.due = tstate + 5000;
    };
    board.hookPorts({ lowByte: 0x77, write });
    // OUT (77),A, and then a jump to itself, which takes 12 T-states.
    board.write(0x8000, [0xd3, 0x77, 0x18, 0xfe]);
    board.cpu.pc = 0x8000;
    board.tstate = 100;
    expect(board.run()).toBe("frame");
    expect(times).toHaveLength(1);
    expect(times[0]).toBeGreaterThanOrEqual(0);
    expect(times[0]).toBeLessThan(12);
  });
});

describe("the +2A's floating bus, where the gate array is not fetching", () => {
  const floating = (board, tstate) => input(board, 0x0ffd, tstate);
  const run = (board, tstate, code, registers) => {
    board.write(0x8000, code);
    Object.assign(board.cpu, { pc: 0x8000, ...registers });
    board.tstate = tstate;
    board.step();
  };

  it("holds the last byte that the CPU read or wrote in contended RAM, and no other", async () => {
    const board = await boardOf("plus2a");
    board.write(0x6000, [0x24]);
    run(board, 1000, [0x7e], { hl: 0x6000 });
    run(board, 1100, [0x77], { hl: 0x9000, a: 0x66 });
    expect(floating(board, 1200)).toBe(0x25);
    run(board, 1300, [0x77], { hl: 0x6001, a: 0x80 });
    board.restore(board.capture());
    expect(floating(board, 1400)).toBe(0x81);
  });

  it("holds a line's last attribute through the border, and the paper's last into the next frame", async () => {
    const board = await boardOf("plus2a");
    board.write(0x581f, [0x10]);
    board.write(0x5aff, [0x20]);
    board.write(0x6000, [0x30]);
    run(board, 1000, [0x7e], { hl: 0x6000 });
    expect(floating(board, 14365 + 150)).toBe(0x11);
    run(board, 14365 + 170, [0x7e], { hl: 0x6000 });
    expect(floating(board, 14365 + 190)).toBe(0x31);
    board.endFrame();
    expect(floating(board, 1000)).toBe(0x21);
  });
});
