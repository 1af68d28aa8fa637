import { describe, expect, it } from "vitest";
import { Debugger, HeatMap, inspectBasic, runUntil } from "../../src/debug/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { MODEL_IDS } from "../../src/ula/index.ts";
import { fingerprint, openCode, openHangman, openListing } from "./helpers.ts";

const PROGRAM = `10 DIM a(2,3): LET a(2,1)=7: LET n$="hi"
20 FOR i=1 TO 5 STEP 2: GO SUB 100: NEXT i
30 STOP
100 IF i=3 THEN GO SUB 200
110 RETURN
200 LET x=i*i: INPUT y
210 RETURN`;

const variables = (machine) =>
  Object.fromEntries(inspectBasic(machine).variables.map((each) => [each.name, each.value]));

describe("BASIC", () => {
  it.each(MODEL_IDS)("breaks, steps and shows its variables, loops and GO SUBs on the %s", async (model) => {
    const spectrum = await openListing(PROGRAM, { machine: model });
    const { machine } = spectrum;
    const calls = [
      { line: 100, statement: 2 },
      { line: 20, statement: 2 },
    ];
    await runUntil(spectrum, { kind: "line", line: 200 });
    expect(inspectBasic(machine)).toMatchObject({
      running: { line: 200, statement: 1 },
      loops: [{ name: "i", value: "3", limit: "5", step: "2", line: 20, statement: 1 }],
      calls,
    });
    expect(variables(machine)).toEqual({ "a(2,3)": "0, 0, 0, 7, 0, 0", n$: '"hi"', i: "3" });
    await runUntil(spectrum, "statement");
    expect(variables(machine).x).toBe("9");
    await spectrum.runFrames(20);
    expect(inspectBasic(machine)).toMatchObject({ running: { line: 200, statement: 2 }, calls });
    await spectrum.type("4\n");
    await spectrum.waitForReport();
    expect(inspectBasic(machine)).toMatchObject({ running: undefined, loops: [], calls: [] });
  });

  it("names an array's elements as BASIC does", async () => {
    const spectrum = await openListing('10 DIM a(2,3): LET a(2,1)=7: DIM w$(2,3): LET w$(2)="ab"');
    await spectrum.waitForReport();
    const [numbers, strings] = inspectBasic(spectrum.machine).variables.map((variable) => variable.elements());
    expect(numbers[3]).toEqual({ name: "a(2,1)", value: "7" });
    expect(strings[1]).toEqual({ name: "w$(2)", value: '"ab "' });
  });

  it("shows corrupt variables as far as they can be read", async () => {
    const spectrum = await openListing("10 LET a=1: LET b=2: POKE PEEK 23627+256*PEEK 23628+6,1");
    await spectrum.waitForReport();
    expect(inspectBasic(spectrum.machine)).toMatchObject({ variables: [{ name: "a", value: "1" }], damaged: true });
  });

  it("does not break when a line is only typed in", async () => {
    const spectrum = await openListing("10 STOP");
    await spectrum.waitForReport();
    let stops = 0;
    new Debugger(spectrum.machine, () => stops++).add({ kind: "statement" });
    await spectrum.type("10 PRINT 1\n");
    expect(stops).toBe(0);
  });

  it("says so when a line is never reached because the program lacks it", async () => {
    const spectrum = await openListing("10 STOP");
    await expect(runUntil(spectrum, { kind: "line", line: 15 })).rejects.toThrow(/9 STOP statement.*has no line 15/);
  });

  it("shares the time out among the lines", async () => {
    const spectrum = await openListing("10 PAUSE 300\n20 PAUSE 100");
    const heat = new HeatMap(spectrum.machine);
    await spectrum.waitForReport();
    await spectrum.runFrames(100);
    expect(heat.shares().get(10)).toBeCloseTo(0.75, 1);
    expect(heat.shares().get(20)).toBeCloseTo(0.25, 1);
  });
});

describe("machine code", () => {
  // CALL 8010; LD (A000),A; OUT (FE),A; IN A,(1F); JR $ ... and at 8010: LD B,0; DJNZ $; PUSH AF; POP AF; RET
  const CODE = [0xcd, 0x10, 0x80, 0x32, 0x00, 0xa0, 0xd3, 0xfe, 0xdb, 0x1f, 0x18, 0xfe, 0, 0, 0, 0];
  const PROGRAM = [...CODE, 0x06, 0x00, 0x10, 0xfe, 0xf5, 0xf1, 0xc9];
  const pcAfter = async (code, ...goals) => {
    const spectrum = await openCode(code);
    for (const goal of goals) await runUntil(spectrum, goal);
    return spectrum.machine.board.cpu.pc;
  };

  it.each([
    ["into a call", ["into"], 0x8010],
    ["over a call", ["over"], 0x8003],
    ["out of a routine", ["into", "into", "out"], 0x8003],
    ["to an address", [{ kind: "address", address: 0x8014 }], 0x8014],
    ["past a write", [{ kind: "write", address: 0xa000 }], 0x8006],
    ["past an OUT", [{ kind: "out", port: 0xfe }], 0x8008],
    ["past an IN", [{ kind: "in", port: 0x1f }], 0x800a],
  ])("runs %s", async (_, goals, pc) => {
    expect(await pcAfter(PROGRAM, ...goals)).toBe(pc);
  });

  it.each([
    ["a HALT and its interrupt", [0x76], 0x8001],
    ["a block copy that takes several frames", [0xed, 0xb1], 0x8002],
    ["the calculator's codes", [0xef, 0xa0, 0x02, 0x38], 0x8004],
  ])("steps over %s", async (_, code, pc) => {
    expect(await pcAfter(code, "over")).toBe(pc);
  });

  it("breaks at an address in whichever bank comes to be paged there", async () => {
    // Pages bank 3 in, and jumps to it.
    const spectrum = await openCode([0xf3, 0x01, 0xfd, 0x7f, 0x3e, 0x13, 0xed, 0x79, 0xc3, 0x00, 0xc0], {
      machine: "128",
    });
    await runUntil(spectrum, { kind: "address", address: 0xc002 });
    expect(spectrum.machine.board.latches.p7ffd).toBe(0x13);
  });

  it("refuses a breakpoint that cannot exist", async () => {
    const stops = new Debugger((await openCode([])).machine, () => {});
    expect(() => stops.add({ kind: "write", address: 70_000 })).toThrow(/no address 70000/);
    expect(() => stops.add({ kind: "line", line: 1.5 })).toThrow(/no line 1.5/);
    expect(stops.breakpoints).toEqual([]);
  });
});

it("changes nothing in the run, however often it stops", async () => {
  const [plain, watched] = [await openHangman(), await openHangman()];
  const causes = new Set();
  const stops = new Debugger(watched.machine, ({ kind }) => causes.add(kind));
  stops.add({ kind: "statement" });
  stops.add({ kind: "address", address: 0x0038 });
  stops.add({ kind: "write", address: 23_672 });
  stops.add({ kind: "in", port: 0xfe });
  for (const spectrum of [plain, watched]) {
    spectrum.machine.type("azp");
    await spectrum.runFrames(200);
  }
  expect(causes.size).toBe(4);
  expect(fingerprint(watched.machine) === fingerprint(plain.machine)).toBe(true);
});

it.each(MODEL_IDS)("on the %s, a write breakpoint passes over the ROM's test of memory", async (model) => {
  const { machine } = await Spectrum.open({ machine: model, wait: false });
  const stops = [];
  const stopper = new Debugger(machine, () => stops.push(machine.board.peek(30_000)));
  stopper.add({ kind: "write", address: 30_000 });
  for (const value of [7, 8]) {
    machine.type(`poke 30000,${value}\n`);
    machine.runFrames(600);
    machine.reset();
  }
  expect(stops).toEqual([7, 8]);
});
