import type { Machine, Tape } from "../../src/index.ts";
import { findLines, nameOf } from "../player/tapes.ts";
import type { ProgramChange } from "./program-watcher.ts";
import type { Showing } from "./workspace.ts";

export const AT_THE_PROMPT: Showing = { title: "BASIC" };

const ROM_END = 0x4000;

/** False while machine code is in charge, which may do as it likes with BASIC's memory. */
export function isInRom({ board }: Machine): boolean {
  return board.cpu.pc < ROM_END;
}

/**
 * What is on the screen now that the machine's program has changed without the page's doing, as by LOAD or NEW.
 * `hasStopped` says that the program that was started has given a report, so it is not what loaded this one.
 */
export function showingAfter(
  { program, cause }: ProgramChange,
  showing: Showing,
  { machine, ownTape, hasStopped }: { machine: Machine; ownTape: Tape; hasStopped: boolean },
): Showing {
  const { reason } = showing;
  if (cause === "typed") return showing;
  if (program.length === 0) return isInRom(machine) ? { ...AT_THE_PROMPT, reason } : showing;
  const { tape } = machine.deck;
  const onTape = tape ? findLines(tape, program) : -1;
  const isLaterPart = showing.program !== undefined && !hasStopped;
  if (onTape >= 0)
    return { title: nameOf(tape!.files[onTape]!), program: isLaterPart ? showing.program : onTape, reason };
  const own = ownTape.files[findLines(ownTape, program)];
  return own ? { title: nameOf(own), reason } : showing;
}
