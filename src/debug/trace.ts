import { checkType } from "../arguments.ts";
import { readLines, SYSVAR, statementTexts } from "../basic-rom/index.ts";
import type { Names } from "../code/index.ts";
import type { Machine } from "../machine/index.ts";
import type { Board } from "../ula/index.ts";
import { disassemble, hex } from "../z80/index.ts";
import { eachInstruction } from "./each-instruction.ts";
import { onStatement } from "./stops/locations.ts";
import { checkMachine, isRerunning } from "./time.ts";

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
 * registers before it. The wait after a HALT has no lines. With `names`, its symbols stand for the addresses in
 * instructions, and each line of their code ends with its place. Gives the function that ends the trace.
 */
export function traceInstructions(machine: Machine, write: (line: string) => void, names?: Names): () => void {
  const { board } = checkMachine("traceInstructions", machine);
  checkType("The second argument of traceInstructions", write, "function");
  const peek = (address: number): number => board.peek(address);
  let [start, text, rest] = ["", "", ""];
  return eachInstruction(machine, {
    before(): void {
      const { pc } = board.cpu;
      const instruction = disassemble(peek, pc);
      const place = board.pagedRom(pc) === undefined ? names?.near(pc) : undefined;
      start = `${moment(board)} ${hex(pc)}`;
      text = names?.inText(instruction) ?? instruction.text;
      rest = `${registers(board)}${place ? `  ${place}` : ""}`;
    },
    after(what): void {
      if (what !== "wait") write(`${start}  ${(what === "interrupt" ? what : text).padEnd(TEXT_WIDTH)} ${rest}\n`);
    },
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
  checkType("The second argument of traceBasic", write, "function");
  return onStatement(checkMachine("traceBasic", machine), (line, statement) => {
    if (isRerunning(machine)) return;
    const place = `${Math.max(line, 0)}:${statement}`;
    write(`${moment(machine.board)} ${place.padStart(7)}  ${statementText(machine, line, statement)}\n`);
  });
}
