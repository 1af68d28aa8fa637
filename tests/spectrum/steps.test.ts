import { readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import * as api from "../../src/index.ts";

const { JszxError, Spectrum, TimeoutError } = api;
const momentOf = ({ machine: { board } }) => [board.frame, board.tstate];

describe("steps that overlap", () => {
  /** The moments at which some steps end, on a host whose clock moves this many milliseconds at each look. */
  async function moments(tick, steps) {
    const spectrum = await Spectrum.open();
    let now = 0;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += tick));
    const ended = await Promise.all(steps(spectrum).map((step) => step.then(() => momentOf(spectrum))));
    clock.mockRestore();
    return ended;
  }

  it("end where each would have alone, however fast the host is", async () => {
    const both = (spectrum) => [spectrum.waitForText("42"), spectrum.type("print 6*7\n")];
    const [typed] = await moments(0, (spectrum) => [spectrum.type("print 6*7\n")]);
    const [shown] = await moments(0, (spectrum) => {
      spectrum.machine.type("print 6*7\n");
      return [spectrum.waitForText("42")];
    });
    for (const tick of [0, 7, 1000]) expect(await moments(tick, both)).toEqual([shown, typed]);
  });

  it("keep in step when each is a chain, or begins a few promises late", async () => {
    const chains = (spectrum) => [
      spectrum.waitForText("42").then(() => spectrum.waitForText("56")),
      (async () => {
        for (let late = 0; late < 20; late++) await undefined;
        for (const line of ["print 6*7\n", "print 7*8\n"]) await spectrum.type(line);
      })(),
    ];
    expect(await moments(1000, chains)).toEqual(await moments(0, chains));
  });

  it("share frames, and each has its own time-out", async () => {
    const spectrum = await Spectrum.open();
    const [start] = momentOf(spectrum);
    const results = await Promise.allSettled([
      spectrum.runFrames(80),
      spectrum.runFrames(80),
      spectrum.waitForText("never", { timeout: 1 }),
    ]);
    expect([momentOf(spectrum)[0] - start, results[2].reason]).toEqual([80, expect.any(TimeoutError)]);
  });
});

describe("a signal", () => {
  it("stops the loser of a race where the winner ended", async () => {
    const spectrum = await Spectrum.open();
    const controller = new AbortController();
    const loser = spectrum.waitForText("never", { signal: controller.signal });
    await Promise.race([spectrum.runFrames(10), loser]);
    const moment = momentOf(spectrum);
    controller.abort();
    await expect(loser).rejects.toMatchObject({ name: "AbortError" });
    expect(momentOf(spectrum)).toEqual(moment);
  });

  it("ends every kind of step, and cancels typing", async () => {
    const spectrum = await Spectrum.open();
    await spectrum.loadCode([0x18, 0xfe], 0x8000);
    for (const step of [
      (options) => spectrum.type("rem abcdefghijklmnopqrstuvwxyz", options),
      (options) => spectrum.waitFor(() => false, options),
      (options) => spectrum.waitForReport(options),
      (options) => spectrum.runFrames(Infinity, options),
      (options) => spectrum.settle(options),
      (options) => api.runUntil(spectrum, { kind: "address", address: 0x9000 }, options),
      (options) => spectrum.call(0x8000, {}, options),
    ]) {
      const controller = new AbortController();
      const [start] = momentOf(spectrum);
      const stop = spectrum.machine.on("frame", () => controller.abort("enough"));
      await expect(step({ signal: controller.signal })).rejects.toBe("enough");
      stop();
      expect(momentOf(spectrum)[0]).toBe(start + 1);
    }
    await spectrum.runFrames(100);
    expect(spectrum.screen.text()).not.toContain("xyz");
  });
});

it("typing that is getting somewhere does not time out, and typing that is not does", async () => {
  const spectrum = await Spectrum.open({ timeout: 1 });
  await spectrum.type(Array.from({ length: 10 }, (_, i) => `${i + 1} rem line ${i + 1}\n`).join(""));
  expect(spectrum.screen.text()).toContain("line 10");
  await spectrum.type("20 go to 20\nrun\n");
  await expect(spectrum.type("abc")).rejects.toThrow(TimeoutError);
});

describe("arguments", () => {
  const tape = readFileSync("tapes/list-3.5.tap");

  it("whose meaning is plain are taken", async () => {
    const spectrum = await Spectrum.open({ machine: 128 });
    const { machine, deck } = spectrum;
    machine.setRegisters({ HL: 1, B: -1 });
    machine.setKeys(["enter", "A", 1]);
    deck.insert(tape);
    expect([machine.model.id, machine.board.cpu.hl, machine.board.cpu.b, deck.tape.files[0].name]).toEqual([
      "128",
      1,
      255,
      "INSTRUCT",
    ]);
    expect(machine.snapshot("SNA")).toHaveLength(131_103);
    expect((await Spectrum.open(tape, { machine: "TS2068", wait: false, title: "ours" })).machine.model.id).toBe(
      "ts2068",
    );
  });

  it("takes a model, bytes and registers as people write them", async () => {
    const spectrum = await Spectrum.open({ machine: "+3", prefer: "48K", wait: false });
    spectrum.poke(0x8000, -1, 2, 3);
    spectrum.setRegisters(new Map([["hl", 5]]));
    expect([spectrum.machine.model.id, ...spectrum.read(0x8000, 3), spectrum.registers.hl]).toEqual([
      "plus3",
      255,
      2,
      3,
      5,
    ]);
    expect(() => Object.assign(spectrum.registers, { hl: 6 })).toThrow(/read only/);
  });

  it.each([
    [(s) => s.runFrames(), /count of runFrames .* not undefined/],
    [(s) => s.runFrames(Infinity), /no signal/],
    [(s) => s.machine.runFrames("ten"), /count of runFrames .* not "ten"/],
    [(s) => s.machine.run(Number.NaN), /T-state of run/],
    [() => Spectrum.open({ timeout: Number.NaN }), /"timeout" must be a number of seconds, not NaN/],
    [(s) => Object.assign(s, { timeout: Number.NaN }), /timeout must be/],
    [(s) => s.settle({ timeout: "1" }), /"timeout"/],
    [(s) => s.settle({ timeOut: 1 }), /Did you mean "timeout"/],
    [(s) => s.settle({ signal: new AbortController() }), /"signal" must be an AbortSignal, not an AbortController/],
    [() => Spectrum.open({ model: "128" }), /Did you mean "machine"/],
    [() => Spectrum.open({ machien: "128" }), /Did you mean "machine"/],
    [() => Spectrum.open({ file: tape }), /no option "file". Give the file first/],
    [() => Spectrum.open(api.blankDisk()), /such as writeDisk gives/],
    [() => Spectrum.open(null), /file of Spectrum.open .* not null/],
    [() => new Spectrum(), /await Spectrum.open/],
    [(s) => s.waitFor(() => Promise.reject(new Error("late"))), /test of waitFor/],
    [(s) => s.loadCode([], 0x8000), /code is empty/],
    [(s) => api.applyPokes(s, []), /machine of applyPokes/],
    [(s) => api.applyPokes(s.machine, "32768,1"), /pokes of applyPokes/],
    [() => api.readPok("game.pok"), /read the file first/],
    [(s) => new api.Profiler(s).coverage(0x8000), /code of coverage/],
    [() => Spectrum.open({ machine: "zx81" }), /"machine" must be one of "16", "48"/],
    [() => Spectrum.open(tape, { load: -1 }), /"load"/],
    [() => Spectrum.open(Promise.resolve(tape)), /not a Promise/],
    [(s) => s.waitFor(async () => false), /test of waitFor .* not a Promise/],
    [(s) => s.waitFor("42"), /test of waitFor must be a function/],
    [(s) => s.waitForText(), /text of waitForText/],
    [(s) => s.type(), /text to type/],
    [(s) => s.press(["a"]), /key to press .* not an Array/],
    [(s) => s.call(), /address .* not undefined/],
    [(s) => s.call(0x8000, { hk: 1 }), /no register "hk"/],
    [(s) => s.call(0x8000, { a: 256 }), /value of a .* not 256/],
    [(s) => s.call(0x8000, { hl: "5" }), /value of hl/],
    [(s) => s.poke(0x8000, [1, 256]), /Each byte .* not 256/],
    [(s) => s.machine.setKeys(["FOO"]), /keys of setKeys .* not "FOO"/],
    [(s) => s.machine.setJoystick(["jump"]), /not "jump"/],
    [(s) => s.machine.on("frames", () => {}), /event of on .* not "frames"/],
    [(s) => s.machine.on("frame"), /listener of on/],
    [(s) => s.machine.snapshot("tap"), /format of snapshot/],
    [(s) => s.machine.apply(), /input of apply/],
    [(s) => s.machine.apply({ kind: "foo" }), /kind of an input .* not "foo"/],
    [(s) => s.machine.quietly(), /work of quietly/],
    [(s) => s.machine.reset("hard"), /options of reset/],
    [(s) => s.machine.restore(s.machine.snapshot("szx")), /Spectrum.open takes a file's bytes/],
    [(s) => s.machine.moveMouse(1, 2, { wheel: true }), /button of moveMouse .* not "wheel"/],
    [(s) => s.machine.setRegisters({ hl: 5n }), /value of hl .* not 5n/],
    [(s) => s.screen.shows(), /text of shows/],
    [() => api.frameRate("zx81"), /model must be/],
    [() => new api.WavRecorder(), /sample rate of WavRecorder/],
    [() => api.diagnose(tape), /tape of diagnose must be a Tape/],
    [() => api.chooseModel(tape), /tape of chooseModel must be a Tape/],
    [() => api.findBetterModel(tape), /tape of findBetterModel must be a Tape/],
    [() => api.findTitles(tape), /tape of findTitles must be a Tape/],
    [() => api.splitTape(tape), /tape of splitTape must be a Tape/],
    [() => api.viewFile(tape), /tape of viewFile must be a Tape/],
    [() => api.salvageTape(tape), /tape of salvageTape must be a Tape/],
    [() => api.checkTape(tape).next(), /tape of checkTape/],
    [() => api.listFile(api.readTape(tape)), /file of listFile/],
    [() => api.buildListing(tape), /listing of buildListing/],
    [() => api.tokenise(), /line of tokenise/],
    [() => api.findSuites(tape), /file of findSuites/],
    [(s) => s.deck.insert("game.tap"), /tape of insert/],
    [(s) => new api.History(s), /machine of History .* not a Spectrum/],
    [(s) => new api.History(s.machine).stepBack(Number.NaN), /count of stepBack/],
    [(s) => new api.Debugger(s.machine), /second argument of Debugger/],
    [(s) => new api.Debugger(s.machine, () => {}).add({ kind: "pc", address: 1 }), /kind of a breakpoint/],
    [(s) => api.runUntil(s, "next"), /step .* not "next"/],
    [(s) => api.runUntil(s.machine, "into"), /a Spectrum, not a Machine/],
    [(s) => api.traceInstructions(s, () => {}), /machine of traceInstructions/],
    [(s) => api.inspectBasic(s), /machine of inspectBasic/],
    [(s) => new api.RzxRecorder(s), /machine of RzxRecorder/],
    [() => new api.Replay("game.rzx"), /read the file first/],
    [() => api.listCode([0xc9]), /origin of listCode/],
    [() => new api.Names("zx81"), /model must be/],
  ])("%s is refused", async (action, message) => {
    const spectrum = await Spectrum.open({ wait: false });
    const error = await (async () => action(spectrum))().then(
      () => undefined,
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(JszxError);
    expect([error.code, error.message]).toEqual(["bad-argument", expect.stringMatching(message)]);
  });
});

it("a step whose keys went with those of an aborted one says so, and typing then goes on", async () => {
  const spectrum = await Spectrum.open();
  const first = new AbortController();
  const steps = Promise.allSettled([spectrum.type("11111111111", { signal: first.signal }), spectrum.type("2")]);
  await spectrum.runFrames(5);
  first.abort();
  expect((await steps).map(({ reason }) => reason)).toMatchObject([{ name: "AbortError" }, { code: "cancelled" }]);
  await spectrum.type("3");
  expect(spectrum.screen.lines()[23]).toMatch(/^1*3/);
});
