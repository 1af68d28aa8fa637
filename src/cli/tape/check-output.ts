import type { Verdict } from "../../index.ts";
import { USUAL_CHOICE } from "../../internal.ts";
import { formatJson, print, safe } from "../terminal.ts";

import type { Row } from "./check-job.ts";

export type Tally = Record<Verdict, number>;

/** Where verdicts go. Each is written as it comes, so that memory does not grow with their number. */
export interface Reporter {
  add(row: Row): void;
  finish(tally: Tally): void;
}

function summary(tally: Tally): string {
  return Object.entries(tally)
    .map(([verdict, count]) => `${count} ${verdict}`)
    .join(", ");
}

function line(verdict: string, machine: string, program: string, rest: string): string {
  return `${verdict.padEnd(10)}  ${machine.padEnd(7)}  ${program.padEnd(10)}  ${rest}`;
}

export function tableReporter(): Reporter {
  let hasHeading: boolean = false;
  return {
    add({ path, program, machine, usr0, verdict, reason, machineReason, notes }: Row): void {
      if (!hasHeading) print(line("Verdict", "Machine", "Program", "Tape, and why"));
      hasHeading = true;
      print(line(verdict, machine ?? "-", safe(program || "-"), safe(`${path}: ${reason}`)));
      // That a 48K is chosen for want of anything else goes without saying a thousand times.
      const why: string[] =
        machine && machine !== USUAL_CHOICE.model ? [`This machine was chosen because ${machineReason}.`] : [];
      if (usr0) why.push("It was started in USR 0 mode.");
      for (const extra of [...why, ...notes]) print(line("", "", "", safe(extra)));
    },
    finish: (tally: Tally): void => print(`\n${summary(tally)}`),
  };
}

export function jsonReporter(): Reporter {
  let before: string = "[\n";
  return {
    add({ screenshot: _, ...row }: Row): void {
      // Files are counted from 1, as `tape list` counts them.
      const counted = {
        ...row,
        file: row.file === null ? null : row.file + 1,
        loaded: row.loaded.map((file) => file + 1),
        ...(row.partOf !== undefined && { partOf: row.partOf + 1 }),
      };
      process.stdout.write(before + formatJson(counted).replace(/^/gm, "  "));
      before = ",\n";
    },
    finish: (): void => print("\n]"),
  };
}
