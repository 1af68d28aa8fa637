import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { JszxError, type ModelId } from "../../index.ts";
import { checkOutputs, fileError } from "../files.ts";
import type { Job, Row } from "./check-job.ts";
import { jsonReporter, type Reporter, type Tally, tableReporter } from "./check-output.ts";
import { findTapes } from "./find-tapes.ts";
import { htmlReporter } from "./html-report.ts";
import { sniff, withSource } from "./input.ts";
import { Pool } from "./pool.ts";
import { Progress } from "./progress.ts";

export interface CheckFlags {
  readonly machine?: ModelId;
  readonly html?: string;
  readonly json?: boolean;
  readonly jobs?: number;
  readonly repair?: boolean;
  readonly invert?: boolean;
}

/** Verdicts come out in order, so tapes behind a slow one are checked ahead and held. This bounds how many. */
const AHEAD_PER_THREAD: number = 32;
const MOST_BYTES_AHEAD: number = 128 * 2 ** 20;

/** Roughly the memory that a job holds while it waits. */
function weight({ tape }: Job): number {
  return tape?.blocks.reduce((total, block) => total + 100 + ("data" in block ? block.data.length : 0), 0) ?? 0;
}

export async function check(paths: readonly string[], flags: CheckFlags): Promise<void> {
  const { machine, html, repair, invert, jobs = availableParallelism() } = flags;
  const missing: string[] = paths.filter((path) => !existsSync(path));
  if (missing.length === paths.length) throw fileError(missing[0]!, { code: "ENOENT" });
  checkOutputs([html], paths);
  if (html && statSync(html, { throwIfNoEntry: false })?.isFile() && (await withSource(html, sniff))) {
    throw new JszxError(`${html} is a tape, and would be overwritten. Choose another name.`);
  }

  const reporters: Reporter[] = [flags.json ? jsonReporter() : tableReporter(), ...(html ? [htmlReporter(html)] : [])];
  const tally: Tally = { runs: 0, loads: 0, report: 0, damaged: 0, unreadable: 0 };
  const pool: Pool = new Pool(jobs, { machine, repair, invert, screenshots: html !== undefined });
  const progress: Progress = new Progress();
  const pending: { rows: Promise<Row[]> | Row[]; bytes: number }[] = [];
  let checked: number = 0;

  const reportOldest = async (): Promise<void> => {
    const rows: Row[] = await pending.shift()!.rows;
    progress.clear();
    for (const row of rows) {
      tally[row.verdict]++;
      for (const reporter of reporters) reporter.add(row);
    }
    progress.show(`Tapes checked: ${++checked}`);
  };
  const isFull = (): boolean =>
    pending.length > jobs * AHEAD_PER_THREAD ||
    pending.reduce((total, { bytes }) => total + bytes, 0) > MOST_BYTES_AHEAD;

  try {
    await findTapes(paths, { repair, invert }, async (found) => {
      pending.push("verdict" in found ? { rows: [found], bytes: 0 } : { rows: pool.run(found), bytes: weight(found) });
      while (isFull()) await reportOldest();
    });
    while (pending.length > 0) await reportOldest();
  } finally {
    progress.clear();
    await pool.close();
  }
  if (checked === 0) throw new JszxError(`There is no tape in ${paths.join(", ")}.`);
  for (const reporter of reporters) reporter.finish(tally);
  if (tally.report + tally.damaged + tally.unreadable > 0) process.exitCode = 1;
}
