import type { Input, Machine, MachineState } from "../../machine/index.ts";
import { BANK_SIZE } from "../../ula/index.ts";
import { type Cursor, cursorOf } from "../rzx/cursor.ts";
import { timeOf } from "../time.ts";
import { areasOf, type Page, PageStore } from "./pages.ts";

/** The whole machine at one moment. */
export interface Keyframe {
  readonly time: number;
  /** The number of the first input that it does not include. */
  readonly nextInput: number;
  /** Its memory is in `pages`. */
  readonly shell: MachineState;
  readonly pages: readonly Page[];
  readonly cursor: Cursor | undefined;
  readonly shellBytes: number;
}

export interface LoggedInput {
  readonly time: number;
  readonly input: Input;
}

/** Generous allowances for objects, whose true size no engine tells. */
const SHELL_BYTES = 6144;
const INPUT_BYTES = 320;
const NO_BYTES = new Uint8Array(0);

function bytesOf({ input }: LoggedInput): number {
  if (input.kind === "type") return INPUT_BYTES + 2 * input.text.length;
  if (input.kind === "poke") return INPUT_BYTES + input.bytes.length;
  return INPUT_BYTES + (input.kind === "load-program" ? input.program.bytes.length : 0);
}

export function stateOf({ shell, pages }: Keyframe): MachineState {
  const nextArea = areasOf(pages);
  const ram = Object.fromEntries(Object.keys(shell.board.ram).map((bank) => [bank, nextArea(BANK_SIZE)]));
  const cartridge = shell.board.cartridge.map((chunk) => ({ ...chunk, bytes: nextArea(BANK_SIZE / 2) }));
  return { ...shell, board: { ...shell.board, ram, cartridge } };
}

/** Keyframes, and every input since the first of them. Any moment between can be had by running again. */
export class Past {
  readonly keyframes: Keyframe[] = [];
  readonly inputs: LoggedInput[] = [];
  /** Inputs keep their numbers when older ones are forgotten. This is the number of `inputs[0]`. */
  firstInput: number = 0;
  readonly #store: PageStore = new PageStore();
  #otherBytes: number = 0;

  get bytes(): number {
    return this.#store.bytes + this.#otherBytes;
  }

  addKeyframe(machine: Machine): void {
    const state = machine.capture();
    const { ram, cartridge } = state.board;
    const areas = [...Object.values(ram), ...cartridge.map(({ bytes }) => bytes)];
    const pages = this.#store.keep(areas, this.keyframes.at(-1)?.pages);
    const board = {
      ...state.board,
      ram: Object.fromEntries(Object.keys(ram).map((bank) => [bank, NO_BYTES])),
      cartridge: cartridge.map((chunk) => ({ ...chunk, bytes: NO_BYTES })),
    };
    // A long paste waits in the typist's queue, and each capture has its own copy.
    const shellBytes = SHELL_BYTES + (machine.typist.idle ? 0 : 2 * JSON.stringify(state.typist).length);
    this.#otherBytes += shellBytes;
    const nextInput = this.firstInput + this.inputs.length;
    const shell = { ...state, board };
    this.keyframes.push({ time: timeOf(machine), nextInput, shell, pages, cursor: cursorOf(machine), shellBytes });
  }

  addInput(logged: LoggedInput): void {
    this.inputs.push(logged);
    this.#otherBytes += bytesOf(logged);
  }

  /** The last keyframe that is no later than a time, or else the first. */
  keyframeAt(time: number): Keyframe {
    return this.keyframes.findLast((keyframe) => keyframe.time <= time) ?? this.keyframes[0]!;
  }

  /** Forgets the keyframes after a time, and the inputs from a number on. */
  cut(time: number, nextInput: number): void {
    while (this.keyframes.length > 0 && this.keyframes.at(-1)!.time > time) this.#drop(this.keyframes.length - 1);
    this.#forgetInputs(nextInput - this.firstInput, this.inputs.length);
  }

  /**
   * Forgets what is before `oldest`, and keeps within `limit` bytes. What is later is thinned out instead
   * of forgotten, which costs nothing but a longer run to reach it.
   */
  prune(oldest: number, limit: number): void {
    const { keyframes } = this;
    while (keyframes.length > 1) {
      const isOver = this.bytes > limit;
      if (keyframes[1]!.time <= oldest || (isOver && keyframes.length === 2)) {
        this.#drop(0);
        const count = keyframes[0]!.nextInput - this.firstInput;
        this.#forgetInputs(0, count);
        this.firstInput += count;
      } else if (isOver) this.#drop(this.#leastMissed());
      else return;
    }
  }

  /** The keyframe, other than the first and the last, whose going leaves the shortest gap. */
  #leastMissed(): number {
    const { keyframes } = this;
    const gapWithout = (index: number): number => keyframes[index + 1]!.time - keyframes[index - 1]!.time;
    let best = 1;
    for (let index = 2; index < keyframes.length - 1; index++) if (gapWithout(index) < gapWithout(best)) best = index;
    return best;
  }

  #drop(index: number): void {
    const { pages, shellBytes } = this.keyframes.splice(index, 1)[0]!;
    this.#store.release(pages);
    this.#otherBytes -= shellBytes;
  }

  #forgetInputs(start: number, count: number): void {
    for (const logged of this.inputs.splice(start, count)) this.#otherBytes -= bytesOf(logged);
  }
}
