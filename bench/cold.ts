/** Whole `jszx run` commands, each in a new process. */
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { bestCosts, CLI, type Cost, costOf, runNode, SCRATCH } from "./command.ts";
import { fuseFramesPerSecond } from "./fuse.ts";
import { geometricMean, printHeading, printRow } from "./table.ts";
import { STANDARD, type Workload } from "./workloads.ts";

const SHORT_RUNS: readonly number[] = [100, 1000, 3000, 15_000];
const LONG_RUNS: readonly number[] = [30_000, 200_000];
const ROUNDS = { short: 7, long: 3, start: 21 };

const run = (file: string, frames: number): string[] => [CLI, "run", file, "--frames", String(frames)];

/** The workloads that are a snapshot, as files. */
export function snapshotFiles(workloads: readonly Workload[]): string[] {
  return workloads.flatMap(({ name, forFuse }) => {
    if (!forFuse) return [];
    writeFileSync(join(SCRATCH, `${name}.sna`), forFuse);
    return join(SCRATCH, `${name}.sna`);
  });
}

function overInterpreter(command: readonly string[], rounds: number): string {
  const [usual, interpreted] = bestCosts([command, [...command, "--no-translate"]], rounds) as [Cost, Cost];
  const ratio = (name: keyof Cost): string => (usual[name] / interpreted[name]).toFixed(2);
  return `${ratio("seconds")} (${ratio("processorSeconds")})`;
}

function printFile(file: string, cells: () => string[]): void {
  try {
    printRow(basename(file), cells());
  } catch (error) {
    console.error(`${basename(file)} is left out. ${(error as Error).message}`);
  }
}

export function printShortRuns(files: readonly string[]): void {
  const replays: string[] = files.filter((file) => /\.rzx$/i.test(file));
  const title = "time of jszx run ÷ the same with --no-translate (processor time in brackets)";
  printHeading(
    `Cold: ${title}`,
    SHORT_RUNS.map((frames) => `${frames} frames`),
  );
  for (const file of files.filter((each) => !replays.includes(each))) {
    printFile(file, () => SHORT_RUNS.map((frames) => overInterpreter(run(file, frames), ROUNDS.short)));
  }
  if (replays.length > 0) printHeading(`Replays: ${title}`, ["whole"]);
  for (const file of replays) printFile(file, () => [overInterpreter([CLI, "run", file], ROUNDS.long)]);
}

export async function printLongRuns(workloads: readonly Workload[]): Promise<void> {
  const columns: string[] = LONG_RUNS.map((frames) => `${frames} fr.`);
  printHeading("Cold: frames a second of jszx run, less its start-up, ÷ native Fuse's", [...columns, "memory"]);
  const standard: number[][] = [];
  const format = (ratio: number): string => `${ratio.toFixed(1)}x`;
  for (const workload of workloads.filter(({ forFuse }) => forFuse)) {
    const [file] = snapshotFiles([workload]);
    let fuse = 0;
    for (let round = 0; round < ROUNDS.long; round++) {
      fuse = Math.max(fuse, await fuseFramesPerSecond(workload.forFuse!));
    }
    const [start, ...costs] = bestCosts(
      [1, ...LONG_RUNS].map((frames) => run(file!, frames)),
      ROUNDS.long,
    );
    const ratios = costs.map(({ seconds }, index) => LONG_RUNS[index]! / (seconds - start!.seconds) / fuse);
    printRow(workload.name, [...ratios.map(format), `${Math.round(costs.at(-1)!.megabytes)} MB`]);
    if (workload.isStandard && standard.push(ratios) === STANDARD.length) {
      const means = LONG_RUNS.map((_, index) => geometricMean(standard.map((row) => row[index]!)));
      printRow("mean of the five", means.map(format));
    }
  }
}

export function printStartUp(): void {
  const hangman = [CLI, "run", "tapes/list-3.5.tap", "--load", "HANGMAN", "--wait=-----"];
  // The script that reports usage would add the same time to both, and so flatter the ratio.
  const rounds = Array.from({ length: ROUNDS.start }, () =>
    [["-e", "0"], hangman].map((each) => runNode(each).seconds),
  );
  const [node, jszx] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side]!))) as [number, number];
  printHeading("Start-up: jszx run to Hangman's first prompt", ["time", "÷ node -e 0", "memory"]);
  printRow("", [
    `${Math.round(jszx * 1000)} ms`,
    `${(jszx / node).toFixed(1)}x`,
    `${Math.round(costOf(hangman).megabytes)} MB`,
  ]);
}
