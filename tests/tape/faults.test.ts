import { describe, expect, test } from "vitest";
import { describeBlock, describeFile, identify, readTape, TapeError } from "../../src/tape/index.ts";
import {
  bytes,
  chunk,
  file,
  filler,
  header,
  pzx,
  saved,
  sequence,
  signal,
  sized,
  standard,
  tap,
  text,
  tzx,
  u16,
  u24,
  u32,
} from "./make.ts";

const program = file(0, "HANGMAN", filler(1671), 1);
const code = file(3, "code", filler(100), 30_000, 0x1234);
const summary = (tape) => tape.files.map((each) => `${each.name}:${each.health}`);
const codes = (tape) => tape.findings.map((finding) => `${finding.severity} ${finding.code}`);

describe("recognising a file", () => {
  test("contents decide, whatever the name", () => {
    expect(readTape(tzx(...program.map((block) => standard(block))), { name: "game.tap" }).format).toBe("tzx");
    expect(readTape(tap(...program), { name: "game.tzx" }).format).toBe("tap");
  });

  test("a TAP the size of a snapshot is a tape, and a blank snapshot named .tap is not", () => {
    expect(identify(tap(saved(0xff, filler(49_175))))).toBe("tap");
    expect(identify(new Uint8Array(49_179), "game.tap")).toBeUndefined();
  });

  test("the name decides only for a file that could be a damaged TAP", () => {
    const cut = tap(code[1]).subarray(0, 50);
    expect([identify(cut), identify(cut, "a.TAP"), identify(bytes("just words"), "a.tap")]).toEqual([
      undefined,
      "tap",
      undefined,
    ]);
  });

  const ace = bytes(0, "forth     ", u16(8), new Uint8Array(12));
  test.each([
    ["empty", bytes()],
    ["Jupiter Ace", tap(bytes(ace, 0), filler(9))],
    ["Jupiter Ace", tap(bytes(0, ace, 0), filler(10))],
    ["Warajevo", bytes(u32(12), u32(40), u32(0xffff_ffff), filler(40))],
    ["Commodore 64", bytes("C64-TAPE-RAW", filler(40))],
    ["MP3", bytes("ID3", filler(40))],
    ["not a tape", bytes("Dear editor,")],
    ["cut off inside its header", bytes("ZXTape!\x1a")],
  ])("a file that we cannot use is refused with the words %j", (words, contents) => {
    expect(() => readTape(contents, { name: "a.tap" })).toThrow(TapeError);
    expect(() => readTape(contents, { name: "a.tap" })).toThrow(words);
  });

  test("an image past the limit of size or of blocks is refused with the limit named", () => {
    const large = new Uint8Array(64 * 2 ** 20 + 1).fill(0x22);
    large.set(tzx());
    expect(() => readTape(large)).toThrow("64 MB");
    expect(() => readTape(large.subarray(0, 600_000))).toThrow("500,000 blocks");
  });
});

describe("damaged TAPs", () => {
  test.each([
    [0, 1],
    [0, 7],
    [0, 128],
    [0x1a, 90],
    [0xe5, 70_000],
  ])("padding of %i, %i long, is skipped", (byte, length) => {
    const tape = readTape(bytes(tap(...code), new Uint8Array(length).fill(byte)));
    expect([summary(tape), tape.blocks.length, codes(tape)]).toEqual([["code:good"], 2, ["note padding"]]);
  });

  test.each([2, 3, 8])("%i zeros before and between files hide neither", (count) => {
    const zeros = new Uint8Array(count);
    expect(summary(readTape(bytes(zeros, tap(...program), zeros, tap(...code))))).toEqual([
      "HANGMAN:good",
      "code:good",
    ]);
  });

  test("a cut-off last block keeps its bytes, and the finding says where and how much", () => {
    const tape = readTape(tap(...code, ...program).subarray(0, 146 + 3 + 1203));
    expect(tape.files[1]).toMatchObject({ health: "damaged", data: filler(1203) });
    expect(tape.findings).toMatchObject([{ severity: "error", code: "cut-off", block: 3, offset: 146, file: 1 }]);
    expect(tape.findings[0].message).toMatch(
      /^Block 4 \(data of HANGMAN\) ends after 1,203 of 1,671 bytes;.* offset 146/,
    );
  });

  test("junk at the end is a warning, and the files are good", () => {
    const tape = readTape(bytes(tap(...code), "Downloaded from the club's board"));
    expect([summary(tape), codes(tape)]).toEqual([["code:good"], ["warning junk"]]);
  });

  test("a file that lost its end does not take the next file with it", () => {
    const tape = readTape(bytes(tap(...program).subarray(0, 500), tap(...code, ...program)));
    expect(summary(tape)).toEqual(["HANGMAN:damaged", "code:good", "HANGMAN:good"]);
  });

  test("junk before the first file does not hide it", () => {
    const tape = readTape(bytes("PLUS3DOS\x1a", new Uint8Array(119), tap(...code)), { name: "a.tap" });
    expect([summary(tape), codes(tape)]).toEqual([["code:good"], ["warning junk"]]);
  });

  test("a bad checksum is marked, and the block is kept unchanged", () => {
    const bad = code[1].with(5, 0);
    const tape = readTape(tap(code[0], bad, ...program));
    expect([summary(tape), codes(tape)]).toEqual([["code:damaged", "HANGMAN:good"], ["error checksum"]]);
    expect(tape.blocks[1].data).toEqual(bad);
  });

  test.each([
    ["an odd flag", [code[0], saved(0x42, filler(100))], "warning flag"],
    ["a short block", [code[0], saved(0xff, filler(60))], "error length"],
    ["a long block", [code[0], saved(0xff, filler(160))], "warning length"],
    ["a header with no data", [code[0], ...program], "error no-data"],
    ["a bad header", [code[0].with(18, 0), code[1]], "error checksum"],
    ["a custom block with no flag or checksum", [...code, bytes(1, 2, 4)], "note checksum"],
    ["a block of one byte", [...code, bytes(7)], "note checksum"],
  ])("%s is played unchanged and marked", (_, blocks, expected) => {
    const tape = readTape(tap(...blocks));
    expect(codes(tape)).toEqual([expected]);
    expect(tape.blocks.map((block) => block.data)).toEqual(blocks);
  });
});

describe("odd TZXs and PZXs", () => {
  const blocks = code.map((block) => standard(block));

  test("a block of no length has no flag to read", () => {
    expect(summary(readTape(tzx(standard(bytes()), ...blocks)))).toEqual(["code:good"]);
  });

  test("deprecated, unknown and glue blocks are stepped over", () => {
    const odd = [
      sized(0x16, 1, 2),
      sized(0x17, 3),
      bytes(0x34, filler(8)),
      bytes(0x40, 0, u24(2), 1, 2),
      sized(0x4b, 9),
      tzx(),
    ];
    const tape = readTape(tzx(...odd, bytes(0x35, "POKEs".padEnd(16), u32(1), 0), ...blocks));
    expect([tape.blocks.length, summary(tape)]).toEqual([9, ["code:good"]]);
    expect(codes(tape)).toEqual([...Array(3).fill("warning unplayed"), "warning unknown-block"]);
  });

  test("padding and junk after the last block lose nothing", () => {
    expect(codes(readTape(tzx(...blocks, new Uint8Array(99))))).toEqual(["note padding"]);
    expect(codes(readTape(tzx(...blocks, bytes("a stray line"))))).toEqual(["warning junk"]);
    expect(codes(readTape(pzx(chunk("PULS", u16(9)), new Uint8Array(99))))).toEqual(["note padding"]);
  });

  test("the files after junk in the middle are found", () => {
    const tape = readTape(tzx(...blocks, bytes("stray"), ...blocks, new Uint8Array(5), tzx(...blocks)));
    expect([tape.files.length, codes(tape)]).toEqual([3, ["warning junk", "warning junk"]]);
  });

  test("a cut-off block of any kind keeps what is there", () => {
    const cutData = readTape(tzx(...blocks).subarray(0, -11));
    expect(cutData.files).toMatchObject([{ health: "damaged", data: filler(90) }]);
    const cutPulses = readTape(tzx(sequence(5, 6, 7)).subarray(0, -1));
    expect([signal(cutPulses).slice(0, 2), codes(cutPulses)]).toEqual([[-5, 6], ["error cut-off"]]);
  });

  test("a length of four billion is not believed", () => {
    expect(codes(readTape(tzx(...blocks, bytes(0x19, u32(0xffff_ffff), new Uint8Array(14)))))).toEqual([
      "error cut-off",
    ]);
  });
});

describe("files", () => {
  test("every type is listed with what its header says, after a text block", () => {
    const files = [
      program,
      file(0, "plain", filler(9)),
      file(1, "n", filler(8), 0x8100),
      file(2, "fruit", filler(8), 0xd700),
    ];
    const all = [...files, code, file(3, "pic", filler(6912), 16_384), [saved(0xff, filler(3))]].flat();
    const tape = readTape(tzx(text("Side A"), ...all.map((block) => standard(block))));
    expect(tape.files.map(describeFile)).toEqual([
      "Program, starts at line 1",
      "Program",
      "Number array a()",
      "Character array w$()",
      "Code at 30000",
      "Screen",
      "Headerless data",
    ]);
    expect(tape.findings).toEqual([]);
  });

  test("control codes in names and texts never come out", () => {
    const tape = readTape(tzx(text("a\x1b[2J\rb\x9b"), standard(header(0, "\x16\x01\x02\x1b[1mA\x7f", 1))));
    expect([describeBlock(tape, 0), tape.files[0].name]).toEqual(["Text: a?[2J b?", "[1mA©"]);
  });
});

test("a TZX with its version the wrong way round is read, if every block is one of 1.20", () => {
  const swapped = (...blocks) => bytes("ZXTape!\x1a", 10, 1, ...blocks);
  const tape = readTape(swapped(...code.map((block) => standard(block))));
  expect([summary(tape), tape.findings]).toMatchObject([["code:good"], [{ severity: "note", code: "version" }]]);
  expect(() => readTape(swapped(sized(0x77, 1, 2, 3)))).toThrow("version 10.1");
});
