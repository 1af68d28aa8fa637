import { describe, expect, it } from "vitest";
import { keywords, lineText, SYSVAR } from "../../../src/basic-rom/index.ts";
import { JszxError } from "../../../src/errors.ts";
import { buildListing, readTape } from "../../../src/index.ts";
import { keyLegends } from "../../../src/machine/index.ts";
import { MODEL_IDS } from "../../../src/ula/index.ts";
import { booted, bytes, editLine, press, programLines, runUntil, tap, topLine, type } from "./helpers.ts";

// Codes from appendix A of the Spectrum's manual.
const [PI, TO, THEN, LN, INK, BEEP, REM, FOR, GO_TO, LOAD, LET, PRINT, IF, AT_MOST] = [
  0xa7, 0xcc, 0xcb, 0xb8, 0xd9, 0xd7, 0xea, 0xeb, 0xec, 0xef, 0xf1, 0xf5, 0xfa, 0xc7,
];

describe.each(MODEL_IDS)("on the %s", (model) => {
  it("a spelt program is entered and runs, from the first screen", async () => {
    const machine = await booted(model);
    type(machine, '10 let total=0: for i=1 to 4\n20 if i<=3 then let total=total+i*i\n30 next i: print "Sum ";total\n');
    type(machine, "run\n");
    expect(topLine(machine)).toBe("Sum 14");
  });

  it("every printable character reaches INPUT as itself", async () => {
    const machine = await booted(model);
    const all = Array.from({ length: 96 }, (_, index) => 32 + index);
    const text = String.fromCharCode(...all).replace("\x7f", "©");
    type(machine, `input line a$: for i=1 to len a$: poke 30000+i,code a$(i): next i\n${text}print  aa▞█Ⓐ\n`);
    machine.runFrames(150);
    expect([...machine.board.read(30001, 108)]).toEqual([...all, ...bytes("print  aa", 0x89, 0x8f, 0x90)]);
  });
});

describe.each(["48", "ts2068"])("at the %s's prompt", (model) => {
  const dialect = model === "48" ? "48" : "ts2068";

  it("every keyword, spelt a letter at a time, becomes its one code", async () => {
    for (const { name, code } of keywords(dialect)) {
      const machine = await booted(model);
      tap(machine, name.toLowerCase());
      expect(editLine(machine), name).toEqual([code]);
    }
  });

  it("each legend's keys give what it says", async () => {
    for (const { text, chords, mode } of keyLegends(model)) {
      if (mode === "caps") continue;
      const machine = await booted(model);
      for (const chord of chords) press(machine, chord.join("+"));
      expect(
        machine.screen
          .lines()[23]
          .replace(/[KL]? *$/, "")
          .trim(),
      ).toBe(text);
    }
  });

  it.each([
    ['print "hello": beep 1,2', bytes(PRINT, '"hello":', BEEP, "1,2")],
    ["10 IF a<=PI THEN GOTO 20", bytes("10", IF, "a", AT_MOST, PI, THEN, GO_TO, "20")],
    ["fori=1to10", bytes(FOR, "i=1", TO, "10")],
    ['print ink 2;"to  print"', bytes(PRINT, INK, '2;"to  print"')],
    ["let total=ln 2", bytes(LET, "total=", LN, "2")],
    ["1 rem note: print it", bytes("1", REM, "note: print it")],
    ['j""', bytes(LOAD, '""')],
    ["prinr\bt 12\b3", bytes(PRINT, "13")],
    ["beep \bprint 1:\b\b2", bytes(PRINT, "2")],
    ["10\b\b\b20", bytes("20")],
  ])("%j is the same line whether it is pasted or tapped", async (text, expected) => {
    for (const enter of [type, tap]) {
      const machine = await booted(model);
      enter(machine, text);
      expect(editLine(machine)).toEqual(expected);
    }
  });

  it("a keyword that is mended with the arrows becomes one at ENTER", async () => {
    const machine = await booted(model);
    type(machine, "pront 6*7");
    for (let count = 0; count < 6; count++) press(machine, "CAPS+5");
    type(machine, "\bi\n");
    expect(topLine(machine)).toBe("42");
  });
});

it("a variable that is named like a keyword stays a variable", async () => {
  const machine = await booted();
  type(machine, "10 let ln=5: let cost=2\n20 print ln*cost\nrun\n");
  expect(topLine(machine)).toBe("10");
});

it("a lone a does not become NEW", async () => {
  const machine = await booted();
  type(machine, "10 stop\na\n");
  expect(programLines(machine)).toHaveLength(1);
  expect(editLine(machine)).toEqual(bytes("a"));
});

it("a line brought down with EDIT can be added to", async () => {
  const machine = await booted();
  type(machine, "10 print 1\n");
  press(machine, "CAPS+1");
  type(machine, "beep 0,0:\n");
  expect(lineText(programLines(machine)[0].body)).toBe("BEEP 0,0: PRINT 1");
});

it("keywords are spelt with CAPS LOCK on", async () => {
  const machine = await booted();
  press(machine, "CAPS+2");
  tap(machine, "print a");
  expect(editLine(machine)).toEqual(bytes(PRINT, "A"));
  expect(machine.typist.cursor).toBe("C");
});

it("the cursor is reported as K, L, E and G", async () => {
  const machine = await booted();
  const cursors = ["1", "p", "CAPS+SYMBOL", "m", "CAPS+9"].map((chord) => {
    press(machine, chord);
    return machine.typist.cursor;
  });
  expect(cursors).toEqual(["K", "L", "E", "L", "G"]);
});

it.each(["128", "plus2", "plus2a"])("the %s's menu answers to arrows, and its 48 BASIC to spelling", async (model) => {
  const machine = await booted(model);
  for (const chord of ["CAPS+6", "CAPS+6", "CAPS+6", "ENTER"]) press(machine, chord);
  type(machine, "print pi");
  expect(editLine(machine)).toEqual([PRINT, PI]);
});

it.each(["128", "plus2a"])("no letter is lost at the report of a program that the %s's menu loaded", async (model) => {
  const machine = await booted(model);
  const { tape } = await buildListing([{ name: "ends", text: "#autostart 10\n10 PRINT 1" }]);
  machine.deck.insert(await readTape(tape!));
  press(machine, "ENTER");
  runUntil(machine, () => machine.screen.text().includes("0 OK, 10:1"));
  type(machine, "print 6*7\n");
  expect(machine.screen.text()).toMatch(/^42 *$/m);
});

it.each(["48", "128", "ts2068"])("Escape stops an INPUT on the %s", async (model) => {
  for (const input of ["input a", "input a$", "input line a$"]) {
    const machine = await booted(model);
    type(machine, `${input}\n12\x1b`);
    expect(machine.screen.text()).toContain("H STOP in INPUT");
  }
});

it("a character that the Spectrum lacks is refused before anything is typed", async () => {
  const machine = await booted();
  expect(() => machine.type('print "café"')).toThrow(
    new JszxError('The Spectrum has no character "é" (U+00E9). Leave it out.'),
  );
  expect(() => machine.press("CAPS+F1")).toThrow(/no key named "F1"/);
  expect(machine.typist.idle).toBe(true);
});

it("a state that is captured in the middle of typing goes on to the same end", async () => {
  const machine = await booted();
  machine.type('10 let a$=a$+inkey$: if len a$<3 then go to 10\nlet a$="": go to 10\nabb');
  const states = [];
  runUntil(machine, () => {
    machine.run(20_000);
    if (machine.board.frame % 13 === 0) states.push(machine.capture());
    return machine.typist.settled;
  });
  machine.runFrames(1);
  const end = machine.board.capture();
  expect(states.length).toBeGreaterThan(5);
  for (const state of states) {
    machine.restore({ ...state, typist: JSON.parse(JSON.stringify(state.typist)) });
    machine.runFrames(end.frame - machine.board.frame);
    expect(Buffer.compare(machine.board.capture().ram[5], end.ram[5])).toBe(0);
  }
  expect(machine.board.peekWord(SYSVAR.PPC)).toBe(10);
});

it.each(["128", "plus2a"])(
  "the %s's editor loses no key that is tapped while it is taking a line in",
  async (model) => {
    const machine = await booted(model);
    type(machine, '10 print "a": go to 10: return');
    machine.type("\n");
    runUntil(machine, () => machine.typist.idle);
    const busy = [];
    runUntil(machine, () => busy.push(machine.capture()) && machine.typist.settled);
    expect(busy.length).toBeGreaterThan(5);
    for (const state of busy) {
      machine.restore(state);
      tap(machine, "20 cls\n", 1, 0);
      expect(programLines(machine).map(({ number }) => number)).toEqual([10, 20]);
    }
  },
);

it.each(["48", "ts2068"])("Escape clears a line that the %s has rejected", async (model) => {
  const machine = await booted(model);
  type(machine, "10 stop\n20 print (1: beep\n");
  press(machine, "CAPS+5");
  type(machine, "\x1b");
  expect(editLine(machine)).toEqual([]);
  type(machine, "20 cls\n");
  expect(programLines(machine).map(({ number }) => number)).toEqual([10, 20]);
});

it("the count of keys taken rises while an editor takes them, and stands while nothing reads them", async () => {
  const machine = await booted();
  const before = machine.typist.keysTaken;
  type(machine, "1 go to 1\nrun\n");
  const after = machine.typist.keysTaken;
  expect(after).toBeGreaterThan(before + 4);
  machine.type("abc");
  machine.runFrames(300);
  expect([machine.typist.keysTaken, machine.typist.idle]).toEqual([after, false]);
});
