import { readLines, SYSVAR, statementTexts } from "../basic-rom/index.ts";
import type { Machine } from "../machine/index.ts";
import { type Board, frameTStates } from "../ula/index.ts";
import { disassemble, hex } from "../z80/index.ts";
import { onStatement } from "./stops/locations.ts";
import { isInInterruptWindow, isRerunning, timeOf } from "./time.ts";

const TEXT_WIDTH = 20;

function moment({ frame, tstate }: Board): string {
  return `${frame} ${String(tstate).padStart(5)}`;
}

function registers({ cpu }: Board): string {
  return (
    `af=${hex(cpu.af)} bc=${hex(cpu.bc)} de=${hex(cpu.de)} hl=${hex(cpu.hl)} ix=${hex(cpu.ix)} iy=${hex(cpu.iy)} ` +
    `sp=${hex(cpu.sp)} af'=${hex(cpu.altAf)} bc'=${hex(cpu.altBc)} de'=${hex(cpu.altDe)} hl'=${hex(cpu.altHl)} ` +
    `ir=${hex(cpu.i, 2)}${hex(cpu.r, 2)}`
  );
}

/**
 * Gives `write` a line for each instruction and each interrupt: frame, T-state, address, disassembly, and the
 * registers before it. The wait after a HALT has no lines. Gives the function that ends the trace.
 */
export function traceInstructions(machine: Machine, write: (line: string) => void): () => void {
  const { board } = machine;
  const peek = (address: number): number => board.peek(address);
  return machine.intercept((run, until = frameTStates(board.model)) => {
    if (isRerunning(machine)) return run(until);
    for (;;) {
      const { pc, halted } = board.cpu;
      if (halted && !isInInterruptWindow(machine)) return run(until);
      const [time, fetches] = [timeOf(machine), board.fetches];
      const [when, text, before] = [moment(board), disassemble(peek, pc).text, registers(board)];
      const end = run(Math.min(until, board.tstate + 1));
      const hasFetched = board.fetches !== fetches;
      // Time passes without a fetch only while an interrupt is acknowledged, or a replay ends a frame early.
      const isInterrupt = !hasFetched && timeOf(machine) > time && end !== "frame";
      if (isInterrupt || (hasFetched && !halted)) {
        write(`${when} ${hex(pc)}  ${(isInterrupt ? "interrupt" : text).padEnd(TEXT_WIDTH)} ${before}\n`);
      }
      if (end !== "limit" || board.tstate >= until || timeOf(machine) === time) return end;
    }
  });
}

/** The text of a statement that is about to run. It is read afresh, since a program can be changed or replaced. */
function statementText(machine: Machine, line: number, statement: number): string {
  const { board } = machine;
  const [prog, vars, edit, workspace] = [SYSVAR.PROG, SYSVAR.VARS, SYSVAR.E_LINE, SYSVAR.WORKSP].map((variable) =>
    board.peekWord(variable),
  ) as [number, number, number, number];
  const body =
    line < 0
      ? board.read(edit, Math.max(0, workspace - edit))
      : readLines(board.read(prog, Math.max(0, vars - prog))).lines.find(({ number }) => number === line)?.body;
  // A direct command ends with ENTER and an end marker.
  const texts = body ? statementTexts(line < 0 ? body.subarray(0, -2) : body, machine.rom.dialect) : [];
  return texts[statement - 1]?.trim() ?? "";
}

/** Gives `write` a line as each BASIC statement begins: frame, T-state, `line:statement` and its text. */
export function traceBasic(machine: Machine, write: (line: string) => void): () => void {
  return onStatement(machine, (line, statement) => {
    if (isRerunning(machine)) return;
    const place = `${Math.max(line, 0)}:${statement}`;
    write(`${moment(machine.board)} ${place.padStart(7)}  ${statementText(machine, line, statement)}\n`);
  });
}
