import { diagnose, type Finding, salvageTape, type Tape } from "../../index.ts";
import { FELL_SHORT, note, raiseStatus } from "../terminal.ts";
import { type InputFlags, openInput } from "./input.ts";

export interface RescueFlags extends InputFlags {
  readonly salvage?: boolean;
}

/** Says what is wrong with a tape that was read. `prefix` tells it from the command's other inputs. */
export function reportFindings(tape: Tape, prefix: string = ""): void {
  const findings: Finding[] = diagnose(tape);
  for (const { message } of findings) note(prefix + message);
  if (findings.some(({ code }) => code === "repair-offered")) note("Add --repair to apply the repairs on offer.");
}

/** Opens the tape that a command is to work on, salvages it if that is asked for, and says what is wrong with it. */
export async function openAndReport(path: string, flags: RescueFlags): Promise<Tape> {
  const opened: Tape = await openInput(path, flags);
  if (!flags.salvage) {
    reportFindings(opened);
    const isOffered = (file: number): boolean => opened.findings.some((each) => each.file === file && each.ifAccepted);
    if (
      opened.files.some(
        ({ type, health, data }, i) => type === "program" && health === "damaged" && data.length > 0 && !isOffered(i),
      )
    ) {
      note("With --salvage, what survives of damaged BASIC becomes a program that loads.");
    }
    return opened;
  }
  const { tape, salvaged } = await salvageTape(opened);
  reportFindings(tape);
  if (salvaged.length === 0) note("There is no BASIC here that is damaged or headerless and has a line to salvage.");
  if (salvaged.some(({ missing, doubtful }) => missing.length + doubtful.length > 0)) raiseStatus(FELL_SHORT);
  return tape;
}
