import type { Verdict } from "../../index.ts";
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
    add({ path, program, machine, verdict, reason, machineReason, notes }: Row): void {
      if (!hasHeading) print(line("Verdict", "Machine", "Program", "Tape, and why"));
      hasHeading = true;
      print(line(verdict, machine ?? "-", safe(program || "-"), safe(`${path}: ${reason}`)));
      // That a 48K is chosen for want of anything else goes without saying a thousand times.
      const why: string[] = machine && machine !== "48" ? [`This machine was chosen because ${machineReason}.`] : [];
      for (const extra of [...why, ...notes]) print(line("", "", "", safe(extra)));
    },
    finish: (tally: Tally): void => print(`\n${summary(tally)}`),
  };
}

export function jsonReporter(): Reporter {
  let before: string = "[\n";
  return {
    add({ screenshot: _, ...row }: Row): void {
      process.stdout.write(before + formatJson(row).replace(/^/gm, "  "));
      before = ",\n";
    },
    finish: (): void => print("\n]"),
  };
}
