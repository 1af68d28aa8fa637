import { expect, test } from "vitest";
import { buildListing, createTape, History, Replay, RzxRecorder, readTape, Spectrum } from "../../src/index.ts";
import { neededFiles } from "../../web/app/needed-files.ts";
import { linkIn, programIn, startOf } from "../../web/links/link.ts";
import { ProgramWatcher } from "../../web/session/program-watcher.ts";
import { migrate, versionOf } from "../../web/storage/migrations.ts";

const build = async (text) => readTape((await buildListing([{ name: "test", text }])).tape);

test("each change of the program is put down to its cause", async () => {
  const spectrum = await Spectrum.open(await build('#program "p"\n10 REM one\n20 REM two'), { load: false });
  const { machine } = spectrum;
  const history = new History(machine);
  const causes = [];
  const watcher = new ProgramWatcher(({ cause }) => causes.push(cause));
  watcher.follow(machine);
  machine.on("frame", () => watcher.look());
  const after = async (work) => {
    await work();
    machine.runFrames(150);
    return [...new Set(causes.splice(0))];
  };
  const type = (line) => after(() => spectrum.type(`${line}\n`));
  expect(await after(() => {})).toEqual(["replaced"]);
  expect(await type("5 rem typed")).toEqual(["typed"]);
  expect(await type('merge "p"')).toEqual(["loaded"]);
  const merged = machine.board.frame;
  expect(await type("10")).toEqual(["typed"]);
  expect(await after(() => history.seek(merged))).toEqual(["restored"]);
  expect(await type("30 rem after a rewind")).toEqual(["typed"]);
  expect(await type("new")).toEqual(["replaced"]);
  machine.deck.speed = "real";
  expect(await after(() => spectrum.type('load "p"\n').then(() => spectrum.waitForReport()))).toEqual(["loaded"]);
  expect(await after(() => machine.reset())).toEqual(["replaced"]);
});

test.each([
  ['LOAD "scores" DATA a()', ["scores"]],
  ['PRINT "LOAD scores": REM LOAD "diary"', []],
  ['LOAD "part two"', ["part two", "font"]],
  ['LET n$="diary": LOAD n$', ["diary"]],
  ['LOAD "" CODE', ["font"]],
  ['LOAD ""', []],
])("a machine with %s needs %j", async (line, names) => {
  const spectrum = await Spectrum.open();
  const saves = ['save "font" code 0,8', 'dim a(1):save "scores" data a()', 'save "diary"', 'save "part two"'];
  await spectrum.type("10 rem\n");
  for (const [index, command] of saves.entries()) {
    if (index === 3) await spectrum.type('10 load "font" code\n');
    await spectrum.type(`${command}\n\n`);
    await spectrum.waitForReport();
  }
  await spectrum.type(`10 ${line}:stop\n`);
  expect([...neededFiles(spectrum.machine)].map(({ name }) => name)).toEqual(names);
});

test.each([
  ["#v=1&data=eJw-_z).", "v=1&data=eJw-_z"],
  ["?machine=128,", "machine=128"],
  ["?tape=a(1).tap)", "tape=a%281%29.tap"],
  ["?tape=side(b)", "tape=side%28b%29"],
  ["?tape=side(b)).", "tape=side%28b%29"],
])("the punctuation after %s is no part of the link", (address, parameters) => {
  expect(String(linkIn(new URL(address, "https://club.example/")))).toBe(parameters);
});

test("a link can start any program of a tape, whatever it is called", async () => {
  const names = ["Mr", "Mr.", "twin", "twin", " "];
  const tapes = await Promise.all(names.map((name) => build(`#program "${name}"\n10 REM`)));
  const tape = createTape(tapes.flatMap(({ blocks }) => blocks));
  expect(names.map((_, index) => programIn(tape, startOf(tape, index)))).toEqual([0, 1, 2, 3, 4]);
  expect(programIn(tape, { load: "twin)." })).toBe(2);
  expect(() => programIn(tape, { number: "6" })).toThrow("no file 6");
});

test("a session of version 1 keeps its drafts, and a link's machine becomes its tape's", () => {
  const common = { id: "a", version: 1, time: 1, title: "", thumbnail: "", state: {}, wantedModel: "128" };
  const old = { ...common, drafts: { basic: "10 CLS" }, tape: { id: "t", name: "sent" } };
  expect(migrate("desks", old)).toMatchObject({ texts: { basic: "10 CLS" }, parts: [], wantedModel: "128" });
  const fromLink = migrate("desks", { ...old, link: { address: "machine=128", fingerprint: "" } });
  expect([fromLink.wantedModel, fromLink.tape.choice.model]).toEqual([undefined, "128"]);
  expect(() => migrate("desks", { ...old, version: versionOf("desks") + 1 })).toThrow("newer jszx");
  expect(() => migrate("desks", common)).toThrow("damaged");
});

test("a recording can be had so far without changing what is recorded", async () => {
  const record = async (peek) => {
    const spectrum = await Spectrum.open();
    const recorder = new RzxRecorder(spectrum.machine);
    await spectrum.type("print 6*7\n");
    const soFar = peek ? recorder.soFar() : undefined;
    await spectrum.type("print 7*8\n");
    return [recorder.finish(), soFar];
  };
  const [[whole, soFar], [undisturbed]] = [await record(true), await record(false)];
  expect(whole).toEqual(undisturbed);
  const replay = new Replay(soFar);
  const spectrum = await replay.open();
  await spectrum.waitFor(() => replay.ended);
  expect(spectrum.screen.text()).toMatch(/^42\s+0 OK/);
});
