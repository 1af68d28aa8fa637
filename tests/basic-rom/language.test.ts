import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  assignedNames,
  decodeNumber,
  decodeText,
  describeVariable,
  dialectUsed,
  encodeNumber,
  findReport,
  formatNumber,
  fromUnicode,
  keywordAt,
  keywords,
  lineText,
  loadRoms,
  readLines,
  readVariables,
  reportFor,
  romFacts,
  statementTexts,
  tokenise,
  toUnicode,
} from "../../src/basic-rom/index.ts";
import { Spectrum } from "../../src/spectrum/index.ts";

const hex = (text: string) => Uint8Array.from(Buffer.from(text.replaceAll(" ", ""), "hex"));

/** The ROM's tables mark the last letter of each entry with bit 7, and open with a lone one. */
function table(rom: Uint8Array, address: number, count: number) {
  const text = Buffer.from(rom.subarray(address, address + 1000)).toString("latin1");
  const entries = text.match(/[ -\x7f]*[\x80-\xff]/g)!.slice(1, count + 1);
  return entries.map((entry) => entry.slice(0, -1) + String.fromCharCode(entry.charCodeAt(entry.length - 1) & 0x7f));
}

function read(line: string, options = {}) {
  const spell = ({ code, kind }) =>
    kind === "keyword" ? `[${keywordAt(code, options.dialect)!.name}]` : toUnicode(code);
  return tokenise(line, options).map(spell).join("");
}

describe("keywords and characters", () => {
  test("the keywords are those of the ROM's own table", async () => {
    const [rom] = await loadRoms("48");
    expect(keywords("48").map(({ name }) => name)).toEqual(table(rom, 0x0095, 91));
  });

  test("the TS2068's own keywords follow them in its table", async () => {
    const [rom] = await loadRoms("ts2068");
    expect(keywords("ts2068").map(({ name }) => name)).toEqual(table(rom, 0x0098, 97));
  });

  test("the characters that are not ASCII have their own glyphs, and come back", () => {
    const codes = [0x5e, 0x60, 0x7f, 0x81, 0x82, 0x84, 0x88, 0x8f, 0x90];
    expect(codes.map(toUnicode).join("")).toBe("↑£©▝▘▗▖█Ⓐ");
    expect([..."↑£©▝▘▗▖█Ⓐ"].map(fromUnicode)).toEqual(codes);
    expect(fromUnicode("é")).toBeUndefined();
  });

  test("a name with colours and keywords in it becomes plain text", () => {
    expect(decodeText(hex("16 01 1b 10 02 41 cc 42 1b"))).toBe("A TO B");
  });
});

describe("reading a spelt line", () => {
  test.each([
    ['10 print "hello": beep 1,2', '10[PRINT]"hello":[BEEP]1,2'],
    ["10IFa=1THENGOTO20", "10[IF]a=1[THEN][GO TO]20"],
    ["readb:fori=atobstep2", "[READ]b:[FOR]i=a[TO]b[STEP]2"],
    ["LETA=1:LETB=2:IFAORBTHENPRINTINTRND", "[LET]A=1:[LET]B=2:[IF]A[OR]B[THEN][PRINT][INT][RND]"],
    ["LETt$=w$(w,2TOCODEw$(w,1))", "[LET]t$=w$(w,2[TO][CODE]w$(w,1))"],
    ["print total+score+cost;sort", "[PRINT]total+score+cost;sort"],
    ["LET ln=3: PRINT ln-1;LN -1;ln ln;ln(2)", "[LET]ln=3:[PRINT]ln-1;[LN]-1;[LN]ln;[LN](2)"],
    ["let time to go = 3 : print time  to go", "[LET]time to go=3:[PRINT]time to go"],
    ['input at 1,2;"x";line a$;ink: print ink', '[INPUT][AT]1,2;"x";[LINE]a$;ink:[PRINT]ink'],
    ["input pi", "[INPUT][PI]"],
    ["print a$( to 3)", "[PRINT]a$([TO]3)"],
    ["if a < > b then randomise usr 0", "[IF]a[<>]b[THEN][RANDOMIZE][USR]0"],
    ["rem  go to: print", "[REM] go to: print"],
    ['print 1 0;"a" "b";i $', '[PRINT]1 0;"a" "b";i $'],
  ])("%s", (line, expected) => expect(read(line)).toBe(expected));

  test.each([
    ["lower-case names among capitals", (word) => word, (name) => name.toLowerCase()],
    ["everything in lower case", (word) => word.toLowerCase(), (name) => name.toLowerCase()],
    ["everything in capitals", (word) => word, (name) => name],
  ])("any keyword can also be the name of a variable, with %s", (_, spellKeyword, spellName) => {
    const lines = [
      "[LET]@=[LEN]a$+[CODE]a$(@)*[LN]x(2):[PRINT][AT]@,@;[INK]@;[TAB]@;@+1;[INT](@/2)",
      "[INPUT]a,@:[IF]@[AND][NOT]@[THEN][FOR]i=@[TO]@[STEP]@:[GO TO]@",
    ];
    for (const { name } of keywords().filter((keyword) => /^[A-Z]+$/.test(keyword.name))) {
      for (const line of lines.map((each) => each.replaceAll("@", spellName(name)))) {
        expect(read(line.replace(/\[(.*?)\]/g, (_, word) => ` ${spellKeyword(word)} `))).toBe(line);
      }
    }
  });

  test("a variable from another line is not taken for a keyword", () => {
    expect(read("print pi", { names: assignedNames(["20 read x,pi"]) })).toBe("[PRINT]pi");
  });

  test.each(["48", "128", "ts2068"] as const)("each keyword of the %s gives its code when spelt alone", (dialect) => {
    for (const { code, name } of keywords(dialect)) {
      expect(tokenise(name.toLowerCase(), { dialect }), name).toMatchObject([{ code }]);
    }
  });
});

describe("numbers", () => {
  test.each([
    [1000, "00 00 e8 03 00"],
    [-1, "00 ff ff ff 00"],
    [65_536, "91 00 00 00 00"],
    [0.5, "80 00 00 00 00"],
    [0.1, "7d 4c cc cc cd"],
  ])("%d is %s", (value, bytes) => {
    expect(encodeNumber(value)).toEqual(hex(bytes));
    expect(decodeNumber(hex(bytes))).toBeCloseTo(value, 9);
  });

  test("they are formatted as the ROM prints them", async () => {
    const values = [0, -7, 0.5, 0.05, 1 / 3, 1e-5, 2.5e-6, 99_999_999, 1e8, -1.2345678e20];
    const spectrum = await Spectrum.open();
    await spectrum.type(`PRINT ${values.join("'")}\n`);
    await spectrum.waitForText("0 OK");
    const printed = spectrum.screen.lines().slice(0, values.length);
    expect(values.map(formatNumber)).toEqual(printed.map((line) => line.trim()));
  });
});

describe("lines and variables", () => {
  // 10 IF a THEN PRINT "x:";13: REM a:b, where the hidden 13 is an ENTER.
  const line = hex("00 0a 17 00 fa 61 cb f5 22 78 3a 22 3b 31 33 0e 00 00 0d 00 00 3a ea 61 3a 62 0d");

  test("a line is shown and split into statements as the ROM does it", () => {
    const [{ number, body }] = readLines(line).lines;
    expect([number, lineText(body)]).toEqual([10, 'IF a THEN PRINT "x:";13: REM a:b']);
    expect(statementTexts(body)).toEqual(["IF a THEN", 'PRINT "x:";13', "REM a:b"]);
  });

  test("a line with a false length ends at its ENTER, so the next is still found", () => {
    const program = Uint8Array.of(...line.with(3, 0xff), ...hex("00 14 02 00 fb 0d"));
    expect(readLines(program).lines).toMatchObject([{ overruns: true }, { number: 20, overruns: false }]);
  });

  test("a program shows its machine by keywords, not by the same codes in strings", () => {
    expect(dialectUsed(hex("00 0a 04 00 a4 61 24 0d"))).toBe("128");
    expect(dialectUsed(hex("00 0a 03 00 f5 7e 0d"))).toBe("ts2068");
    expect(dialectUsed(hex("00 0a 06 00 f5 22 7e a4 22 0d"))).toBe("48");
  });

  test("every kind of variable that the ROM makes is read", async () => {
    const spectrum = await Spectrum.open();
    await spectrum.type(
      'LET a=1.5: LET Top10=-2: LET s$="x""y"+CHR$ 0: DIM n(2): DIM c$(2,2): LET c$(2)="hi": FOR i=3 TO 9\n',
    );
    await spectrum.waitForText("0 OK");
    const { variables, damaged } = readVariables(spectrum.machine.program()!.variables);
    expect(damaged).toBe(false);
    expect(variables.map(describeVariable).map(({ name, value }) => `${name} = ${value}`)).toEqual([
      "a = 1.5",
      "top10 = -2",
      's$ = "x""y"+CHR$ 0',
      "n(2) = 0, 0",
      'c$(2,2) = "  ", "hi"',
      "i = 3",
    ]);
    expect(variables.at(-1)).toMatchObject({ kind: "for", limit: 9, step: 1 });
  });

  test("corrupt memory is read as far as it goes", () => {
    expect(readVariables(hex("61 00 00 01 00 00 41 ff ff"))).toMatchObject({
      variables: [{ value: 1 }],
      end: 6,
      damaged: true,
    });
    const staysInside = (bytes: Uint8Array) =>
      readVariables(bytes).end <= bytes.length && readLines(bytes).end <= bytes.length;
    fc.assert(fc.property(fc.uint8Array({ maxLength: 60 }), staysInside), { seed: 1, numRuns: 1000 });
  });
});

describe("reports", () => {
  test("their messages are the ROM's, in its order", async () => {
    const [rom] = await loadRoms("48");
    const messages = table(rom, romFacts("48").messages, 28);
    expect(messages.map((_, number) => reportFor((number - 1) & 0xff)!.message)).toEqual(messages);
  });

  test("one of the 128K's own is explained, by its number and from the screen", async () => {
    const spectrum = await Spectrum.open(undefined, { machine: "128" });
    await spectrum.type('PLAY "z"\n');
    await spectrum.waitForText("Invalid note name");
    const found = spectrum.screen.lines().map(findReport).find(Boolean);
    expect(found).toMatchObject({ code: "k", line: 0, statement: 1, explanation: expect.stringContaining("PLAY") });
    expect(reportFor(0x1c + 10)!.code).toBe("k");
  });
});
