import { wordBytes } from "../bytes.ts";
import { JszxError } from "../errors.ts";
import { type Machine, type Registers, type RegisterValues, readRegisters, registerChanges } from "../machine/index.ts";
import { BANK_SIZE, type Board, frameTStates, lastAddress } from "../ula/index.ts";
import { type CpuState, captureRegisters, hex } from "../z80/index.ts";
import type { Fault, StrayReturn } from "./call-failure.ts";
import { CallLog, RETURN_ADDRESS } from "./call-log.ts";
import { isEmptyMemory, isLoaded } from "./empty-memory.ts";
import type { Segment } from "./intel-hex.ts";
import type { Names } from "./names.ts";
import { findDoubtfulPlaces, isAboutToReturn } from "./stack-check.ts";
import { Suspension } from "./suspension.ts";

export interface CallResult {
  /** As the routine left them. `pc` is that of the program that was interrupted, and so is `sp` unless it was given. */
  registers: Registers;
  /** From the start of the routine's first instruction to the end of its RET, contention included. */
  tstates: number;
}

const RESET = 0;
const ERROR_RESTART = 8;
/** A call's stack keeps this far clear of loaded code. */
const STACK_ROOM = 128;

/** Calls routines on a machine, one at a time. Somebody else runs the machine, and asks `isOver` after each run. */
export class Caller {
  /** The code that the user has loaded. */
  readonly segments: Segment[] = [];
  /** The last call: how it began, why it failed, and the first RET and RST 8 of it that may explain that. */
  readonly log: CallLog;
  fault: Fault | undefined;
  strayReturn: StrayReturn | undefined;
  errorAt: number | undefined;

  readonly #machine: Machine;
  readonly #names: Names;
  readonly #frameLength: number;
  readonly #returnAddress: Uint8Array = Uint8Array.from(wordBytes(RETURN_ADDRESS));
  readonly #watchedLocations: Set<number> = new Set();
  /** The routines whose doubtful places are watched, and the bytes that were read to find those. */
  readonly #followed: Set<number> = new Set();
  readonly #followedBytes: Uint8Array = new Uint8Array(0x10000);
  #suspension: Suspension | undefined;
  #stack: number = 0;
  /** SP, if it was among the registers of the call. */
  #givenStack: number | undefined;
  /** The registers that this is setting, by which its own input is told from any other. */
  #setting: Partial<CpuState> | undefined;

  constructor(machine: Machine, names: Names) {
    const { board, model } = machine;
    this.#machine = machine;
    this.#names = names;
    this.#frameLength = frameTStates(model);
    this.log = new CallLog(machine);
    for (const rom of model.romSizes.keys()) {
      this.#watch(board.romLocation(rom, RETURN_ADDRESS), () => machine.pause());
      this.#watch(board.romLocation(rom, RESET), () => this.#time() > 0 && this.#fail("reset"));
    }
    this.#watch(board.romLocation(machine.rom.basicRom, ERROR_RESTART), () => {
      this.errorAt ??= (board.peekWord(board.cpu.sp) - 1) & 0xffff;
    });
    machine.on("report", () => this.#suspension?.isCalling && this.#fail("report"));
    machine.on("restore", () => {
      this.#followed.clear();
      this.log.disturb();
    });
    machine.on("input", (input) => {
      if (input.kind === "registers" && input.values === this.#setting) return;
      if (input.kind === "poke" && input.bytes === this.#returnAddress) return;
      this.log.disturb();
      if (input.kind !== "poke") return;
      if (this.#followedBytes.subarray(input.address, input.address + input.bytes.length).includes(1)) {
        this.#followed.clear();
      }
    });
  }

  /** Keeps the running program's registers, which are about to be changed for a call. */
  suspend(): Suspension {
    this.#suspension ??= new Suspension(this.#machine, () => {
      this.#suspension = undefined;
    });
    return this.#suspension;
  }

  /** Sets the registers and pushes the return address. It throws, and changes nothing, if it cannot. */
  begin(address: number, values: RegisterValues): void {
    const machine = this.#machine;
    const { board } = machine;
    const changes = registerChanges(board.cpu, values);
    if (changes.pc !== undefined) throw new JszxError("A call sets PC itself.", { code: "bad-argument" });
    const suspension = this.suspend();
    this.#givenStack = changes.sp;
    this.#stack = changes.sp ?? suspension.userStack ?? this.#clearOfCode(suspension.program.sp);
    const sp = (this.#stack - 2) & 0xffff;
    if (!isRam(machine, sp, 2)) {
      const isMoved = this.#stack !== (changes.sp ?? suspension.userStack ?? suspension.program.sp);
      if (isMoved) throw new JszxError("The loaded code leaves no room for a stack. Set sp to say where it may go.");
      throw new JszxError(`Cannot call with SP at $${hex(this.#stack)}: the stack must be in RAM.`);
    }
    suspension.isCalling = true;
    this.fault = this.strayReturn = this.errorAt = undefined;
    changes.pc = address;
    changes.sp = sp;
    changes.halted = false;
    changes.iff1 ??= false;
    changes.iff2 ??= changes.iff1;
    if (board.peekWord(sp) !== RETURN_ADDRESS) machine.apply({ kind: "poke", address: sp, bytes: this.#returnAddress });
    this.#setRegisters(changes);
    if (!this.#followed.has(address)) this.#follow(address);
    this.log.begin();
  }

  /** How far the machine may run. While an interrupt could follow the routine's RET, that is one instruction. */
  until(): number | undefined {
    const { tstate, model } = this.#machine.board;
    return tstate <= model.interruptLength ? tstate + 1 : undefined;
  }

  isOver(): boolean {
    const { cpu } = this.#machine.board;
    if (!this.#suspension) this.fault ??= "replaced";
    if (cpu.halted && !cpu.iff1) this.fault ??= "halted";
    const isBack = cpu.pc === RETURN_ADDRESS && this.#time() > 0;
    if (isBack && cpu.sp !== this.#stack) this.fault ??= "unbalanced";
    return isBack || this.fault !== undefined;
  }

  /** For a routine that has returned: goes back to the interrupted program. */
  finish(): CallResult {
    const machine = this.#machine;
    const { program, userStack = program.sp } = this.#suspension!;
    const registers = readRegisters(captureRegisters(machine.board.cpu));
    registers.pc = program.pc;
    registers.sp = this.#givenStack ?? userStack;
    const { pc, halted, iff1, iff2 } = program;
    this.#setRegisters({ pc, sp: userStack, halted, iff1, iff2 });
    this.log.returned();
    this.abandon();
    return { registers, tstates: this.#time() };
  }

  /** Leaves the machine where the routine had got to. */
  abandon(): void {
    this.#suspension?.callEnded();
  }

  /** Bytes that are on the stack and were not when the call began, apart from the return address. */
  get stackGrowth(): number {
    return ((this.#stack - 2 - this.#machine.board.cpu.sp) << 16) >> 16;
  }

  #setRegisters(values: Partial<CpuState>): void {
    this.#setting = values;
    this.#machine.apply({ kind: "registers", values });
  }

  #time(): number {
    const { board } = this.#machine;
    const { frame, tstate } = this.log.last;
    return (board.frame - frame) * this.#frameLength + board.tstate - tstate;
  }

  #fail(fault: Fault): void {
    this.fault = fault;
    this.#machine.pause();
  }

  #watch(location: number, handler: () => void): void {
    if (this.#watchedLocations.has(location)) return;
    this.#watchedLocations.add(location);
    this.#machine.trap(location, () => this.#suspension?.isCalling && handler());
  }

  #follow(address: number): void {
    const { board } = this.#machine;
    this.#followed.add(address);
    // A cartridge, or RAM, may be paged in where the ROMs are.
    this.#watch(board.locate(RETURN_ADDRESS), () => this.#machine.pause());
    // A run of zeros is looked along once, and not again from each of them.
    const isEmpty = (at: number, isAfterNop?: boolean): boolean =>
      (!isAfterNop || isLoaded(this.segments, at - 1)) && this.#isEmpty(at);
    for (const doubtful of findDoubtfulPlaces(board, address, this.#followedBytes, isEmpty)) {
      this.#watch(board.locate(doubtful), () =>
        this.#isEmpty(board.cpu.pc) ? this.#fail("empty") : this.#checkReturn(),
      );
    }
  }

  #isEmpty(address: number): boolean {
    return isEmptyMemory(this.#machine, address, this.segments, [this.#stack, this.#suspension!.program.sp]);
  }

  /** PUSH and RET is also a way to jump, so the RET is a fault only if it leads to nothing that is known as code. */
  #checkReturn(): void {
    const { board } = this.#machine;
    const to = board.peekWord(board.cpu.sp);
    if (to === RETURN_ADDRESS || !isAboutToReturn(board) || (this.stackGrowth > 0 && followsCall(board, to))) return;
    const stray = { at: board.cpu.pc, to, growth: this.stackGrowth };
    const rom = board.pagedRom(to);
    const isNamed = to !== RESET && (rom === undefined ? this.#names.symbolAt(to) : this.#names.of(to, rom));
    const isCode =
      isLoaded(this.segments, to) ||
      isNamed ||
      (this.segments.length === 0 && rom === undefined && board.peek(to) !== 0);
    if (!isCode || !this.strayReturn) this.strayReturn = stray;
    if (!isCode) this.#fail("unbalanced");
  }

  #clearOfCode(sp: number): number {
    const top = sp || 0x10000;
    const inTheWay = this.segments.find(
      ({ address, bytes }) => address < top && address + bytes.length > top - STACK_ROOM,
    );
    return inTheWay ? this.#clearOfCode(inTheWay.address) : sp;
  }
}

/** Whether an address is where a CALL would come back to. */
function followsCall(board: Board, address: number): boolean {
  const opcode = board.peek(address - 3);
  return opcode === 0xcd || (opcode & 0xc7) === 0xc4;
}

/** Whether bytes can be written from an address on, as memory is paged now. */
export function isRam({ board, model }: Machine, address: number, length: number): boolean {
  return address + length - 1 <= lastAddress(model) && (address >= BANK_SIZE || board.pagedRom(address) === undefined);
}
