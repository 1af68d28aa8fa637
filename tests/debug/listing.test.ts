import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadRoms } from "../../src/basic-rom/index.ts";
import { Names } from "../../src/code/index.ts";
import { codeAround, listCode } from "../../src/debug/index.ts";
import { Machine } from "../../src/machine/index.ts";
import { disassemble } from "../../src/z80/index.ts";
import { scratch } from "../cli/jszx.ts";
import { lacks } from "../needs.ts";

function everyOpcode(first, second) {
  const opcodes = Array.from({ length: 256 }, (_, opcode) => opcode);
  const sequences = [
    ...[[], [0xcb], [0xed], [0xdd], [0xfd]].flatMap((prefix) => opcodes.map((op) => [...prefix, op, first, second, 0])),
    ...[0xdd, 0xfd].flatMap((prefix) => opcodes.map((op) => [prefix, 0xcb, first, op])),
  ];
  return sequences
    .map((bytes) => disassemble((at) => bytes[at - 0x8000] ?? 0, 0x8000))
    .filter(({ bytes }) => bytes.length > 1 || (bytes[0] & 0xdf) !== 0xdd);
}

function assemble(source) {
  const path = scratch();
  writeFileSync(path("code.asm"), source);
  execFileSync("pasmo", ["--bin", path("code.asm"), path("code.bin")]);
  return readFileSync(path("code.bin"));
}

describe.skipIf(lacks("pasmo"))("pasmo", () => {
  it.each([
    [0x00, 0x00],
    [0x7f, 0xab],
    [0x80, 0xff],
  ])("assembles our listing of every opcode, with operands %i and %i, back to the same bytes", (first, second) => {
    const code = Buffer.from(everyOpcode(first, second).flatMap(({ bytes }) => bytes));
    expect(assemble(listCode(code, 0x8000)).equals(code)).toBe(true);
  });

  it("assembles our listing of random bytes back, even at the ends of memory", () => {
    for (const [index, code] of fc
      .sample(fc.uint8Array({ minLength: 4000, maxLength: 4000 }), { seed: 9, numRuns: 2 })
      .entries()) {
      expect(assemble(listCode(code, index ? 0 : 0x10000 - code.length)).equals(code)).toBe(true);
    }
  });
});

describe("a listing", () => {
  it("has a mnemonic, and no defb, for each of the 696 opcodes that Zilog documents", () => {
    const documented = everyOpcode(1, 2).filter(({ text, assembles }) => assembles && !/i[xy][hl]|sll/.test(text));
    // 252 unprefixed, 248 after CB, 56 after ED, and 70 for each index register.
    expect(new Set(documented.map(({ text }) => text)).size).toBe(696);
    expect(listCode(Uint8Array.from(documented.flatMap(({ bytes }) => bytes)), 0x8000)).not.toContain("defb");
  });

  it("gives a duplicate encoding as defb, with its meaning in a comment", () => {
    expect(listCode(Uint8Array.of(0xed, 0x63, 0x00, 0x40), 0x8000)).toMatch(
      /defb \$ED,\$63,\$00,\$40 +;.*ld \(\$4000\),hl/,
    );
  });

  it("gives an instruction that the block cuts short as defb", () => {
    expect(listCode(Uint8Array.of(0xc3, 0x00), 0x8000)).toMatch(/defb \$C3,\$00 +;.*cut off/);
  });

  it("names ROM routines and system variables, those reached through IY too", () => {
    const text = listCode(
      Uint8Array.of(0xcd, 0x6b, 0x0d, 0x3a, 0x79, 0x5c, 0xfd, 0xcb, 0x01, 0x6e, 0x01, 8, 0),
      0x8000,
    );
    const names = text
      .trimEnd()
      .split("\n")
      .slice(1)
      .map((line) => line.slice(52));
    expect(names).toEqual(["CLS", "FRAMES+1", "FLAGS", ""]);
  });

  it("leads up to an address from before it", async () => {
    const lines = codeAround(await Machine.create(), 0x0005, 4, 3);
    expect(lines.map(({ text }) => text)).toEqual(["di", "xor a", "ld de,$FFFF", "jp $11CB"]);
    expect([lines[0].label, lines[3].refersTo]).toEqual(["START", "START/NEW"]);
  });
});

describe("names", () => {
  const names = new Names();

  it.each(["23672", "$5C78", "0x5c78", "#5C78", "5C78h", "frames", " FRAMES ", "SEED+2"])("reads %j", (text) => {
    expect(names.parse(text).address).toBe(23672);
  });

  it.each([
    ["65536", /past the end of memory/],
    ["5C78", /not an address/],
    ["-1", /not an address/],
    ["", /not an address/],
  ])("says what is wrong with %j", (text, message) => {
    expect(() => names.parse(text)).toThrow(message);
  });

  it("finds the TS2068's tape routines in its second ROM, where the same code is", async () => {
    const { rom, address } = new Names("ts2068").parse("LD-BYTES");
    const [spectrum, timex] = [await loadRoms("48"), await loadRoms("ts2068")];
    expect(timex[rom].subarray(address, address + 8)).toEqual(spectrum[0].subarray(0x0556, 0x055e));
  });
});
