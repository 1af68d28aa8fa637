import { type RomFacts, romFacts, SYSVAR } from "../../basic-rom/index.ts";
import type { Board } from "../../ula/index.ts";

/**
 * Code that is waiting for the ROM's interrupt routine to give it a key.
 * - `command`: the one-line editor, which wants keywords as single keys.
 * - `input`: the same editor, for INPUT.
 * - `editor`, `menu`: the 128K's.
 * - `prompt`: "scroll?" and the like.
 * - `last-key`: PAUSE, or a loop of machine code.
 * - `short-pause`: a PAUSE that will soon end by itself.
 */
export type Listener = "command" | "input" | "editor" | "menu" | "prompt" | "last-key" | "short-pause";

export function isEditor(listener: Listener | undefined): boolean {
  return listener === "command" || listener === "input" || listener === "editor" || listener === "menu";
}

export const FLAGS = { lMode: 0x08, newKey: 0x20 } as const;
const TV_FLAG_REDRAW = 0x08;
const FLAGX_INPUT = 0x20;
const CARRY = 0x01;
const LONGEST_SHORT_PAUSE = 250;

/** In bank 7 of a 128K. */
const MENU = { item: 0x2c0c, flags: 0x2c0d, showing: 0x02, mode: 0x2c0e, titlePointer: 0x36ec } as const;
/** The values of MENU.mode for BASIC and the calculator. */
const EDITING_MODES = [0, 4];

export function hasCode(board: Board, address: number, ...bytes: number[]): boolean {
  return bytes.every((byte, index) => board.peek((address + index) & 0xffff) === byte);
}

/** The 128K's editor looks keywords up with code that it has copied to bank 7, on its own stack in the printer buffer. */
function isInKeywordLookup(board: Board): boolean {
  const { pc, sp } = board.cpu;
  return pc >= 0xfc00 && pc < 0xfe00 && sp >> 8 === 0x5b;
}

/** Is the CPU in a program's machine code? The 128K and the TS2068 keep their ROMs' paging routines in RAM. */
export function isInOwnCode(board: Board): boolean {
  const { pc } = board.cpu;
  if (board.pagedRom(pc) !== undefined) return false;
  if (board.model.basic === "ts2068") return pc < 0x6200 || pc >= 0x6840;
  return board.model.ramBanks.length <= 3 || !(pc >> 8 === 0x5b || isInKeywordLookup(board));
}

/** If the CPU is going round WAIT-KEY with no key in hand, the address that WAIT-KEY will return to. */
function waitKeyCaller(board: Board, facts: RomFacts): number | undefined {
  const { pc, sp, f } = board.cpu;
  if (board.pagedRom(pc) !== facts.basicRom || f & CARRY) return undefined;
  if (board.peek(SYSVAR.TV_FLAG) & TV_FLAG_REDRAW) return undefined;
  const stacked = (depth: number): number => board.peekWord((sp + 2 * depth) & 0xffff);
  const loop = facts.keyWait.at(-1)!.address;
  if (pc >= loop && pc < loop + 6) return stacked(0);
  // The loop calls INPUT-AD, which pushes HL and calls the channel's KEY-INPUT. Its first 13 bytes only look.
  const keyInput = board.peekWord((board.peekWord(SYSVAR.CURCHL) + 2) & 0xffff);
  if (pc >= keyInput + 13 && pc < keyInput + 0x80) return undefined;
  const depth = [0, 1, 2].find((depth) => stacked(depth) === loop + 3);
  return depth === undefined ? undefined : stacked(depth + 1);
}

const LONGEST_LOOP = 24;

/** The bytes of the shortest loop around PC, found by its backward jump. */
function loopAround(board: Board): number[] | undefined {
  const { pc } = board.cpu;
  for (let at = pc; at < Math.min(pc + LONGEST_LOOP, 0xfffd); at++) {
    const opcode = board.peek(at);
    const isRelative = opcode === 0x18 || opcode === 0x10 || (opcode & 0xe7) === 0x20;
    const isAbsolute = opcode === 0xc3 || (opcode & 0xc7) === 0xc2;
    if (!isRelative && !isAbsolute) continue;
    const target = isRelative ? at + 2 + ((board.peek(at + 1) << 24) >> 24) : board.peekWord(at + 1);
    if (target >= 0 && target <= pc && at - target <= LONGEST_LOOP) return [...board.read(target, at - target)];
  }
  return undefined;
}

/** LD A,(LAST_K), LD A,(FLAGS), LD A,(KSTATE+4), LD A,(IY-50) and BIT 5,(IY+1). */
const KEY_LOOKS = [
  [0x3a, 0x08, 0x5c],
  [0x3a, 0x3b, 0x5c],
  [0x3a, 0x04, 0x5c],
  [0xfd, 0x7e, 0xce],
  [0xfd, 0xcb, 0x01, 0x6e],
];
/** LD A,(HL), OR (HL), CP (HL) and BIT 5,(HL). */
const LOOKS_THROUGH_HL = [[0x7e], [0xb6], [0xbe], [0xcb, 0x6e]];

function isInKeyLoop(board: Board): boolean {
  const loop = loopAround(board);
  if (!loop) return false;
  const { hl } = board.cpu;
  const looks = hl === SYSVAR.LAST_K || hl === SYSVAR.FLAGS ? [...KEY_LOOKS, ...LOOKS_THROUGH_HL] : KEY_LOOKS;
  return looks.some((look) => loop.some((_, at) => look.every((byte, index) => loop[at + index] === byte)));
}

/** Who, if anyone, is waiting at this instant. It is read from the CPU's place, so it needs no trap. */
export function findListener(board: Board): Listener | undefined {
  const { pc, bc } = board.cpu;
  const rom = board.pagedRom(pc);
  if (rom === undefined) return isInKeyLoop(board) ? "last-key" : undefined;
  if (board.peek(SYSVAR.FLAGS) & FLAGS.newKey) return undefined;

  const facts = romFacts(board.model.id);
  if (rom !== facts.basicRom) {
    // BIT 5,(IY+1); JR Z,back: the +3 asks whether to FORMAT a disk again.
    if ([pc, pc - 4].some((at) => hasCode(board, at, 0xfd, 0xcb, 0x01, 0x6e, 0x28, 0xfa))) return "prompt";
    // BIT 5,(HL); JR Z,back.
    const loop = [pc, pc - 2].find((at) => hasCode(board, at, 0xcb, 0x6e, 0x28, 0xfc));
    if (loop === undefined || facts.dialect !== "128") return undefined;
    const isMainLoop = rom === facts.keyWait[0]!.rom && loop === facts.keyWait[0]!.address;
    return isMainLoop && board.bank(7)[MENU.flags]! & MENU.showing ? "menu" : "editor";
  }
  // PAUSE: HALT; DEC BC; LD A,B; OR C. With BC at 0 it waits for ever.
  if (hasCode(board, pc - 1, 0x76, 0x0b, 0x78, 0xb1)) {
    return bc === 0 || bc > LONGEST_SHORT_PAUSE ? "last-key" : "short-pause";
  }
  const caller = waitKeyCaller(board, facts);
  if (caller === undefined) return undefined;
  // ED-LOOP goes on with PUSH AF; LD D,0 for the key's click.
  if (!hasCode(board, caller, 0xf5, 0x16)) return "prompt";
  return board.peek(SYSVAR.FLAGX) & FLAGX_INPUT ? "input" : "command";
}

/** A program that the menu's loader started has ended. Its report takes one key, and then the menu is back. */
export function isOnWayToMenu(board: Board): boolean {
  const isInMainLoop = [0, 2].includes(board.cpu.pc - romFacts(board.model.id).keyWait[0]!.address);
  return !isInMainLoop && !EDITING_MODES.includes(board.bank(7)[MENU.mode]!);
}

/** How far down the 128K's menu the way to BASIC is from the highlighted line. */
export function distanceToBasic(board: Board): number {
  const bank = board.bank(7);
  const title = bank[MENU.titlePointer]! | (bank[MENU.titlePointer + 1]! << 8);
  // The editor's own "Options" menu has the way back first; the opening menu has the tape loader before it.
  const isOptions = hasCode(board, title + 1, ...Array.from("Options", (letter) => letter.charCodeAt(0)));
  return (isOptions ? 0 : 1) - bank[MENU.item]!;
}

export type Cursor = "K" | "L" | "C" | "E" | "G";
const FLAGS2_CAPS_LOCK = 0x08;

export function cursorOf(board: Board): Cursor | undefined {
  const listener = findListener(board);
  if (!isEditor(listener) || listener === "menu") return undefined;
  const mode = board.peek(SYSVAR.MODE);
  if (mode !== 0) return mode === 1 ? "E" : "G";
  if (listener === "command" && !(board.peek(SYSVAR.FLAGS) & FLAGS.lMode)) return "K";
  return board.peek(SYSVAR.FLAGS2) & FLAGS2_CAPS_LOCK ? "C" : "L";
}
