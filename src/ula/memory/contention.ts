import { PHASES_SIZE, WAIT_TABLES } from "../layout.ts";
import type { Model } from "../models.ts";
import { PAPER_LINES, PAPER_TSTATES } from "../video/display-file.ts";

/** No run of cycles in `WAIT_TABLES` lasts longer, so one that starts earlier than this never reaches the paper. */
const LEAD = 12;

/** How long the CPU waits in all over a run of contended cycles that starts so far into a line of paper. */
function waitOf(model: Model, run: number, along: number): number {
  let wait = 0;
  for (let start = 0; run >> start !== 0; start++) {
    const t = along + start + wait;
    if ((run >> start) & 1 && t >= 0 && t < PAPER_TSTATES) wait += model.delays[t & 7]!;
  }
  return wait;
}

/** T-states at which every run waits alike share a phase. Phase 0 is for those at which none waits. */
export function writeContentionTables(memory: Uint8Array, model: Model, lateTiming: boolean): void {
  const { phases, byRun } = WAIT_TABLES;
  const runs = [1, ...byRun.keys()];
  const known = new Map([[runs.map(() => 0).join(), 0]]);
  // For each wait of a single cycle, the last phase that has it.
  const latest = [0, 1, 2, 3, 4, 5, 6, 7];
  const line = new Uint8Array(LEAD + PAPER_TSTATES).map((_, index) => {
    const waits = runs.map((run) => waitOf(model, run, index - LEAD));
    const key = waits.join();
    if (known.has(key)) return known.get(key)!;
    latest[waits[0]!]! += 8;
    const phase = latest[waits[0]!]!;
    for (let at = 1; at < runs.length; at++) memory[byRun.get(runs[at]!)! + phase] = waits[at]!;
    known.set(key, phase);
    return phase;
  });
  const first = phases + model.firstContended + (lateTiming ? 1 : 0) - LEAD;
  memory.fill(0, phases, phases + PHASES_SIZE);
  for (let y = 0; y < PAPER_LINES; y++) memory.set(line, first + y * model.lineTStates);
}
