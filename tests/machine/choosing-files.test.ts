import { describe, expect, it } from "vitest";
import { Spectrum } from "../../src/spectrum/index.ts";
import { createTape, dataBlock } from "../../src/tape/index.ts";
import {
  caller,
  characters,
  code,
  command,
  OWN_LOAD,
  OWN_ROUTINES,
  open,
  ownRoutines,
  pattern,
  program,
  SPEEDS,
  save,
} from "./helpers.ts";

const tapeOf = (...files) => createTape(files.flat());
const asker = () => program("p", '10 LOAD "data" DATA a$(): PRINT "got ";a$');

describe("a file that the user chose", () => {
  const ownTape = tapeOf(characters("data", "one"), characters("fruit", "old"), characters("fruit", "new"));

  it.each(SPEEDS)("is played though another has the wanted name, or its own, at %s speed", async (loadSpeed) => {
    const spectrum = await open([await asker()], { loadSpeed, ownTape });
    spectrum.deck.choose(ownTape.files[1]);
    await spectrum.waitForText("got old");
    await spectrum.waitForReport();
    await command(spectrum, "RUN");
    expect(spectrum.screen.lines()).toContain("got old");
  });

  it("is still the same file after an earlier one is erased, and after the state is stored", async () => {
    const first = await open([await asker()], { ownTape });
    first.deck.choose(ownTape.files[1]);
    first.deck.ownTape = createTape(ownTape.blocks.slice(2));
    const second = await Spectrum.open(first.machine.snapshot("jszx"));
    await second.waitForReport();
    expect(second.screen.lines()).toContain("got old");
  });

  it("gives way to a file that is saved afterwards", async () => {
    const spectrum = await open([await asker(), characters("nuts", "cob")], { ownTape });
    spectrum.deck.choose(spectrum.deck.tape.files[1]);
    await spectrum.waitForText("got cob");
    await save(spectrum, 'LET a$="pea": SAVE "data" DATA a$()');
    await command(spectrum, "RUN");
    expect(spectrum.screen.lines()).toContain("got pea");
  });

  it("can be any of the user's files of one name, when the deck asks", async () => {
    const spectrum = await open([await asker()], { ownTape: createTape(ownTape.blocks.slice(2)) });
    spectrum.machine.runFrames(100);
    expect(spectrum.deck.question).toMatchObject({ choices: ["fruit", "fruit"], files: [{ index: 1 }, { index: 0 }] });
    spectrum.deck.answer(1);
    await spectrum.waitForText("got old");
  });
});

describe("a program that is on the tape and was also saved on an earlier day", () => {
  const setUp = async (loadSpeed) =>
    open([await program("game", '1 PRINT "theirs"')], {
      loadSpeed,
      load: false,
      ownTape: tapeOf(await program("game", '1 PRINT "mine"')),
    });

  it.each(SPEEDS)("is the user's when its name is typed, at %s speed", async (speed) => {
    const spectrum = await setUp(speed);
    await command(spectrum, 'LOAD "game"');
    expect(spectrum.screen.lines()).toContain("mine");
    expect(spectrum.notes).toEqual([expect.stringContaining('the "game" that you saved')]);
  });

  it.each(SPEEDS)("is the tape's when that is started, with one note of the other, at %s speed", async (speed) => {
    const spectrum = await setUp(speed);
    const notes = [];
    spectrum.machine.on("note", (text) => notes.push(text));
    for (const times of [1, 2]) {
      spectrum.machine.load(0);
      await spectrum.waitForReport();
      expect(spectrum.screen.lines()).toContain("theirs");
      expect(notes).toEqual(Array(times).fill(expect.stringContaining('To load yours, type LOAD "game".')));
    }
  });
});

describe("a SAVE", () => {
  async function betweenHeaderAndData() {
    const spectrum = await Spectrum.open();
    await spectrum.type('10 REM a\nSAVE "first"\n');
    spectrum.machine.press("ENTER");
    await spectrum.waitFor(() => spectrum.deck.ownTape.blocks.length === 1);
    expect(spectrum.deck.saving).toBe(true);
    return spectrum;
  }

  it("is whole though the machine is stored, and its tape exchanged, after the header", async () => {
    const spectrum = await Spectrum.open((await betweenHeaderAndData()).machine.snapshot("jszx"));
    spectrum.deck.ownTape = tapeOf(code("other", 0, [1]));
    const saved = [];
    spectrum.machine.on("saved", (blocks) => saved.push(...createTape(blocks).files));
    await spectrum.waitForReport();
    expect(saved).toMatchObject([{ name: "first", health: "good", length: 7 }]);
    expect(spectrum.deck.ownTape.files.map(({ name }) => name)).toEqual(["other", "first"]);
    expect(spectrum.deck.saving).toBe(false);
  });

  it("says that it did not finish when the machine is reset", async () => {
    const spectrum = await betweenHeaderAndData();
    spectrum.machine.reset();
    expect(spectrum.notes).toEqual(['The SAVE of "first" did not finish, so there is no file to load.']);
    expect(spectrum.deck.saving).toBe(false);
  });

  it("does not go through the earlier blocks again for each new one", async () => {
    let looks = 0;
    const block = dataBlock(0xff, pattern(9));
    const counted = new Proxy(block, {
      get(target, key) {
        looks++;
        return target[key];
      },
    });
    const spectrum = await Spectrum.open(undefined, { ownTape: createTape([counted, block]) });
    spectrum.machine.poke(0x8000, Uint8Array.from(caller(0x04c2, 0, 100)));
    looks = 0;
    await command(spectrum, "FOR i=1 TO 250: RANDOMIZE USR 32768: NEXT i");
    expect(looks).toBe(0);
    expect(spectrum.deck.ownTape.files).toHaveLength(252);
  });
});

describe("the sides of one title", () => {
  async function play(sides, options = {}) {
    const spectrum = await Spectrum.open(undefined, { timeout: 60, ...options });
    spectrum.deck.insertSides(sides.map((files, i) => ({ name: `side ${"ABC"[i]}`, tape: tapeOf(...files) })));
    spectrum.machine.load();
    return spectrum;
  }

  it.each(SPEEDS)('go in one after another for LOAD "", at %s speed', async (loadSpeed) => {
    const sides = [[await program("a", '1 LOAD ""')], [await program("b", '1 PRINT "the end"')]];
    const spectrum = await play(sides, { loadSpeed });
    await spectrum.waitForText("the end");
    expect(spectrum.notes).toEqual(["The program asked for more, so side B was put in the deck."]);
  });

  it("are searched for a name before another file stands in, backwards too", async () => {
    const spectrum = await play([
      [await program("a", '1 LOAD "c"'), characters("data", "fig")],
      [await program("b", "1 STOP")],
      [await program("c", '1 LOAD "data" DATA a$(): PRINT "got ";a$'), characters("nuts", "cob")],
    ]);
    await spectrum.waitForText("got fig");
  });

  it.each([0x0556, OWN_LOAD])("go in for machine code that calls a loader at %i", async (routine) => {
    const loader = await program("a", '1 CLEAR 32767: LOAD ""CODE: LOAD ""CODE: PRINT "ok";USR 32768');
    const codes = [code("own", OWN_ROUTINES, await ownRoutines()), code("call", 0x8000, caller(routine, 0xa000, 9))];
    const spectrum = await play([[loader, ...codes], [[dataBlock(0xff, pattern(9))]]]);
    await spectrum.waitForText("ok1");
  });
});

it.each(["128", "plus2", "plus2a"])("USR 0 mode leaves paging to the program on the %s", async (machine) => {
  const text =
    "1 CLEAR 30000: OUT 32765,17: POKE 50000,11: OUT 32765,19: POKE 50000,33: OUT 32765,17: PRINT PEEK 50000";
  const spectrum = await open([await program("p", text)], { machine, load: false });
  spectrum.machine.load(0, { usr0: true });
  await spectrum.waitForReport();
  expect(spectrum.screen.lines()).toContain("11");
});
