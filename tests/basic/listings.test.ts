import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { buildListing, decodeListing, isListing } from "../../src/basic/index.ts";
import { readTape } from "../../src/tape/index.ts";
import { scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";
import { bytesOf, hex, problemsOf, storedLine } from "./helpers.ts";

const CLEAN = `10 REM Prices
20 LET ln=2: LET total=LN ln-1
30 FOR i=1 TO 3 STEP 2: PRINT AT i,0;"£";total'"It's": NEXT i
40 IF ln<=2 AND INKEY$<>"q" THEN GO TO 30
`;
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const outsideStrings = (change: (text: string) => string) =>
  CLEAN.replace(/"[^"]*"|[^"]+/g, (part) => (part[0] === '"' ? part : change(part)));
const curly = CLEAN.replace(/"([^"]*)"/g, "“$1”").replaceAll("'", "’");

describe("a listing gives the clean file's bytes with", () => {
  test.each([
    ["keywords in lower case", CLEAN.replace(/[A-Z]{2,}/g, (word) => word.toLowerCase())],
    ["keywords in title case", CLEAN.replace(/(?<=[A-Z])[A-Z]+/g, (rest) => rest.toLowerCase())],
    ["goto for GO TO", CLEAN.replace("GO TO", "goto")],
    ["no spaces", CLEAN.replaceAll(" ", "")],
    [
      "no spaces, in lower case",
      CLEAN.replaceAll(" ", "")
        .replace(/[A-Z]{2,}(?!rices)/g, (word) => word.toLowerCase())
        .replace("REMP", "remP"),
    ],
    ["extra spaces", outsideStrings((text) => text.replace(/<=|<>|[=:;,-]/g, "  $& ").replace(/^\d+|$/gm, " $&  "))],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR alone", CLEAN.replaceAll("\n", "\r")],
    ["no last line end, and a Ctrl-Z", `${CLEAN.trim()}\x1a`],
    ["a byte order mark", Buffer.from(`\ufeff${CLEAN}`)],
    ["UTF-16", utf16(`\ufeff${CLEAN}`)],
    ["big-endian UTF-16", utf16(`\ufeff${CLEAN}`).swap16()],
    ["UTF-16 that has no mark", utf16(CLEAN)],
    [
      "Windows-1252",
      Buffer.from(curly.replaceAll("“", "\x93").replaceAll("”", "\x94").replaceAll("’", "\x92"), "latin1"),
    ],
    ["Windows-1252 that CP/M has padded", Buffer.from(CLEAN.padEnd(256, "\x1a"), "latin1")],
    ["tabs", CLEAN.replaceAll(" ", "\t")],
    ["curly quotes and dashes", curly.replace("-", "–")],
    ["no-break and zero-width spaces", CLEAN.replaceAll(" ", "\u00a0").replaceAll(":", "\u200b:")],
    ["signs for the comparisons", CLEAN.replace("<=", "≤").replace("<>", "≠")],
    ["blank lines, comments and a code fence", `\`\`\`basic\n# mine\n${CLEAN.replaceAll("\n", "\n \n")}\`\`\``],
    ["a title", `Prices, from ZX Computing\n=====\n\n${CLEAN}`],
    ...["3D Prices", "1984 Sinclair User", "4 little prices\n", "Draw Poker", "Remarks by me", "LIST"].map((title) => [
      `the title ${title}`,
      `${title}\n${CLEAN}`,
    ]),
    ["LIST's cursor", CLEAN.replace("20 ", "20>")],
    ["lines wrapped after a separator", CLEAN.replaceAll(";", ";\n     ")],
    ["lines wrapped after a colon and THEN", CLEAN.replace(/: |THEN /g, "$&\n")],
    ["lines wrapped before an operator", CLEAN.replace(/ (AND|TO 3|STEP|THEN)/g, "\n$1")],
    ["lines wrapped before a number", CLEAN.replace("TO 3 STEP", "TO\n3 STEP")],
    ["a wrapped REM", CLEAN.replace("REM Prices", "REM\n   Prices")],
    ["the 32 columns of the screen", CLEAN.replace(/^\d/gm, "  $&").replace(/.{32}(?=.)/g, "$&\n")],
    ["lines out of order", CLEAN.trim().split("\n").reverse().join("\n")],
    ["continuation lines", CLEAN.replaceAll(": ", ":\\\n     ")],
    ["a label", CLEAN.replace("30 FOR", "@again:\n30 FOR").replace("GO TO 30", "GO TO @again")],
    ["BasinC's heading", `Check 8BCBD4FF\nAuto 10\n\n# Run-time Variables\n\n${CLEAN}`],
  ])("%s", async (_, text) => {
    expect(isListing(decodeListing(Buffer.from(text), ""))).toBe(true);
    expect(await bytesOf(text)).toEqual(await bytesOf(CLEAN));
  });

  test("its lines in several files", async () => {
    const [a, b, c, d] = CLEAN.split("\n");
    const files = [`${d}\n${a}`, `${b}\n${c}`].map((text, index) => ({ name: `${index}.bas`, text }));
    expect(await bytesOf(files)).toEqual(await bytesOf(CLEAN));
  });
});

describe("dialects", () => {
  test.each([
    ["zmakebas", "\\a\\U\\*`\\\\\\@\\ '\\: \\  \\{16}\\{0x02}", "90 a4 7f 60 5c 40 81 8a 80 10 02"],
    [
      "BasinC",
      "\\#016\\#002\\`\\{i2p7b1f0}\\{vi}\\{vn}\\{a1,2}",
      "10 02 60 10 02 11 07 13 01 12 00 14 01 14 00 16 01 02",
    ],
    ["bas2tap", "{A}{(C)}{-1}{+1}{-8}{7F}{INK 2}{AT 1,2}\t\\a", "90 7f 81 8e 80 7f 10 02 16 01 02 06 5c 61"],
    ["no tool, where braces and backslashes are themselves", "{hi} /\\_", "7b 68 69 7d 20 2f 5c 5f"],
  ])("the escapes of %s", async (_, text, bytes) => {
    expect([...(await bytesOf(`1 PRINT "${text}"`))]).toEqual(storedLine(1, hex(`f5 22 ${bytes} 22`)));
  });

  test("BasinC's variables are saved with the program, and are known as names", async () => {
    const text = `Auto 5
Var ln: Num = -1
Var i: NumFOR = 2, 4, 1, 260, 3
Var d$: Str = "a\\#013"
Var n: NumArray(2) = 1, 0.5
Var c$: StrArray(2, 2) = "abcd"
5 PRINT ln`;
    const { header, data } = (await buildListing(text)).file!;
    expect(header).toMatchObject({ parameter1: 5, parameter2: 8 });
    const loop = "e9 0000020000 0000040000 0000010000 0401 03";
    const arrays = "8e 0d00 01 0200 0000010000 8000000000 c3 0900 02 0200 0200 61626364";
    expect(data).toEqual(hex(`0005 0400 f56c6e0d ac ee 00ffffff00 ${loop} 44 0200 610d ${arrays}`));
  });

  test.skipIf(lacks("zmakebas"))("labels without line numbers give what zmakebas gives", async () => {
    const text =
      '# demo\ngosub @pic\n@wait:\nif inkey$="" then goto @wait\n@pic:\nprint at 1,2;"\\a\\::";\\\n\t"`"\nreturn\n';
    const path = scratch()("demo.bas");
    writeFileSync(path, text);
    const theirs = execFileSync("zmakebas", ["-l", "-o", "-", path]);
    expect(await bytesOf(text)).toEqual(readTape(new Uint8Array(theirs)).files[0].data);
  });
});

describe("statements with no number are numbered, in a file that has numbers", () => {
  test.each([
    ['PRINT "first"\nPRINT "second"\n9000 CLS', '10 PRINT "first"\n12 PRINT "second"\n9000 CLS'],
    ["GO SUB 9000: STOP\n9000+5 CLS\nCOPY\nRETURN", "10 GO SUB 9000: STOP\n9000 CLS\n9005 COPY\n9010 RETURN"],
    ["CLS\nCOPY\n10 STOP", "8 CLS\n9 COPY\n10 STOP"],
    ["10 CLS\nCOPY\nCOPY\n13 STOP", "10 CLS\n11 COPY\n12 COPY\n13 STOP"],
    ["GO SUB @draw-it\n500 @draw-it: CLS\n@x:\nGO TO @x-2", "10 GO SUB 500\n500 CLS\n502 GO TO 502-2"],
    ['10 PRINT "a";\nPRINT "b"', '10 PRINT "a";\n12 PRINT "b"'],
    ["10 REM a\n  CLS", "10 REM a\n12 CLS"],
  ])("%j", async (text, meant) => expect(await bytesOf(text)).toEqual(await bytesOf(meant)));
});

describe("BasinC", () => {
  const autostart = async (text: string) => (await buildListing(text)).file!.header.parameter1;

  test("writes Auto 8224 for no autostart, which is believed only if there is such a line", async () => {
    expect(await autostart("Auto 8224\n10 CLS\n9000 STOP")).toBe(32768);
    expect(await autostart("Auto 8224\n10 CLS\n8224 STOP")).toBe(8224);
    expect(await autostart("#autostart 8224\n10 CLS")).toBe(8224);
  });

  test("leaves the quotes in a variable single, and gives TAB its bytes one by one", async () => {
    expect(await bytesOf('Var a$: Str = "say "hi""\n1 REM \\{t5}\\#000')).toEqual(
      await bytesOf('#var a$="say ""hi"""\n1 REM \\{TAB 5}'),
    );
  });
});

describe("another BASIC is named once", () => {
  test.each([
    ["Boriel", 'DIM n AS UBYTE\nSUB hello()\n  PRINT "hi"\nEND SUB\nhello()'],
    ["Boriel", "#include <keys.bas>\n' A comment\nx = 1"],
    ["NextBASIC", "10 LAYER 2,1\n20 LET %a=5\n30 PROC hi()\n40 DEFPROC hi(): ENDPROC"],
    ["ZX81", "10 FAST\n20 SCROLL\n30 PRINT 2**3\n40 UNPLOT 1,1"],
    ["Interface 1", '10 LOAD *"m";1;"prog"\n20 CAT 1'],
    ["Beta Basic", "10 DEF PROC box\n20 END PROC"],
    ["SuperBASIC", "100 DEFine PROCedure box\n110 END DEFine"],
    ["not text", "\0\n\x09\0\xf5\x31\x0e\0\0\x01\0\0\r"],
  ])("%s", async (name, text) => expect(await problemsOf(text)).toEqual([expect.stringContaining(name)]));

  test("as is text that has a zero byte in it", async () => {
    expect(await problemsOf(Buffer.from('10 PRINT "Hello, world"\n20 REM \0\n'))).toEqual([
      expect.stringContaining("zero bytes"),
    ]);
  });

  test("and its words mean nothing in strings, in REMs or as variables", async () => {
    const problems = await problemsOf('10 fast=1\n20 PRINT "LAYER 1";(\n30 CLS 1: REM : SCROLL');
    expect(problems.map((problem) => /In line (\d+)/.exec(problem)?.[1])).toEqual(["10", "20", "30"]);
  });
});

describe("what is ambiguous gets a message that names the cause", () => {
  test.each([
    ["a first line that may be a title", "3 Blind Mice\n10 CLS", /1:3: error: .*If this is a title, put # before it/],
    ["a first line with a slip in it", "5 prnt a\n\n10 CLS", /1:3: error: .*Did you mean PRINT/],
    ["a note under the program", '10 PRINT "a"\nThe end', /2:1: error: .*has no line number.*backslash/],
    ["an assignment above the program", "a=1\n10 PRINT a", /1:1: error: .*has no line number/],
    ["a statement that there is no number for", "10 CLS\nSTOP\n11 CLS", /2:1: error: .*none is free before line 11/],
    ["a line that was wrapped", '10 PRINT "a";\n"b"', /2:1: warning: .*rest of the line above/],
    ["an autostart past the last line", "Auto 20\n10 CLS", /1:1: warning: .*nothing will run/],
    ["braces that may be bas2tap's", '10 PRINT "{A}"', /1:11: warning: .*bas2tap/],
    ["a backslash before a numbered line", "10 REM /\\\n20 CLS", /1:9: warning: This backslash is kept/],
    ["a tab in a string", '10 PRINT "a\tb"', /1:12: warning: A tab in a string/],
    [
      "a name that starts with a command",
      "10 CLS\n20 remaining=5",
      /2:4: warning: "remaining" is read as having the keyword REM/,
    ],
  ])("%s", async (_, text, message) => expect(await problemsOf(text)).toEqual([expect.stringMatching(message)]));
});

test.each(["Dear member,\n10 tapes are enclosed.\n", "<html><body>10 PRINT</body></html>", "\x13\0\0\0\n10 CLS", ""])(
  "%j is not taken for a listing",
  (text) => expect(isListing(decodeListing(Buffer.from(text), ""))).toBe(false),
);
