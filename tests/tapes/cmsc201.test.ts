import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readVariables } from "../../src/basic-rom/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";

const TAPE = readFileSync(new URL("../../tapes/cmsc201.tap", import.meta.url));
const ASSIGNED = "strong quaint garage apples budget answer matter dollar pursue please".split(" ");
const PROMPT = "Please enter a letter:";
const PICTURE_ROWS = 13;

async function start(size = "", { delay = 0, machine = "48" } = {}) {
  const spectrum = await Spectrum.open(TAPE, { machine });
  await spectrum.waitForText("Word length:");
  expect(spectrum.screen.text()).toContain("Welcome to Hangman");
  await spectrum.runFrames(delay);
  const guess = async (text: string) => {
    await spectrum.type(`${text}\n`);
    await spectrum.waitForText(/Please enter a letter:|Play again|Word length:/);
  };
  await guess(size);
  const { variables } = readVariables(spectrum.machine.program()!.variables);
  const word = Buffer.from(variables.find(({ name }) => name === "w$")?.value ?? []).toString();
  const rows = () =>
    spectrum.screen
      .lines()
      .slice(PICTURE_ROWS + 1)
      .map((line) => line.trimEnd());
  const absent = [..."zxjqvkwfbgmhcdy"].filter((letter) => !word.includes(letter));
  return { spectrum, guess, word, rows, absent, text: () => rows().filter(Boolean).join(" ") };
}

/** The places of the picture's inked pixels. */
function ink(spectrum: Spectrum) {
  const screen = spectrum.screen.bytes();
  const inked = new Set<number>();
  for (let y = 0; y < PICTURE_ROWS * 8; y++) {
    const row = ((y & 0xc0) << 5) | ((y & 7) << 8) | ((y & 0x38) << 2);
    for (let x = 0; x < 256; x++) if (screen[row + (x >> 3)] & (0x80 >> (x & 7))) inked.add(y * 256 + x);
  }
  return inked;
}

test("ENTER alone gives one of the assignment's words, which letters in either case win", async () => {
  const { guess, word, rows, text, absent } = await start();
  expect(ASSIGNED).toContain(word);
  expect(rows().slice(0, 3)).toEqual(["_ _ _ _ _ _", "", "Letters guessed:"]);
  const [first, ...others] = new Set(word);
  await guess(absent[0]);
  await guess(first.toUpperCase());
  const shown = [...word].map((letter) => (letter === first ? letter : "_")).join(" ");
  expect(rows().filter(Boolean).slice(0, 3)).toEqual([shown, `Letters guessed: ${absent[0]} ${first}`, PROMPT]);
  for (const letter of others) await guess(letter);
  expect(rows()).toContain(`Correct.  The word was ${word}.`);
  expect(text()).toContain("Congratulations! You have lived to play another day.");
});

test.each([6, 7, 8, 9, 10])(
  "a word of %d letters is won by typing it whole, and the text wraps between words",
  async (size) => {
    const { guess, word, text } = await start(String(size));
    expect(word).toHaveLength(size);
    await guess(word);
    expect(text()).toContain(`Correct.  The word was ${word}. Congratulations! You have lived to play another day.`);
  },
);

test("each length has ten different words of its own", () => {
  const source = readFileSync(new URL("../../tapes/cmsc201/hangman.bas", import.meta.url), "utf8");
  const lists = [...source.matchAll(/^\d+ DATA (.*)/gm)].map(([, items]) => JSON.parse(`[${items}]`));
  expect(lists[0]).toEqual(ASSIGNED);
  expect(lists.map((words) => [...new Set(words)].map((word) => word.length))).toEqual(
    [6, 7, 8, 9, 10].map((size) => Array(10).fill(size)),
  );
});

test("eight misses, one a wrong word, draw the eight parts in order and lose", async () => {
  const { spectrum, guess, word, text, absent } = await start();
  const parts: { x: number; y: number }[] = [];
  for (const miss of [...absent.slice(0, 3), "banana", ...absent.slice(3, 7)]) {
    expect(text()).toContain(PROMPT);
    const before = ink(spectrum);
    await guess(miss);
    const added = [...ink(spectrum)].filter((place) => !before.has(place));
    const mean = (of: (place: number) => number) => added.reduce((sum, place) => sum + of(place), 0) / added.length;
    expect(added.length).toBeGreaterThan(30);
    parts.push({ x: mean((place) => place & 0xff), y: mean((place) => place >> 8) });
  }
  const [head, torso] = parts;
  const side = ({ x }) => (Math.abs(x - torso.x) < 2 ? "middle" : x < torso.x ? "left" : "right");
  expect(parts.map(side)).toEqual(["middle", "middle", "left", "right", "left", "right", "left", "right"]);
  const level = ({ y }) => Math.round((y - head.y) / 12);
  expect(parts.map(level)).toEqual([0, 2, 2, 2, 4, 4, 5, 5]);
  expect(text()).toContain(`Letters guessed: ${absent.slice(0, 7).join(" ")} The word was ${word}. Sorry, game over.`);
});

test("an empty, illegal or repeated guess costs nothing", async () => {
  const { spectrum, guess, rows, absent } = await start();
  await guess(absent[0]);
  const picture = ink(spectrum);
  for (const slip of ["", "7", 'a"b', absent[0]]) await guess(slip);
  expect(ink(spectrum)).toEqual(picture);
  expect(rows()).toEqual(expect.arrayContaining([`Letters guessed: ${absent[0]}`, PROMPT]));
});

test("a length that it does not have is asked for again", async () => {
  expect((await start("11")).text()).toContain("Word length:");
});

test("the word depends only on the moment of the first ENTER", async () => {
  const words: string[] = [];
  for (const delay of [0, 0, 1, 2, 3, 4]) words.push((await start("", { delay })).word);
  expect(words[1]).toBe(words[0]);
  expect(new Set(words).size).toBeGreaterThan(2);
});

test.each(["128", "ts2068"])("it plays on the %s too, and again", async (machine) => {
  const { spectrum, guess, word, text } = await start("", { machine });
  await guess(word);
  expect(text()).toContain("Congratulations!");
  await spectrum.type("y\n");
  await spectrum.waitForText("Word length:");
});
