import { describe, expect, test } from "vitest";
import { Board } from "../../src/ula/index.ts";
import { BareZ80 } from "../../src/z80/index.ts";

const ORIGIN = 0x8000;
const HALT = 0x76;

function run(code, translate, tstates = 2000) {
  const z80 = new BareZ80({ translate });
  z80.memory.set(code, ORIGIN);
  z80.cpu.pc = ORIGIN;
  z80.run(tstates);
  return z80;
}

describe.each([false, "eager"])("with translate %s, code that rewrites itself", (translate) => {
  test("runs the new opcode in the very next instruction", () => {
    // LD A,3C; LD (8005),A; NOP, which becomes INC A; HALT
    expect(run([0x3e, 0x3c, 0x32, 0x05, 0x80, 0x00, HALT], translate).cpu.a).toBe(0x3d);
  });

  test("runs what a PUSH has put in its way", () => {
    // LD SP,8009; LD HL,4206; PUSH HL; NOP; NOP, which become LD B,42; HALT
    expect(run([0x31, 0x09, 0x80, 0x21, 0x06, 0x42, 0xe5, 0x00, 0x00, HALT], translate).cpu.b).toBe(0x42);
  });

  test("stops a block copy that has overwritten its own opcode", () => {
    // LD HL,9000; LD DE,8008; LD BC,0100; LDIR copies zeros over itself, and is two NOPs after two bytes; HALT
    const { cpu } = run([0x21, 0x00, 0x90, 0x11, 0x08, 0x80, 0x01, 0x00, 0x01, 0xed, 0xb0, HALT], translate);
    expect(cpu.bc).toBe(0x00fe);
  });
});

test("code that never stops patching itself is not translated over and over", () => {
  // loop: LD A,n; INC A; LD (loop+1),A; AND 1; ADD A,4; LD (step),A; step: INC B or DEC B; JR loop
  const z80 = run([0x3e, 0x00, 0x3c, 0x32, 0x01, 0x80, 0xe6, 1, 0xc6, 4, 0x32, 0x0d, 0x80, 0x04, 0x18, 0xf0], true, 0);
  for (let slice = 0; slice < 200; slice++) {
    z80.tstate = 0;
    z80.run(5_000_000);
  }
  expect(z80.translations.kept).toBeGreaterThan(0);
  expect(z80.translations.made).toBeLessThan(12);
});

test("a stop inside a translated loop is reported, and a poke to it takes effect", () => {
  const board = new Board("48", [new Uint8Array(16_384)], { translate: "eager" });
  board.write(ORIGIN, [0x04, 0x0c, 0x18, 0xfc]); // loop: INC B; INC C; JR loop
  board.cpu.pc = ORIGIN;
  board.run();
  expect(board.translations.kept).toBeGreaterThan(0);
  board.poke(ORIGIN + 1, 0x14); // INC D
  const { c } = board.cpu;
  board.run();
  expect(board.cpu.c).toBe(c);
  board.addStop(board.locate(ORIGIN + 1));
  expect([board.run(), board.cpu.pc]).toEqual(["stop", ORIGIN + 1]);
});

test("when the cache is full, the oldest translation makes room and translating slows down", () => {
  // Each JP (HL) ends a translation: 700 times over, ADD HL,DE; JP (HL).
  const z80 = new BareZ80({ translate: "eager" });
  for (let i = 0; i < 700; i++) z80.memory.set([0x19, 0xe9], ORIGIN + i * 2);
  z80.memory[ORIGIN + 1400] = HALT;
  Object.assign(z80.cpu, { pc: ORIGIN, hl: ORIGIN, de: 2 });
  z80.run(20_000);
  expect(z80.cpu.hl).toBe(ORIGIN + 1400);
  expect(z80.translations.made).toBeGreaterThan(z80.translations.kept);
  expect(z80.translations.made).toBeLessThan(700);
});
