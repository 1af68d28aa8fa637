import { WAIT_RUNS, WAIT_TABLE_SIZE, waitTable } from "../layout.ts";
import type { Model } from "../models.ts";
import { PAPER_LINES, PAPER_TSTATES } from "../video/display-file.ts";

const LONGEST_RUN = Math.max(...WAIT_RUNS);

/** For each T-state, how long the CPU waits in all over a run of single contended T-states that starts then. */
function contentionTable(model: Model, lateTiming: boolean = false, run: number = 1): Uint8Array {
  // One line, from early enough that a run reaches into the paper. Every line is the same.
  const line = new Uint8Array(LONGEST_RUN + PAPER_TSTATES).map((_, index) => {
    const start = index - LONGEST_RUN;
    let t = start;
    for (let i = 0; i < run; i++) t += 1 + (t >= 0 && t < PAPER_TSTATES ? model.delays[t & 7]! : 0);
    return t - start - run;
  });
  const table = new Uint8Array(WAIT_TABLE_SIZE);
  const first = model.firstContended + (lateTiming ? 1 : 0) - LONGEST_RUN;
  for (let y = 0; y < PAPER_LINES; y++) table.set(line, first + y * model.lineTStates);
  return table;
}

export function writeContentionTables(memory: Uint8Array, model: Model, lateTiming: boolean): void {
  for (const run of WAIT_RUNS) memory.set(contentionTable(model, lateTiming, run), waitTable(run));
}
