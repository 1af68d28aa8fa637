import fc from "fast-check";
import { expect, test } from "vitest";
import { keywords, lineText, readLines, scanLine } from "../../src/basic-rom/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";
import { bytesOf, hex } from "./helpers.ts";

// % is a numeric expression, ~ a string expression and ? a literal.
const STATEMENTS =
  `DEF FN f(x,y$)=%|DEF FN g$()=~|DEF FN h(x)=x|CAT|FORMAT ~|MOVE ~,~|ERASE ~|OPEN #%,~|CLOSE #%|MERGE ~|VERIFY ~
BEEP %,%|CIRCLE %,%,%|INK %|PAPER %|FLASH %|BRIGHT %|INVERSE %|OVER %|OUT %,%|LPRINT TAB %;~|LLIST %|STOP|READ a,b$|DATA %,~,?
RESTORE %|NEW|BORDER %|CONTINUE|DIM a(%,%)|REM 1.5 is "no number|FOR i=% TO % STEP %|GO TO %|GO SUB %|INPUT ~; LINE a$
LOAD ~CODE %|LIST %|LET level42=%|PAUSE %|NEXT i|POKE %,%|PRINT AT %,%;~|PLOT %,%|RUN %|SAVE ~ LINE %|RANDOMIZE %|IF % THEN CLS
DRAW %,%,%|CLEAR %|RETURN|COPY`.split(/[|\n]/);
const NUMERIC = [
  ..."RND|PI|FN f(?,a$)|POINT (?,?)|ATTR (?,?)|CODE a$|VAL a$|LEN a$|? OR ?|? AND ?|?<=?|?>=?|?<>?|-?^a1|a(?)".split(
    "|",
  ),
  ..."SIN COS TAN ASN ACS ATN LN EXP INT SQR SGN ABS PEEK IN USR NOT".split(" ").map((name) => `${name} ?`),
];
const TEXT = ['"1.5"', "INKEY$", "SCREEN$ (?,?)", "VAL$ a$", "STR$ ?", "CHR$ ?", "a$(? TO ?)"];
const LITERAL_FORMS = [
  /^[0-9]{1,4}$/,
  /^[1-9][0-9]{4,11}$/,
  /^0\.[0-9]{1,2}$/,
  /^\.[0-9]{1,10}$/,
  /^[0-9]{1,6}\.[0-9]{0,5}$/,
  /^[1-9][eE][+-]?[0-2]?[0-9]$/,
  /^[0-9]?\.[0-9]{1,4}[eE][+-]?[0-2]?[0-9]$/,
  /^BIN [01]{0,16}$/,
];

/** Each list is taken in turn, so that every keyword and every form of number comes up. */
function generate(statements: string[], seed: number) {
  const cycle =
    (items: string[], next = 0) =>
    () =>
      items[next++ % items.length];
  const forms = LITERAL_FORMS.map((form) => fc.sample(fc.stringMatching(form), { seed, numRuns: 16 }));
  const literals = forms[0].flatMap((_, index) => forms.map((samples) => samples[index].trim()));
  const [numeric, text, literal] = [cycle(NUMERIC), cycle(TEXT), cycle(literals)];
  return statements.map(
    (statement, index) =>
      `${index + 1} ${statement.replace(/%/g, numeric).replace(/~/g, text).replace(/\?/g, literal)}`,
  );
}

async function expectSameAsKeyedIn(lines: string[], machine) {
  const spectrum = await Spectrum.open(undefined, { machine });
  for (const line of lines) await spectrum.type(`${line}\n`);
  await spectrum.runFrames(50);
  const built = await bytesOf(lines.join("\n"), { machine });
  const show = (program: Uint8Array) =>
    readLines(program).lines.map(
      ({ number, body }) => `${number} ${lineText(body)} ${Buffer.from(body).toString("hex")}`,
    );
  expect(show(built)).toEqual(show(spectrum.machine.program()!.program));
  return built;
}

test("lines with every keyword and form of number build to what the ROM stores when they are keyed in", async () => {
  const built = await expectSameAsKeyedIn(generate(STATEMENTS, 6), "48");
  const used = new Set(readLines(built).lines.flatMap(({ body }) => scanLine(body).map(({ code }) => code)));
  expect(keywords("48").filter(({ code }) => !used.has(code))).toEqual([]);
});

test("so do the TS2068's own keywords and its own rounding", async () => {
  const statements = ["SOUND ?,?;?,FREE", "ON ERR GO TO ?", "ON ERR RESET", "DELETE ?,?", "PRINT STICK (?,?);.5;.1"];
  await expectSameAsKeyedIn(generate(statements, 7), "ts2068");
});

test("so do the 128K's, whose editor finds the keywords for itself", async () => {
  await expectSameAsKeyedIn(generate(["PLAY a$,STR$ ?", "SPECTRUM", 'SAVE !"a"CODE ?,?', "LET a=?+.5"], 8), "128");
});

test.each([
  ["0.5", "7f 7f ff ff ff"],
  [".25", "7e 7f ff ff ff"],
  [".1", "7d 4c cc cc cc"],
  ["5e-1", "80 00 00 00 00"],
  ["1e3", "00 00 e8 03 00"],
  ["65536", "91 00 00 00 00"],
  ["BIN", "00 00 00 00 00"],
])("%s is stored as %s, as measured on the ROM", async (literal, bytes) => {
  expect((await bytesOf(`1 PRINT ${literal}`)).slice(-6, -1)).toEqual(hex(bytes));
});
