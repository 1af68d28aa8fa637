import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Cost {
  readonly seconds: number;
  /** Of every thread, the engine's compiler included. */
  readonly processorSeconds: number;
  readonly megabytes: number;
}

export const CLI: string = fileURLToPath(new URL("../dist/jszx.cjs", import.meta.url));
/** For a damaged recording: a command that finds fault with it has still done all of its work. */
export const DONE_OR_FELL_SHORT: readonly number[] = [0, 1];
/** Removed when the benchmark ends. */
export const SCRATCH: string = mkdtempSync(join(tmpdir(), "jszx-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Linux's own record of the peak is preferred, since the one that Node gives counts the process that started it too. */
const REPORTER: string = join(SCRATCH, "report.cjs");
writeFileSync(
  REPORTER,
  `process.on("exit", () => {
    const fs = require("fs"), usage = process.resourceUsage(), status = "/proc/self/status";
    if (fs.existsSync(status)) usage.maxRSS = parseInt(fs.readFileSync(status, "utf8").split("VmHWM:")[1]);
    fs.writeSync(3, "\\n" + JSON.stringify(usage));
  })`,
);

/** Runs Node with no environment: settings such as NODE_EXTRA_CA_CERTS slow its start, which would flatter a ratio. */
export function runNode(
  parameters: readonly string[],
  statuses: readonly number[] = [0],
): { seconds: number; stdout: string; report: string } {
  const start = performance.now();
  const { status, stdout, stderr, output } = spawnSync(process.execPath, parameters, {
    env: {},
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 30,
  });
  const seconds = (performance.now() - start) / 1000;
  if (!statuses.includes(status!)) throw new Error(stderr.trim().split("\n").at(-1));
  return { seconds, stdout, report: output[3]! };
}

/** `statuses` are the exit statuses that are no failure. */
export function costOf(parameters: readonly string[], statuses?: readonly number[]): Cost & { stdout: string } {
  const { seconds, stdout, report } = runNode(["--require", REPORTER, ...parameters], statuses);
  // Each worker thread reports too, and the main thread last.
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(report.split("\n").at(-1)!);
  return { seconds, stdout, processorSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

/** Runs the built command line, and prints what that cost under a label. */
export function timeCommand(label: string, ...args: string[]): Cost & { stdout: string } {
  const cost = costOf([CLI, ...args]);
  const [seconds, processor] = [cost.seconds.toFixed(1), cost.processorSeconds.toFixed(1)];
  console.log(`${label}: ${seconds} s, ${processor} s of CPU, ${Math.round(cost.megabytes)} MB at most`);
  return cost;
}

/** The commands take turns. Each gets its least times and its most memory. */
export function bestCosts(commands: readonly (readonly string[])[], rounds: number): Cost[] {
  const all: Cost[][] = Array.from({ length: rounds }, () => commands.map((command) => costOf(command)));
  return commands.map((_, index) => {
    const figures = (name: keyof Cost): number[] => all.map((round) => round[index]![name]);
    return {
      seconds: Math.min(...figures("seconds")),
      processorSeconds: Math.min(...figures("processorSeconds")),
      megabytes: Math.max(...figures("megabytes")),
    };
  });
}
