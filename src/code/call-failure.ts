import { reportFor } from "../basic-rom/index.ts";
import type { Machine } from "../machine/index.ts";
import { frameTStates } from "../ula/index.ts";
import { disassemble, hex } from "../z80/index.ts";
import type { CallLog } from "./call-log.ts";
import { codeToCome } from "./empty-memory.ts";
import type { Names } from "./names.ts";

/** Why a call failed, if not for want of time. "replaced" is a reset or a restore from outside. */
export type Fault = "unbalanced" | "reset" | "halted" | "empty" | "report" | "replaced";

/** A RET that took something other than a return address from the stack. */
export interface StrayReturn {
  readonly at: number;
  readonly to: number;
  /** Bytes on the stack above the call's return address. */
  readonly growth: number;
}

export interface FailedCall {
  readonly log: CallLog;
  readonly fault: Fault | undefined;
  readonly strayReturn: StrayReturn | undefined;
  /** The address of an RST 8. */
  readonly errorAt: number | undefined;
  readonly stackGrowth: number;
}

const INSTRUCTIONS_SHOWN = 10;

/** Nothing is recorded as a call runs, which keeps it quick. Its end is run again on a copy, one step at a time. */
function lastAddresses(machine: Machine, { log, errorAt }: FailedCall): number[] {
  const copy = log.rerun();
  const { board } = copy;
  const { frame, tstate } = machine.board;
  const isAtError = (): boolean => board.cpu.pc === errorAt;
  if (errorAt !== undefined) copy.trap(board.locate(errorAt), () => copy.pause());
  while (board.frame < frame - 1 && !isAtError()) copy.run();
  const addresses: number[] = [];
  while ((board.frame - frame) * frameTStates(board.model) + board.tstate < tstate && !isAtError()) {
    const { pc, halted } = board.cpu;
    const { fetches } = board;
    copy.step();
    if (!halted && board.fetches !== fetches) addresses.push(pc);
  }
  // Keys that were pressed during the call are not pressed again, so the copy may have gone another way.
  return isAtError() || board.cpu.pc === machine.board.cpu.pc ? addresses : [];
}

function stackMessage(growth: number): string {
  const bytes = `${Math.abs(growth)} byte${Math.abs(growth) === 1 ? "" : "s"}`;
  if (growth === 0) return "its return address overwritten";
  return growth > 0 ? `${bytes} more pushed than popped` : `${bytes} more popped than pushed`;
}

function emptyMessage(machine: Machine, entry: number): string {
  const { pc } = machine.board.cpu;
  const what =
    pc === entry ? "found no code: memory is empty there" : `did not return: it ran into empty memory at $${hex(pc)}`;
  const file = codeToCome(machine, pc);
  if (file) return `${what}. The tape's CODE ${JSON.stringify(file.name)} belongs there, and has not been loaded yet`;
  return pc === entry ? what : `${what}. A RET may be missing, or the code may be for another address`;
}

/** Says how a call failed and where, with its last instructions on further lines. */
export function explainFailure(machine: Machine, names: Names, call: FailedCall, seconds: number): string {
  const { board } = machine;
  const { fault, strayReturn: stray, errorAt } = call;
  const place = (address: number): string => names.describe(address, board.pagedRom(address));
  const routine = `The call of ${place(call.log.last.registers.pc)}`;
  if (fault === "replaced") return `${routine} was cut short, because the machine was reset or restored.`;

  const strayText =
    stray && `the RET at ${place(stray.at)} has ${stackMessage(stray.growth)}, and goes to $${hex(stray.to)}`;
  const isAtStray = fault === "unbalanced" && stray?.at === board.cpu.pc;
  const report = errorAt === undefined ? undefined : reportFor(board.peek(errorAt + 1));
  let cause = `did not return in ${seconds} emulated seconds: it is at ${place(board.cpu.pc)}`;
  if (isAtStray) cause = `unbalanced the stack: ${strayText}`;
  else if (fault === "unbalanced")
    cause = `unbalanced the stack: it returned with ${stackMessage(call.stackGrowth + 2)}`;
  else if (errorAt !== undefined)
    cause = `did not return: the RST 8 at ${place(errorAt)} raised BASIC's error${report ? ` "${report.code} ${report.message}"` : ""}`;
  else if (fault === "report") cause = `did not return: it went to BASIC, which reports "${machine.report?.text}"`;
  else if (fault === "empty") cause = emptyMessage(machine, call.log.last.registers.pc);
  else if (fault === "reset") cause = "did not return: it went to address 0, which resets the machine";
  else if (fault === "halted") cause = `did not return: the HALT at ${place(board.cpu.pc - 1)} has interrupts off`;

  const pending = isAtStray ? stray.at : errorAt;
  const addresses = [...lastAddresses(machine, call), ...(pending === undefined ? [] : [pending])];
  const listing = addresses.slice(-INSTRUCTIONS_SHOWN).map((address) => {
    const instruction = disassemble((at) => board.peek(at), address);
    return `  ${hex(address)}  ${names.inText(instruction).padEnd(20)} ${names.near(address, board.pagedRom(address)) ?? ""}`.trimEnd();
  });
  const earlier = stray && !isAtStray ? ` The stack may be unbalanced: ${strayText}.` : "";
  return [`${routine} ${cause}.${earlier}${listing.length > 0 ? " Its last instructions:" : ""}`, ...listing].join(
    "\n",
  );
}
