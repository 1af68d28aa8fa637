import { SYSVAR } from "../basic-rom/index.ts";
import { sameBytes } from "../bytes.ts";
import { findListener, isInOwnCode, type Listener, type Machine } from "../machine/index.ts";
import { type Board, frameRate } from "../ula/index.ts";
import { Circle } from "./circle.ts";

/** What a program that has loaded comes to when it is left alone. */
export type Rest =
  /** The ROM is waiting for a key, as for INPUT or PAUSE 0. */
  | "waiting"
  /** It reads the keyboard, in a loop that changes nothing. */
  | "idle"
  /** BASIC is waiting for a command, though it gave no report. */
  | "prompt"
  /** It reads no key and changes nothing, with interrupts off. */
  | "hung"
  /** The same, but at an instruction that was put there to stop it, or with an interrupt routine of its own. */
  | "stopped"
  /** The CPU is somewhere that no program would go. */
  | "wild";

export const SAMPLE_FRAMES: number = 25;
/** A wait for a key is sure after this many seconds, and a loop that changes nothing after so many more. */
const [KEY_WAIT_SECONDS, IDLE_SECONDS] = [1, 4];
/** A delay that counts in registers changes no memory either. */
const LONGEST_DELAY_SECONDS: number = 15;
const RAM_START: number = 0x4000;
/** The interrupt routine changes its own variables and the stack, whatever the program is doing. */
const [SYSTEM_START, SYSTEM_END, STACK_REACH] = [0x5b00, 0x5cb6, 96];
/** BASIC's working space, which any statement uses. */
const WORKSPACE_REACH: number = 256;
/** No program has so many NOPs, or so many RST 38s, in a row. */
const LONGEST_RUN: number = 160;
const [DI, HALT, JR, JP] = [0xf3, 0x76, 0x18, 0xc3];
const PAUSE_LOOP: readonly number[] = [HALT, 0x0b, 0x78, 0xb1];

function isWild(board: Board): boolean {
  const { pc, sp } = board.cpu;
  // The ROM cannot return to anything if its stack is in the ROM too.
  if (board.pagedRom(pc) !== undefined) return sp > 0 && sp < RAM_START && board.pagedRom(sp) !== undefined;
  const around: Uint8Array = board.read(Math.max(0, pc - LONGEST_RUN), 2 * LONGEST_RUN);
  return (around[0] === 0x00 || around[0] === 0xff) && around.every((byte) => byte === around[0]);
}

/** DI with HALT, a jump to a HALT that no interrupt will end, or a jump to itself. */
function isAtDeliberateStop(board: Board): boolean {
  const { pc, halted, iff1, memptr } = board.cpu;
  // The ROM has a HALT before each report, and code that comes back with interrupts off hangs there.
  if (halted && !iff1 && memptr === pc - 1 && board.pagedRom(pc) === undefined) return true;
  const has = (address: number, ...bytes: number[]): boolean =>
    sameBytes(board.read(address & 0xffff, bytes.length), bytes);
  return has(pc, JR, 0xfe) || has(pc, JP, pc & 0xff, pc >> 8) || has(pc - 1, DI, HALT) || has(pc - 2, DI, HALT);
}

/** BASIC's line and statement, as one number. */
function statementAt(board: Board): number {
  return board.peekWord(SYSVAR.PPC) * 256 + board.peek(SYSVAR.SUBPPC);
}

/** Frames for which a PAUSE has still to run; undefined if BASIC is not in one that will end. */
function pauseLeft(board: Board): number | undefined {
  const { pc, bc } = board.cpu;
  const isPausing: boolean =
    board.pagedRom(pc) !== undefined && sameBytes(board.read((pc - 1) & 0xffff, 4), PAUSE_LOOP);
  return isPausing && bc > 0 ? bc : undefined;
}

/**
 * Hashes of the RAM that the CPU sees, without what lies just below the stack. While the ROM's interrupt routine runs,
 * its variables and BASIC's workspace are left out too, since they change though nothing is happening.
 */
function memoryHashes(board: Board, isRomBusy: boolean): [offScreen: number, all: number] {
  const memory: Uint8Array<ArrayBuffer> = board.read(0, 0x10000);
  const page: number = board.cpu.sp & ~0xff;
  if (isRomBusy) {
    const workspace: number = board.peekWord(SYSVAR.E_LINE);
    memory.fill(0, SYSTEM_START, SYSTEM_END).fill(0, workspace, workspace + WORKSPACE_REACH);
    memory.fill(0, Math.max(0, page - STACK_REACH), page + 0x100 + STACK_REACH);
  } else memory.fill(0, Math.max(0, board.cpu.sp - STACK_REACH), board.cpu.sp);
  const offScreen: number = hashOf(new Int32Array(memory.buffer, SYSTEM_START), 0);
  return [offScreen, hashOf(new Int32Array(memory.buffer, RAM_START, (SYSTEM_START - RAM_START) / 4), offScreen)];
}

function hashOf(words: Int32Array, seed: number): number {
  let hash: number = seed;
  for (let i = 0; i < words.length; i++) hash = ((Math.imul(hash, 0x01000193) ^ (hash >>> 15)) + words[i]!) | 0;
  return hash;
}

/** Looks at a running program twice a second, to tell when there is no more to be learnt by waiting. */
export class Activity {
  /** Seconds since it last read the keyboard, by itself or through the ROM's interrupt routine. */
  deafFor: number = 0;
  /** Seconds since BASIC was last seen to be in charge. */
  inCodeFor: number = 0;
  hasRunCode: boolean = false;
  /** It has written to the speaker or the border since it was last heard to read the keyboard. */
  hasSounded: boolean = false;
  #idleFor: number = 0;
  #keyWaitFor: number = 0;
  #reads: number = 0;
  #writes: number = 0;
  #statement: number = -1;
  /** What memory has held. A program that only comes back to these is going round in a circle. */
  readonly #seen: Set<number> = new Set();
  readonly #circle: Circle = new Circle();
  readonly #board: Board;
  readonly #step: number;

  constructor({ board }: Machine) {
    this.#board = board;
    this.#step = SAMPLE_FRAMES / frameRate(board.model);
  }

  /** BASIC goes round a loop that changes nothing but the screen, so it will do nothing that it has not done. */
  get isCircling(): boolean {
    return this.#circle.isClosed;
  }

  frameEnded(): void {
    this.#circle.passed(statementAt(this.#board));
    this.#reads += this.#board.ulaReads;
    this.#writes += this.#board.lastFrame.ulaWrites;
  }

  /** It has read a joystick, which is as good as a key. */
  noteInput(): void {
    this.#reads++;
  }

  /** The tape has moved, so the program is not yet under way. */
  restart(): void {
    this.deafFor = this.inCodeFor = this.#idleFor = this.#keyWaitFor = 0;
    this.#circle.open();
  }

  /** `framesLeft` is how much longer anyone will watch: a longer PAUSE is as good as a wait for a key. */
  sample(framesLeft: number): Rest | undefined {
    const board: Board = this.#board;
    if (isWild(board)) return "wild";
    const after = (seconds: number, goesOn: boolean): number => (goesOn ? seconds + this.#step : 0);
    const pause: number | undefined = pauseLeft(board);
    const listener: Listener | undefined = findListener(board);
    const willWake: boolean = pause !== undefined && pause < framesLeft;
    const statement: number = statementAt(board);
    const isInCode: boolean = isInOwnCode(board);
    // A loop of machine code that looks at the last key may be doing other things as well.
    const isKeyWait: boolean = listener !== undefined && !willWake && !isInCode;
    const [offScreen, hash] = memoryHashes(board, this.#reads > 0);
    this.#circle.sample(this.#step, isInCode ? undefined : offScreen);
    const isStill: boolean = this.#seen.has(hash) && this.#writes === 0 && !(willWake && pause! > SAMPLE_FRAMES);
    this.#seen.add(hash);
    this.hasRunCode ||= isInCode;
    this.inCodeFor = after(this.inCodeFor, isInCode || (this.inCodeFor > 0 && statement === this.#statement));
    this.deafFor = after(this.deafFor, this.#reads === 0);
    this.#keyWaitFor = after(this.#keyWaitFor, isKeyWait);
    this.#idleFor = after(this.#idleFor, isStill);
    this.hasSounded = this.deafFor > 0 && (this.hasSounded || this.#writes > 0);
    this.#statement = statement;
    this.#reads = this.#writes = 0;
    if (this.#keyWaitFor >= KEY_WAIT_SECONDS - this.#step / 2) {
      return listener === "command" || listener === "editor" || listener === "menu" ? "prompt" : "waiting";
    }
    if (this.#idleFor < IDLE_SECONDS) return undefined;
    if (this.deafFor < IDLE_SECONDS) return "idle";
    if (isAtDeliberateStop(board)) return "stopped";
    if (this.#idleFor < LONGEST_DELAY_SECONDS) return undefined;
    return board.cpu.iff1 ? "stopped" : "hung";
  }
}
