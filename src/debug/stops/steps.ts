import { checkChoice } from "../../arguments.ts";
import type { Machine } from "../../machine/index.ts";
import { frameTStates } from "../../ula/index.ts";
import { disassemble } from "../../z80/index.ts";
import { mayReturn, opcodeAt } from "../opcodes.ts";
import { isRerunning, timeOf } from "../time.ts";
import { watchFor } from "./breakpoints.ts";

/**
 * - `into`: one instruction.
 * - `over`: the same, but a call, a HALT or a block instruction runs to its end.
 * - `out`: until the routine that is running returns.
 * - `statement`: to the start of the next BASIC statement.
 */
export type StepKind = "into" | "over" | "out" | "statement";

const CALLS = /^(call|rst)/;
const LINGERS = /^(halt|(ld|cp|in|ot)[id]r)$/;

/** Runs by single instructions, asking after each. `returned` says that it was a return, and was taken. */
function stepUntil(machine: Machine, isDone: (returned: boolean) => boolean, hit: () => void): () => void {
  const { board } = machine;
  return machine.intercept((run, until = frameTStates(board.model)) => {
    if (isRerunning(machine)) return run(until);
    for (;;) {
      const [time, { pc, halted }, wasReturn] = [timeOf(machine), board.cpu, mayReturn(opcodeAt(board, board.cpu.pc))];
      const end = run(Math.min(until, board.tstate + 1));
      if (timeOf(machine) !== time && isDone(wasReturn && !halted && board.cpu.pc !== ((pc + 1) & 0xffff))) {
        hit();
        return end;
      }
      if (end !== "limit" || board.tstate >= until) return end;
    }
  });
}

/** Calls `hit` when a step from where the machine is now has been made. Gives the function that stops watching. */
export function watchStep(machine: Machine, wanted: StepKind, hit: () => void): () => void {
  const kind = checkChoice("The kind of a step", wanted, ["into", "over", "out", "statement"]);
  const { board } = machine;
  const { cpu } = board;
  const { pc, sp, halted } = cpu;
  /** How far the stack has been unwound since the step began. It may have wrapped round. */
  const unwound = (): number => ((cpu.sp - sp) << 16) >> 16;
  if (kind === "statement") {
    const began = timeOf(machine);
    return watchFor(machine, { kind }, () => timeOf(machine) !== began && hit());
  }
  if (kind === "out") return stepUntil(machine, (returned) => returned && unwound() > 0, hit);

  const { text, bytes } = disassemble((address) => board.peek(address), pc);
  const next = halted ? pc : (pc + bytes.length) & 0xffff;
  const isCall = !halted && CALLS.test(text);
  if (kind === "into" || !(isCall || halted || LINGERS.test(text))) return stepUntil(machine, () => true, hit);
  // A call may come back beyond the next instruction: RST 28 is followed by the calculator's own codes.
  const isBack = (returned: boolean): boolean => cpu.pc === next || (isCall && returned && cpu.pc !== pc);
  return stepUntil(machine, (returned) => unwound() >= 0 && !cpu.halted && isBack(returned), hit);
}
