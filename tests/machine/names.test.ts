import { describe, expect, it } from "vitest";
import { characters, code, command, open, program, SPEEDS } from "./helpers.ts";

const asker = () => program("p", '10 LOAD "data" DATA a$(): PRINT "got ";a$');

describe("a name that is nowhere on the tape", () => {
  it.each(SPEEDS)("gets the only file of its type at %s speed, with a note", async (loadSpeed) => {
    const spectrum = await open([characters("fruit", "fig"), await asker(), code("c", 0, [0])], { loadSpeed });
    await spectrum.waitForText("got fig");
    expect(spectrum.notes).toEqual(['No file is named "data", so "fruit" was played under that name.']);
  });

  it("gets the one of several that differs only in letter case", async () => {
    const spectrum = await open([await asker(), characters("fruit", "fig"), characters("DATA", "one")]);
    await spectrum.waitForText("got one");
  });

  it("is a question when several would fit", async () => {
    const spectrum = await open([await asker(), characters("fruit", "fig"), characters("nuts", "cob")]);
    spectrum.machine.runFrames(100);
    expect(spectrum.deck.question).toMatchObject({ kind: "name", choices: ["fruit", "nuts"] });
    await expect(spectrum.waitForText("got")).rejects.toThrow(/"fruit", "nuts"/);
    spectrum.deck.answer(1);
    await spectrum.waitForText("got cob");
  });

  it("is no longer a question after BREAK", async () => {
    const { machine, deck } = await open([await asker(), characters("fruit", "fig"), characters("nuts", "cob")]);
    machine.runFrames(100);
    machine.press("CAPS+SPACE");
    machine.runFrames(100);
    expect([machine.report.code, deck.question]).toEqual(["D", undefined]);
  });

  it("gets the file named by playAs", async () => {
    const spectrum = await open(
      [await asker(), characters("fruit", "fig"), characters("DATA", "one"), characters("nuts", "cob")],
      { playAs: "nuts" },
    );
    await spectrum.waitForText("got cob");
  });

  it("is waited for without end when names must be exact", async () => {
    const spectrum = await open([await asker(), characters("fruit", "fig")], { exactNames: true, timeout: 20 });
    await expect(spectrum.waitForText("got")).rejects.toThrow(/Timed out.*tape has ended/);
    expect(spectrum.screen.text()).toContain("Character array: fruit");
  });

  it("does not make a program load itself for ever", async () => {
    const spectrum = await open([await program("one", '10 LOAD "two"')]);
    await spectrum.runFrames(200);
    expect([spectrum.notes, spectrum.deck.listening]).toEqual([[], true]);
  });
});

it.each(SPEEDS)("winds back to a file that has passed, at %s speed", async (loadSpeed) => {
  const spectrum = await open([characters("data", "old"), characters("other", "new"), await asker()], { loadSpeed });
  await spectrum.waitForText("got old");
  expect(spectrum.notes).toEqual([]);
});

it("leaves the 128K's fault with character arrays as it is when names must be exact", async () => {
  const blocks = [await program("p", '10 LOAD "data" DATA a$()'), characters("data", "fig")];
  for (const [exactNames, length] of [
    [false, "3"],
    [true, "6"],
  ]) {
    const spectrum = await open(blocks, { machine: "128", exactNames });
    await spectrum.waitForReport();
    await command(spectrum, "PRINT LEN a$");
    expect(spectrum.screen.lines()).toContain(length);
  }
});
