import { describe, expect, it } from "vitest";
import {
  History,
  MODEL_IDS,
  Profiler,
  Replay,
  RzxRecorder,
  Spectrum,
  TimeoutError,
  traceInstructions,
} from "../../src/index.ts";
import { fixture, multiplyTStates, openBytes, openRoutines } from "./helpers.ts";

const failure = (promise) =>
  promise.then(
    () => expect.fail("It returned."),
    (error) => error,
  );

describe("a call", () => {
  it.each([true, false, "eager"])(
    "gives every product and the data sheet's T-states, with translate %s",
    async (translate) => {
      const spectrum = await openRoutines({ translate });
      for (let input = 0; input < 0x10000; input += translate === true ? 1 : 97) {
        const [h, e] = [input >> 8, input & 0xff];
        const { registers, tstates } = await spectrum.call("multiply", { h, e });
        if (registers.hl !== h * e || tstates !== multiplyTStates(h))
          expect.fail(`${h}*${e}: ${registers.hl}, ${tstates}`);
      }
      expect(spectrum.machine.board.frame).toBeGreaterThan(2);
    },
  );

  it.each(MODEL_IDS.filter((id) => id !== "16"))(
    "takes the same time on the %s, and BASIC goes on after it",
    async (machine) => {
      const spectrum = await openRoutines({ machine });
      const { registers, tstates } = await spectrum.call("multiply", { h: 13, e: 11, iy: 0, ix: 0 });
      // The TS2068 keeps its stack in contended memory.
      const slack = spectrum.machine.board.cpu.sp < 0x8000 ? 12 : 0;
      expect(registers.hl).toBe(143);
      expect(tstates - multiplyTStates(13)).toBeGreaterThanOrEqual(0);
      expect(tstates - multiplyTStates(13)).toBeLessThanOrEqual(slack);
      await spectrum.type("print 6*7\n");
      expect(spectrum.screen.lines()[0]).toBe("42");
    },
  );

  it("counts contention as the 48K's pattern of 6,5,4,3,2,1,0,0 does, wherever the beam is", async () => {
    // LD A,n; INC BC; LD (HL),A; RET, at 6000 with HL in the screen, as machine cycles: [contended, T-states].
    const cycles = [
      [1, 4],
      [1, 3],
      [1, 4],
      [0, 2],
      [1, 4],
      [1, 3],
      [1, 4],
      [0, 3],
      [0, 3],
    ];
    const delayAt = (t) => {
      const [line, column] = [Math.floor((t - 14_335) / 224), (t - 14_335) % 224];
      return t >= 14_335 && line < 192 && column < 128 ? [6, 5, 4, 3, 2, 1, 0, 0][column % 8] : 0;
    };
    const spectrum = await openBytes([0x3e, 1, 0x03, 0x77, 0xc9], 0x6000);
    spectrum.setRegisters({ i: 0 });
    const seen = new Set();
    for (const start of [1000, ...Array.from({ length: 260 }, (_, i) => 14_300 + i), 57_200, 60_000]) {
      spectrum.machine.board.tstate = start;
      const expected =
        cycles.reduce((t, [isContended, length]) => t + (isContended ? delayAt(t) : 0) + length, start) - start;
      const profiler = new Profiler(spectrum);
      const { tstates } = await spectrum.call(0x6000, { hl: 0x4000 });
      profiler.dispose();
      expect([start, tstates, profiler.routines()[0].contention]).toEqual([start, expected, expected - 30]);
      seen.add(tstates);
    }
    expect([Math.min(...seen), seen.size > 10]).toEqual([30, true]);
  });

  it("does not count an interrupt that follows EI and RET", async () => {
    const spectrum = await openBytes([0xfb, 0xc9]);
    for (let start = 69_870; start < 69_888 + 20; start++) {
      spectrum.machine.board.tstate = start % 69_888;
      expect(await spectrum.call(0x8000)).toMatchObject({ tstates: 14, registers: { iff1: true } });
    }
  });

  it("has interrupts off, however long it takes", async () => {
    // DEC BC; LD A,B; OR C; JR NZ; RET
    const spectrum = await openBytes([0x0b, 0x78, 0xb1, 0x20, 0xfb, 0xc9]);
    const frames = spectrum.peek("FRAMES");
    expect((await spectrum.call(0x8000, { bc: 0 })).tstates).toBe(65_536 * 26 - 5 + 10);
    expect([spectrum.peek("FRAMES"), spectrum.registers.iff1]).toEqual([frames, true]);
  });

  it("takes registers by any of their names", async () => {
    const spectrum = await openBytes([0xd9, 0xc9]);
    const values = { "HL'": 0x1234, altB: 1, "c'": -1, IXH: 5, xl: 6, A: 7, f: 0, carry: true, ZF: 1 };
    expect((await spectrum.call(0x8000, values)).registers).toMatchObject({
      ...{ hl: 0x1234, h: 0x12, bc: 0x01ff, ix: 0x0506, ixl: 6, af: 0x0741, carry: true, zero: true, sign: false },
    });
  });

  it("reaches the ROM by name, and arguments on the stack", async () => {
    // POP DE; POP HL; PUSH HL; PUSH DE; RET
    const spectrum = await openBytes([0xd1, 0xe1, 0xe5, 0xd5, 0xc9]);
    await spectrum.call("CLS");
    expect(spectrum.screen.text().trim()).toBe("");
    spectrum.poke(0x9000, [0x34, 0x12]);
    expect((await spectrum.call(0x8000, { sp: 0x9000 })).registers.hl).toBe(0x1234);
  });

  it("keeps its stack out of code that was loaded over BASIC's", async () => {
    const code = Uint8Array.from({ length: 0x200 }, (_, i) => [0xe5, 0xe1, 0xc9][i] ?? 0xaa);
    const spectrum = await openBytes(code, 0xfe00);
    await spectrum.call(0xfe00);
    expect(spectrum.read(0xfe00, 0x200)).toEqual(code);
  });

  it("may jump by PUSH and RET, within its code or to the ROM", async () => {
    const spectrum = await openBytes([0xe5, 0xc9, 0x3c, 0xc9]);
    expect((await spectrum.call(0x8000, { hl: 0x8002, a: 1 })).registers.a).toBe(2);
    await spectrum.call(0x8000, { hl: spectrum.addressOf("CLS") });
    expect(spectrum.screen.text().trim()).toBe("");
  });

  it("waits for the one before it", async () => {
    const spectrum = await openRoutines();
    const results = await Promise.all([3, 4, 5].map((h) => spectrum.call("multiply", { h, e: h })));
    expect(results.map(({ registers }) => registers.hl)).toEqual([9, 16, 25]);
  });

  it("has its turn though the calls before it were refused or aborted", async () => {
    const spectrum = await openRoutines({ wait: false });
    const call = (h, options) => spectrum.call("multiply", { h, e: 2 }, options);
    const results = await Promise.allSettled([call(1), call(256), call(2, AbortSignal.abort()), call(3)]);
    expect(results.map(({ value, reason }) => value?.registers.hl ?? reason.name)).toEqual([
      2,
      "JszxError",
      "AbortError",
      6,
    ]);
    expect((await call(4)).registers.hl).toBe(8);
  });

  it("gives every register as the machine has it", async () => {
    const spectrum = await openBytes([0xed, 0x5e, 0x3c, 0xc9]);
    const names = ["af", "bc", "de", "hl", "altAf", "altBc", "altDe", "altHl", "ix", "iy"];
    const given = Object.fromEntries(names.map((name, index) => [name, 0xa1b2 + index * 0x303]));
    const { registers } = await spectrum.call(0x8000, { ...given, i: 0x9a, r: 0xf0 });
    expect(registers).toMatchObject({ ...given, af: 0xa2a0, i: 0x9a, r: 0xf4, im: 2, iff1: false, iff2: false });
    expect({ ...registers, iff1: 0, iff2: 0 }).toEqual({ ...spectrum.registers, iff1: 0, iff2: 0 });
  });

  it("can be rewound and recorded", async () => {
    const spectrum = await openRoutines();
    const { machine } = spectrum;
    const [history, recorder] = [new History(machine), new RzxRecorder(machine)];
    await spectrum.runFrames(2);
    await spectrum.call("square", { h: 12 });
    await spectrum.runFrames(3);
    const replay = new Replay(recorder.finish());
    const replayed = await replay.open();
    await replayed.waitFor(() => replay.ended);
    const { registers } = spectrum;
    history.seek(history.firstFrame);
    expect(spectrum.peek("result")).toBe(0xfe);
    history.seek(history.lastFrame + 1);
    expect([spectrum.peek("result"), spectrum.registers, replayed.peek(0x8015)]).toEqual([144, registers, 144]);
  });
});

describe("a call fails, with where it was and its last instructions, if the routine", () => {
  it.each([
    [
      "loops",
      [0x3c, 0x18, 0xfd],
      "no-return",
      /did not return in 1 emulated seconds: it is at \$800[01]\. .*inc a\n {2}8001 {2}jr \$8000/s,
    ],
    [
      "halts",
      [0x3c, 0x76],
      "no-return",
      /the HALT at \$8001 has interrupts off\. .*:\n {2}8000 {2}inc a\n {2}8001 {2}halt$/,
    ],
    ["jumps to nothing", [0xc3, 0, 0xc0], "no-return", /empty memory at \$C000\. .*:\n {2}8000 {2}jp \$C000$/],
    ["was made for a lower address", [0xcd, 4, 0x70, 0xc9, 0xc9], "no-return", /empty memory at \$7004/],
    ["resets", [0x3c, 0xc7], "no-return", /address 0, .*:\n {2}8000 {2}inc a\n {2}8001 {2}rst \$00$/],
    [
      "raises an error",
      [0x3c, 0xcf, 0x0a],
      "no-return",
      /RST 8 at \$8001 .*"B Integer out of range".*\n {2}8001 {2}rst \$08$/s,
    ],
    [
      "pushes too much",
      [0xe5, 0x3c, 0xc9],
      "unbalanced-stack",
      /RET at \$8002 has 2 bytes more pushed than popped, and goes to \$008F.*push hl\n.*inc a\n.*ret$/s,
    ],
    ["pops too much", [0xe1, 0xc9], "unbalanced-stack", /RET at \$8001 has 2 bytes more popped than pushed/],
    [
      "pushes on one path",
      [0xb7, 0x28, 1, 0xe5, 0xc0, 0xc9],
      "unbalanced-stack",
      /RET at \$8004 has 2 bytes more pushed/,
    ],
    ["calls one that pushes", [0xcd, 4, 0x80, 0xc9, 0xe5, 0xc9], "unbalanced-stack", /RET at \$8005 .*call \$8004/s],
    [
      "takes an argument off",
      [0xe1, 0xd1, 0xe9],
      "unbalanced-stack",
      /it returned with 2 bytes more popped than pushed.*jp \(hl\)$/s,
    ],
  ])("%s", async (_, code, kind, message) => {
    const spectrum = await openBytes([...code, 0xc9]);
    const error = await failure(spectrum.call(0x8000, { hl: 143, a: 1 }, { timeout: 1 }));
    expect(error).toBeInstanceOf(TimeoutError);
    expect([error.code, error.message]).toEqual([kind, expect.stringMatching(message)]);
    expect((await spectrum.call(0x8000 + code.length)).tstates).toBe(10);
  });

  it.each([
    ["earlier calls", false],
    ["a poke between calls", true],
  ])("goes wrong only because of what was left in memory by %s", async (_cause, isPoked) => {
    // LD HL,9000; DEC (HL); RET NZ; NOP; HALT
    const spectrum = await openBytes([0x21, 0x00, 0x90, 0x35, 0xc0, 0x00, 0x76]);
    spectrum.poke(0x9000, [5]);
    for (let count = 0; count < 3; count++) await spectrum.call(0x8000);
    if (isPoked) spectrum.poke(0x9000, [1]);
    else await spectrum.call(0x8000);
    const { message } = await failure(spectrum.call(0x8000));
    expect(message.match(/(?<=^ {2})\w{4}/gm)).toEqual(["8000", "8003", "8004", "8005", "8006"]);
  });

  it("is changed after a good call, and the message has its symbols", async () => {
    const spectrum = await openRoutines();
    await spectrum.call("multiply");
    spectrum.poke("multiply+2", 0xd5);
    expect((await failure(spectrum.call("square", { h: 1 }))).message).toMatch(
      /^The call of square \(\$800C\) unbalanced the stack: the RET at no_carry\+2 \(\$800B\).*\n {2}8009 {2}djnz next_bit +no_carry\n/s,
    );
  });
});

it("a call gives back the SP that it was given, and asks for one if the code fills RAM", async () => {
  const spectrum = await openBytes(new Uint8Array(0xc000).fill(0xc9), 0x4000);
  await expect(spectrum.call(0x8000)).rejects.toThrow("no room for a stack. Set sp");
  expect(await spectrum.call(0x8000, { sp: 0x9000 })).toMatchObject({ registers: { sp: 0x9000 }, tstates: 10 });
});

describe("zeros in memory", () => {
  it("are no routine, until something is put there", async () => {
    const spectrum = await Spectrum.open();
    await expect(spectrum.call(0x9000)).rejects.toThrow("The call of $9000 found no code: memory is empty there.");
    spectrum.poke(0x9000 + 1000, 0xc9);
    expect((await spectrum.call(0x9000)).tstates).toBe(1000 * 4 + 10);
  });

  it("end a routine that lacks its RET, before it can run the stack as code", async () => {
    const error = await failure((await openBytes([0x3e, 1, 0])).call(0x8000));
    expect([error.code, error.message]).toEqual([
      "no-return",
      expect.stringMatching(/empty memory at \$8003\. .*8000 {2}ld a,\$01\n {2}8002 {2}nop$/s),
    ]);
  });

  it("may be where a routine writes code and then goes", async () => {
    // LD A,$C9; LD ($C000),A; JP $C000
    const spectrum = await openBytes([0x3e, 0xc9, 0x32, 0, 0xc0, 0xc3, 0, 0xc0]);
    expect((await spectrum.call(0x8000)).tstates).toBe(7 + 13 + 10 + 10);
  });
});

describe("symbols and code", () => {
  it.each(["pasmo.sym", "sjasmplus.sym", "sjasmplus.map", "z88dk.map"])(
    "%s is read, however it was saved",
    async (name) => {
      const text = fixture(name).toString();
      const windows = text.replaceAll("\n", "\r\n");
      for (const file of [
        fixture(name),
        text,
        Buffer.from(`\ufeff${windows}`),
        Buffer.from(`\ufeff${windows}`, "utf16le"),
      ]) {
        const spectrum = await Spectrum.open({ wait: false });
        await spectrum.loadSymbols(file);
        const { names } = spectrum;
        expect(["multiply", "SQUARE", "result-1", "square+BITS"].map((place) => spectrum.addressOf(place))).toEqual([
          0x8000, 0x800c, 0x8014, 0x8014,
        ]);
        expect([names.value("MINUS") & 0xffff, names.of(0x8000).toLowerCase(), names.of(8)]).toEqual([
          0xfffe,
          "multiply",
          "ERROR-1",
        ]);
      }
    },
  );

  it("C names need no underscore, and a name that two modules share is not guessed", async () => {
    const spectrum = await Spectrum.open({ wait: false });
    await spectrum.loadSymbols(
      "_main = $8000 ; addr, public, , a\nloop = $8001 ; addr, local, , a\nloop = $9001 ; addr, local, , b",
    );
    expect(spectrum.addressOf("main")).toBe(0x8000);
    expect(() => spectrum.addressOf("loop")).toThrow('2 symbols are named "loop" ($8001, $9001)');
    expect(() => spectrum.addressOf("maim")).toThrow("there is _main");
  });

  it("sjasmplus's Intel HEX loads", async () => {
    const spectrum = await Spectrum.open();
    await spectrum.loadCode(fixture("sjasmplus.hex"), 0x8000);
    expect((await spectrum.call(0x8000, { h: 255, e: 255 })).registers.hl).toBe(65_025);
  });

  const hex = fixture("pasmo.hex").toString();
  it.each([
    [(s) => s.loadSymbols(fixture("z88dk.sym")), /only offsets.*\.map/],
    [(s) => s.loadSymbols(fixture("routines.asm")), /Line 7, "org 32768", is not a symbol/],
    [(s) => s.loadSymbols("routines.sym"), /read the file first/],
    [(s) => s.loadCode("routines.bin", 32_768), /read the file first/],
    [(s) => s.loadCode(hex.replace("6A", "6B")), /Line 1 .* fails its checksum/],
    [(s) => s.loadCode(hex.replace(":00000001FF", "")), /cut short/],
    [(s) => s.loadCode(fixture("pasmo.hex"), 0x9000), /for \$8000, and cannot be moved/],
    [(s) => s.loadCode([0xc9]), /needs an address/],
    [(s) => s.loadCode([0xc9], 0x3fff), /RAM is from 16384 to 65535/],
    [(s) => s.loadCode([0, 0xc9], 0xffff), /does not fit/],
    [(s) => s.call(0x8000, { sp: 0x100 }), /stack must be in RAM/],
  ])("%s is refused", async (action, message) => {
    await expect(action(await Spectrum.open())).rejects.toThrow(message);
  });
});

describe("looking into calls", () => {
  it("a trace has the call's instructions alone, with their symbols", async () => {
    const spectrum = await openRoutines();
    const lines = [];
    traceInstructions(spectrum.machine, (line) => lines.push(line), spectrum.names);
    await spectrum.call("square", { h: 1 });
    expect(lines).toHaveLength(5 + 3 + 8 * 3 + 1 + 1);
    expect(lines[1]).toMatch(/ 800D {2}call multiply +af=.* {2}square\+1\n$/);
  });

  it("a profile has T-states and calls by routine, and coverage shows what never ran", async () => {
    const spectrum = await openRoutines();
    const profiler = new Profiler(spectrum);
    await spectrum.call("square", { h: 0 });
    await spectrum.call("multiply", { h: 0 });
    const own = 4 + 17 + 4 + 13 + 10;
    expect(profiler.routines()).toEqual([
      {
        address: 0x8000,
        name: "multiply",
        calls: 2,
        tstates: 2 * multiplyTStates(0),
        total: 2 * multiplyTStates(0),
        contention: 0,
      },
      { address: 0x800c, name: "square", calls: 1, tstates: own, total: own + multiplyTStates(0), contention: 0 },
    ]);
    expect(profiler.coverage().filter(({ count }) => count === 0)).toMatchObject([
      { address: 0x8008, text: "add hl,de", isReachable: true },
      { address: 0x8015, label: "result", text: "defb $FE", isReachable: false },
    ]);
  });

  it("a recursive routine's time is counted once", async () => {
    // DEC A; CALL NZ,8000; RET
    const spectrum = await openBytes([0x3d, 0xc4, 0x00, 0x80, 0xc9]);
    const profiler = new Profiler(spectrum);
    const { tstates } = await spectrum.call(0x8000, { a: 5 });
    expect(profiler.routines()).toMatchObject([{ calls: 5, tstates, total: tstates }]);
    expect(tstates).toBe(5 * 14 + 4 * 17 + 10);
  });

  it.each(
    [
      ["48", true],
      ["pentagon", false],
    ].filter(([id]) => MODEL_IDS.includes(id)),
  )("a whole run's profile on the %s adds up to its time, and has contention: %s", async (machine, isContended) => {
    const spectrum = await openRoutines({ machine });
    const { board, model } = spectrum.machine;
    const time = () => board.frame * model.lines * model.lineTStates + board.tstate;
    const [profiler, start] = [new Profiler(spectrum), time()];
    await spectrum.type("circle 99,99,9: pause 2: print usr 32768\n");
    await spectrum.waitForReport();
    const routines = profiler.routines();
    const sum = (field) => routines.reduce((total, routine) => total + routine[field], 0);
    expect([sum("tstates"), sum("contention") > 0]).toEqual([time() - start, isContended]);
    expect(routines.find(({ name }) => name === "multiply").calls).toBe(1);
    expect(routines.find(({ name }) => name === "MASK-INT").calls).toBeGreaterThan(50);
  });
});
