import { existsSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { JszxError, type ModelId, VERDICTS } from "../../index.ts";
import { identifyFile } from "../../internal.ts";
import { checkOutputs, fileError } from "../files.ts";
import { osPath } from "../paths.ts";
import { FELL_SHORT, note, raiseStatus } from "../terminal.ts";
import { isProgram, type Job, type JobSettings, type Row, unreadable } from "./check-job.ts";
import { jsonReporter, type Reporter, type Tally, tableReporter } from "./check-output.ts";
import { findTapes } from "./find-tapes.ts";
import { htmlReporter } from "./html-report.ts";
import { withSource } from "./input.ts";
import { Pool } from "./pool.ts";
import { Progress } from "./progress.ts";

export interface CheckFlags {
  readonly machine?: ModelId;
  readonly prefer?: ModelId;
  readonly usr0?: boolean;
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
function weight({ contents }: Job): number {
  if (contents?.kind !== "tape") return contents && "bytes" in contents ? contents.bytes.length : 0;
  return [contents, ...(contents.sides ?? [])]
    .flatMap(({ tape }) => tape.blocks)
    .reduce((total, block) => total + 100 + ("data" in block ? block.data.length : 0), 0);
}

/** The files in a folder are not known beforehand, so a report is kept off any file that holds a program. */
async function checkReportPath(html: string): Promise<void> {
  if (html === "-" || !statSync(osPath(html), { throwIfNoEntry: false })?.isFile()) return;
  const format = await withSource(html, (source) => identifyFile(source, html));
  if (format?.holds === "files" || isProgram(format)) {
    const what: string = format!.holds === "tape" ? "a tape" : format!.name;
    throw new JszxError(`${html} is ${what}, and would be overwritten. Choose another name.`);
  }
}

export async function check(paths: readonly string[], flags: CheckFlags): Promise<void> {
  const { machine, prefer, usr0, html, repair, invert, jobs = availableParallelism() } = flags;
  const missing: string[] = paths.filter((path) => path !== "-" && !existsSync(osPath(path)));
  if (missing.length === paths.length) throw fileError(missing[0]!, { code: "ENOENT" });
  checkOutputs([html], paths);
  if (html) await checkReportPath(html);
  if (html === "-" && flags.json) throw new JszxError("--json and --html - cannot both go to standard output.");

  const reporters: Reporter[] = html ? [htmlReporter(html)] : [];
  if (html !== "-") reporters.unshift(flags.json ? jsonReporter() : tableReporter());
  const tally: Tally = Object.fromEntries(Object.keys(VERDICTS).map((verdict) => [verdict, 0])) as Tally;
  const settings: JobSettings = { machine, prefer, usr0, repair, invert, screenshots: html !== undefined };
  const pool: Pool<Job, Row[]> = new Pool(new URL("./check-worker", import.meta.url), jobs, settings);
  const run = (job: Job): Promise<Row[]> => pool.run(job).catch((error: unknown) => [unreadable(job.path, error)]);
  const progress: Progress = new Progress();
  const pending: { rows: Promise<Row[]> | Row[]; bytes: number }[] = [];
  let checked: number = 0;
  let passedOver: number;

  const reportOldest = async (): Promise<void> => {
    const rows: Row[] = await pending.shift()!.rows;
    progress.clear();
    for (const row of rows) {
      tally[row.verdict]++;
      if (VERDICTS[row.verdict].isFailure) raiseStatus(FELL_SHORT);
      for (const reporter of reporters) reporter.add(row);
    }
    progress.show(`Tapes checked: ${++checked}`);
  };
  const isFull = (): boolean =>
    pending.length > jobs * AHEAD_PER_THREAD ||
    pending.reduce((total, { bytes }) => total + bytes, 0) > MOST_BYTES_AHEAD;

  try {
    passedOver = await findTapes(paths, { repair, invert }, async (found) => {
      pending.push("verdict" in found ? { rows: [found], bytes: 0 } : { rows: run(found), bytes: weight(found) });
      while (isFull()) await reportOldest();
    });
    while (pending.length > 0) await reportOldest();
  } finally {
    progress.clear();
    await pool.close();
  }
  if (checked === 0) throw new JszxError(`There is no tape in ${paths.join(", ")}.`);
  for (const reporter of reporters) reporter.finish(tally);
  if (passedOver === 1) note("1 other file was passed over: it is no tape, snapshot, cartridge or disk.");
  if (passedOver > 1)
    note(`${passedOver} other files were passed over: they are no tapes, snapshots, cartridges or disks.`);
}
