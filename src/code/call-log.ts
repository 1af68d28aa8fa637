import { wordBytes } from "../bytes.ts";
import type { Machine } from "../machine/index.ts";
import type { BoardState } from "../ula/index.ts";
import { type CpuState, captureRegisters } from "../z80/index.ts";

/** Where a call returns to. In every ROM this is the middle of an instruction, so nothing else comes here. */
export const RETURN_ADDRESS = 3;

export interface CallStart {
  readonly registers: CpuState;
  readonly frame: number;
  readonly tstate: number;
}

/**
 * What it takes to make the last call again. Copying RAM costs more than a short routine does, so calls that follow
 * one another within a frame share the copy that was made for the first.
 */
export class CallLog {
  readonly #machine: Machine;
  readonly #before: Pick<BoardState, "ram" | "ports">;
  readonly #banks: readonly (readonly [live: Uint8Array, copy: Uint8Array])[];
  #starts: CallStart[] = [];
  /** The T-state at which the last call returned, if it has. */
  #returnedAt: number | undefined;
  #isDisturbed: boolean = false;

  constructor(machine: Machine) {
    const { board, model } = machine;
    const { ram, ports } = board.capture();
    this.#machine = machine;
    this.#before = { ram, ports };
    this.#banks = model.ramBanks.map((bank) => [board.bank(bank), ram[bank]!]);
  }

  get last(): CallStart {
    return this.#starts.at(-1)!;
  }

  /** A call's registers have been set, and its return address has been pushed. */
  begin(): void {
    const { board } = this.#machine;
    const { cpu, frame, tstate } = board;
    if (this.#isDisturbed || tstate !== this.#returnedAt || frame !== this.last.frame) {
      for (const [live, copy] of this.#banks) copy.set(live);
      this.#before.ports = board.latches;
      this.#starts = [];
    }
    this.#starts.push({ registers: captureRegisters(cpu), frame, tstate });
    this.#returnedAt = undefined;
    this.#isDisturbed = false;
  }

  returned(): void {
    this.#returnedAt = this.#machine.board.tstate;
  }

  /** Something other than a call has changed the machine. */
  disturb(): void {
    this.#isDisturbed = true;
  }

  /** A copy of the machine as the last call began. */
  rerun(): Machine {
    const copy = this.#machine.clone();
    const { board } = copy;
    for (const [index, { registers, frame, tstate }] of this.#starts.entries()) {
      const cpu = { ...registers, interruptBlocked: false, afterLoadAir: false };
      if (index === 0) board.restore({ ...board.capture(), ...this.#before, frame, tstate });
      while (board.frame === frame && board.tstate < tstate) copy.step();
      copy.apply({ kind: "poke", address: cpu.sp, bytes: Uint8Array.from(wordBytes(RETURN_ADDRESS)) });
      copy.apply({ kind: "registers", values: cpu });
    }
    return copy;
  }
}
