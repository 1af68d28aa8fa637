import { SYSVAR } from "../basic-rom/index.ts";
import { sameBytes } from "../bytes.ts";
import { findListener, isInOwnCode, type Listener, type Machine } from "../machine/index.ts";
import { type Board, frameRate } from "../ula/index.ts";

/** What a program that has loaded comes to when it is left alone. */
export type Rest =
  /** It is waiting for a key, or goes round a loop that changes nothing. */
  | "waiting"
  /** BASIC is waiting for a command, though it gave no report. */
  | "prompt"
  /** It reads no key and changes nothing, with interrupts off. */
  | "hung"
  /** The same, at an instruction that was put there to stop it. */
  | "stopped"
  /** The CPU is somewhere that no program would go. */
  | "wild";

export const SAMPLE_FRAMES: number = 25;
/** A wait for a key is sure after this many seconds, and a loop that changes nothing after so many more. */
const [KEY_WAIT_SECONDS, IDLE_SECONDS] = [1, 4];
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

/** DI with HALT, or a jump to itself. */
function isAtDeliberateStop(board: Board): boolean {
  const { pc } = board.cpu;
  const has = (address: number, ...bytes: number[]): boolean =>
    sameBytes(board.read(address & 0xffff, bytes.length), bytes);
  return has(pc, JR, 0xfe) || has(pc, JP, pc & 0xff, pc >> 8) || has(pc - 1, DI, HALT) || has(pc - 2, DI, HALT);
}

/** Frames for which a PAUSE has still to run; undefined if BASIC is not in one that will end. */
function pauseLeft(board: Board): number | undefined {
  const { pc, bc } = board.cpu;
  const isPausing: boolean =
    board.pagedRom(pc) !== undefined && sameBytes(board.read((pc - 1) & 0xffff, 4), PAUSE_LOOP);
  return isPausing && bc > 0 ? bc : undefined;
}

/** Memory as the CPU sees it, without the parts that change though nothing is happening. */
function settledMemory(board: Board, stack: number, workspace: number): Uint8Array {
  const memory: Uint8Array = board.read(0, 0x10000);
  memory.fill(0, 0, RAM_START).fill(0, SYSTEM_START, SYSTEM_END);
  memory.fill(0, Math.max(0, stack - STACK_REACH), stack + STACK_REACH);
  return memory.fill(0, workspace, workspace + WORKSPACE_REACH);
}

/** Looks at a running program twice a second, to tell when there is no more to be learnt by waiting. */
export class Activity {
  /** Seconds since it last read the keyboard, by itself or through the ROM's interrupt routine. */
  deafFor: number = 0;
  /** Seconds since BASIC was last seen to be in charge. */
  inCodeFor: number = 0;
  hasRunCode: boolean = false;
  #idleFor: number = 0;
  #keyWaitFor: number = 0;
  #reads: number = 0;
  #writes: number = 0;
  #statement: number = -1;
  #last: { memory: Uint8Array; stack: number; workspace: number } | undefined;
  readonly #board: Board;
  readonly #step: number;

  constructor({ board }: Machine) {
    this.#board = board;
    this.#step = SAMPLE_FRAMES / frameRate(board.model);
  }

  frameEnded(): void {
    this.#reads += this.#board.ulaReads;
    this.#writes += this.#board.lastFrame.ulaWrites;
  }

  /** The tape has moved, so the program is not yet under way. */
  restart(): void {
    this.deafFor = this.inCodeFor = this.#idleFor = this.#keyWaitFor = 0;
  }

  /** `framesLeft` is how much longer anyone will watch: a longer PAUSE is as good as a wait for a key. */
  sample(framesLeft: number): Rest | undefined {
    const board: Board = this.#board;
    if (isWild(board)) return "wild";
    const after = (seconds: number, goesOn: boolean): number => (goesOn ? seconds + this.#step : 0);
    const pause: number | undefined = pauseLeft(board);
    const listener: Listener | undefined = findListener(board);
    const willWake: boolean = pause !== undefined && pause < framesLeft;
    const statement: number = board.peekWord(SYSVAR.PPC) * 256 + board.peek(SYSVAR.SUBPPC);
    const isInCode: boolean = isInOwnCode(board);
    // A loop of machine code that looks at the last key may be doing other things as well.
    const isKeyWait: boolean = listener !== undefined && !willWake && !isInCode;
    const isStill: boolean = this.#hasSameMemory() && this.#writes === 0 && !(willWake && pause! > SAMPLE_FRAMES);
    this.hasRunCode ||= isInCode;
    this.inCodeFor = after(this.inCodeFor, isInCode || (this.inCodeFor > 0 && statement === this.#statement));
    this.deafFor = after(this.deafFor, this.#reads === 0);
    this.#keyWaitFor = after(this.#keyWaitFor, isKeyWait);
    this.#idleFor = after(this.#idleFor, isStill);
    this.#statement = statement;
    this.#reads = this.#writes = 0;
    if (this.#keyWaitFor >= KEY_WAIT_SECONDS - this.#step / 2) {
      return listener === "command" || listener === "editor" || listener === "menu" ? "prompt" : "waiting";
    }
    if (this.#idleFor < IDLE_SECONDS) return undefined;
    if (this.deafFor < IDLE_SECONDS) return "waiting";
    return isAtDeliberateStop(board) ? "stopped" : "hung";
  }

  #hasSameMemory(): boolean {
    const board: Board = this.#board;
    const last = this.#last;
    if (last && sameBytes(last.memory, settledMemory(board, last.stack, last.workspace))) return true;
    const [stack, workspace] = [board.cpu.sp, board.peekWord(SYSVAR.E_LINE)];
    this.#last = { memory: settledMemory(board, stack, workspace), stack, workspace };
    return false;
  }
}
