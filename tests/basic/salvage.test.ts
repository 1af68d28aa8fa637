import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { basicFileOn } from "../../src/basic/index.ts";
import { readLines } from "../../src/basic-rom/index.ts";
import { buildListing, listFile, readTape, Spectrum, salvageTape, writeTape } from "../../src/index.ts";
import { createTape, findingNotes, standardBlock } from "../../src/tape/index.ts";
import { bytes, file, filler, header, saved, tap } from "../tape/make.ts";
import { bytesOf } from "./helpers.ts";

const NUMBERS = Array.from({ length: 60 }, (_, i) => 10 * (i + 1));
const STATEMENTS = [
  'PRINT AT 0,0;"line N"',
  "LET a=N*13+.5",
  "FOR i=1 TO 2: NEXT i",
  "REM about N",
  "IF 0 THEN GO TO N: CLS",
];
const TEXT = NUMBERS.map((number, i) => `${number} ${STATEMENTS[i % 5].replace(/\bN\b/, number)}`).join("\n");

const program = await bytesOf(TEXT);
const lines = new Map(readLines(program).lines.map((line) => [line.number, line]));

const at = (number) => lines.get(number).offset;
const numbersIn = (text) => (text.match(/^ *\d+/gm) ?? []).map(Number);
const without = (...gone) => NUMBERS.filter((number) => !gone.includes(number));

/** A tape of the program with its bytes changed after its checksum was made. */
function spoilt(change, variables = bytes()) {
  const whole = bytes(program, variables);
  const block = saved(0xff, whole);
  const changed = change(whole.slice());
  return readTape(tap(header(0, "club", whole.length, 10, program.length), bytes(0xff, changed, block.at(-1) ^ 0x55)));
}
const poke =
  (offset, ...values) =>
  (data) =>
    data.map((byte, index) => values[index - offset] ?? byte);
const list = (tape) => listFile(basicFileOn(tape, 0));

describe("a damaged program's listing", () => {
  test("picks up after a line that has lost its length, and shows what is left of it", async () => {
    const { text, damage } = await list(spoilt(poke(at(60) + 2, 0)));
    expect(numbersIn(text)).toEqual(without(60));
    expect(text).toContain(
      '# Damaged: what lay between lines 50 and 70 (32 bytes, with line 60).\n# It reads: PRINT AT 0,0;"line 60"',
    );
    expect(damage).toContain("with line 60");
  });

  test("does so even if the checksum is right", async () => {
    const { text } = await list(readTape(tap(...file(0, "club", poke(at(60) + 2, 3, 1)(program.slice())))));
    expect(numbersIn(text)).toEqual(without(60));
  });

  test("does not take a wrong length that ends on a later ENTER for one long line", async () => {
    const { text } = await list(spoilt(poke(at(40) + 2, at(70) - at(40) - 4)));
    expect(numbersIn(text)).toEqual(without(40));
  });

  test.each([
    ["is refused by the ROM", () => poke(at(30) + 6, 0x3b), 30],
    ["has a number whose hidden value is not what its digits say", () => poke(at(20) + 7, 0x33), 20],
    ["has a stray code in its text", () => poke(at(40) + 7, 0x02), 40],
    ["has a stray code in its text", () => poke(at(40) + 7, 0xef), 40],
  ])("marks a line that %s", async (doubt, change, number) => {
    const { text } = await list(spoilt(change()));
    expect(text.match(/^# Doubtful.*/gm)).toEqual([`# Doubtful: line ${number} ${doubt}.`]);
    expect(numbersIn(text)).toEqual(NUMBERS);
  });

  test("marks a line whose number may be the wrong one of two", async () => {
    const { text } = await list(spoilt(poke(at(60) + 1, 75)));
    expect(text).toMatch(/# Doubtful: line 7[05] may have the wrong number/);
  });

  test("says that something is wrong when nothing shows", async () => {
    const { text, damage } = await list(spoilt(poke(at(40) + 7, 0x41)));
    expect([numbersIn(text), damage]).toEqual([NUMBERS, expect.stringContaining("failed its checksum")]);
  });
});

describe("a salvage", () => {
  test("loads and runs, says what is missing, and is never called good", async () => {
    const { tape, salvaged } = await salvageTape(spoilt(poke(at(60) + 2, 0)));
    expect(salvaged).toMatchObject([
      { file: 0, lines: without(60), missing: [{ after: 50, before: 70, lines: [60] }] },
    ]);
    for (const format of ["tzx", "pzx"]) {
      const saved = readTape(writeTape(tape, format).bytes);
      expect(saved.files).toMatchObject([{ name: "club", autostart: 10, health: "repaired" }]);
      expect(saved.findings).toMatchObject([{ code: "salvage", message: expect.stringContaining("with line 60") }]);
      expect((await list(saved)).text).toMatch(/^# .* is a salvage/);
    }
    const spectrum = await Spectrum.open(writeTape(tape, "tap").bytes, { machine: "48" });
    expect(await spectrum.waitForReport()).toMatchObject({ code: "0", line: 600 });
  });

  test("leaves out the lines that a recording has a hole in, though their lengths are right", async () => {
    const [from, to] = [at(110) + 8, at(110) + 12];
    const [head, body] = file(0, "club", program.slice().fill(0, from, to));
    const note = findingNotes({
      severity: "error",
      code: "dropout",
      unheard: [[from + 1, to + 1]],
      text: "is damaged.",
    });
    const { salvaged } = await salvageTape(createTape([standardBlock(head), ...note, standardBlock(body)]));
    expect(salvaged).toMatchObject([{ lines: without(110), missing: [{ lines: [110] }] }]);
  });

  test("of a program that is cut off keeps its whole lines", async () => {
    const { salvaged, tape } = await salvageTape(
      readTape(tap(...file(0, "club", program)).subarray(0, 24 + at(40) + 6)),
    );
    expect(salvaged).toMatchObject([{ lines: [10, 20, 30], missing: [{ after: 30, before: undefined }] }]);
    expect(tape.files[0].data).toEqual(program.subarray(0, at(40)));
  });

  test("keeps saved variables if they are whole, and says so if not", async () => {
    const variables = bytes(0x61, 0, 0, 7, 0, 0);
    const kept = await salvageTape(spoilt(poke(at(60) + 2, 0), variables));
    expect(kept.tape.files[0].data.subarray(-6)).toEqual(variables);
    const lost = await salvageTape(spoilt(poke(program.length, 0x41), variables));
    expect([lost.tape.files[0].data, lost.salvaged[0].account]).toEqual([
      program,
      expect.stringContaining("its saved variables"),
    ]);
  });

  test("gives a header to BASIC that has none, or a bad one, and leaves the other files alone", async () => {
    const variables = bytes(0x61, 0, 0, 7, 0, 0);
    const badHeader = header(0, "club", 1, 20).map((byte, i) => (i === 18 ? byte ^ 1 : byte));
    const code = file(3, "code", filler(300));
    const original = readTape(
      tap(saved(0xff, bytes(program, variables)), ...code, saved(0xff, filler(500)), badHeader, saved(0xff, program)),
    );
    const { tape, salvaged } = await salvageTape(original);
    expect(salvaged.map(({ file }) => file)).toEqual([0, 3]);
    expect(tape.files).toMatchObject([
      { type: "program", health: "repaired", data: bytes(program, variables), header: { parameter2: program.length } },
      { name: "code", health: "good" },
      { type: "headerless", health: "good" },
      { name: "club", autostart: 20, health: "repaired", data: program },
    ]);
  });

  test("changes nothing on a sound tape", async () => {
    const tape = readTape(tap(...file(0, "club", program)));
    expect(await salvageTape(tape)).toEqual({ tape, salvaged: [] });
  });
});

test("after any few wrong or lost bytes, the untouched lines survive, none is invented, and the listing is exact", async () => {
  const fault = fc.record({
    place: fc.nat(program.length - 1),
    value: fc.nat(255),
    lost: fc.oneof(fc.constant(0), fc.nat(40)),
  });
  const property = fc.asyncProperty(fc.array(fault, { minLength: 1, maxLength: 6 }), async (faults) => {
    const isLost = (index) => faults.some(({ place, lost }) => index > place && index <= place + lost);
    const tape = spoilt((data) => {
      for (const { place, value } of faults) data[place] = value;
      return data.filter((_, index) => !isLost(index));
    });
    const touched = ({ offset, declaredLength }) =>
      faults.some(({ place, lost }) => place < offset + 4 + declaredLength && place + lost >= offset);
    const { data } = tape.files[0];
    const { salvaged, tape: result } = await salvageTape(tape);
    // A wrong number can displace one neighbour, and that is then said to be in doubt.
    const gone = [...lines.values()].filter((line) => !touched(line) && !salvaged[0].lines.includes(line.number));
    expect(gone.length).toBeLessThanOrEqual(salvaged[0].doubtful.length);
    const kept = readLines(result.files[0].data);
    expect(kept.end).toBe(result.files[0].length);
    for (const { offset, declaredLength } of kept.lines) {
      expect(
        Buffer.from(data).includes(Buffer.from(result.files[0].data.subarray(offset, offset + 4 + declaredLength))),
      ).toBe(true);
    }
    expect((await buildListing((await list(tape)).text)).file.data).toEqual(data);
  });
  await fc.assert(property, { seed: 3, numRuns: 80 });
});
