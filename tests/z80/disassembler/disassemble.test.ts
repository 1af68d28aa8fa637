import { describe, expect, it } from "vitest";
import { disassemble } from "../../../src/z80/index.ts";

const at = (address, ...bytes) => disassemble((where) => bytes[(where - address) & 0xffff] ?? 0, address);

describe("the disassembler", () => {
  // From Zilog's manual.
  it.each([
    [[0x00], "nop"],
    [[0x3e, 0x2a], "ld a,$2A"],
    [[0x2a, 0x78, 0x5c], "ld hl,($5C78)"],
    [[0x10, 0xfe], "djnz $8000"],
    [[0x38, 0x7f], "jr c,$8081"],
    [[0xef], "rst $28"],
    [[0xcb, 0x7e], "bit 7,(hl)"],
    [[0xed, 0xb0], "ldir"],
    [[0xdd, 0x36, 0x80, 0x05], "ld (ix-$80),$05"],
    [[0xfd, 0x66, 0x01], "ld h,(iy+$01)"],
    [[0xfd, 0xcb, 0xff, 0xc6], "set 0,(iy-$01)"],
  ])("reads %j as %s", (bytes, text) => {
    expect(at(0x8000, ...bytes)).toMatchObject({ bytes, text, assembles: true });
  });

  it.each([
    [[0xed, 0x63, 0x00, 0x40], "ld ($4000),hl"],
    [[0xed, 0x4c], "neg"],
    [[0xed, 0x00], "nop"],
    [[0xdd, 0xeb], "ex de,hl"],
    [[0xdd, 0xcb, 0x01, 0x40], "bit 0,(ix+$01)"],
    [[0xdd, 0xcb, 0x01, 0x00], "rlc (ix+$01),b"],
  ])("gives the meaning of %j, which no assembler writes", (bytes, text) => {
    expect(at(0x8000, ...bytes)).toMatchObject({ bytes, text, assembles: false });
  });

  it("takes a prefix before another as an instruction of its own", () => {
    expect(at(0, 0xdd, 0xfd, 0x23).bytes).toEqual([0xdd]);
  });

  it("follows a jump round the end of memory", () => {
    expect(at(0xffff, 0x18, 0x02)).toMatchObject({ text: "jr $0003", assembles: false });
  });
});
