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

export const CLI: string = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
/** Removed when the benchmark ends. */
export const SCRATCH: string = mkdtempSync(join(tmpdir(), "jszx-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

const REPORTER: string = join(SCRATCH, "report.cjs");
writeFileSync(
  REPORTER,
  'process.on("exit", () => require("fs").writeSync(3, JSON.stringify(process.resourceUsage())))',
);

/** Runs Node with no environment: settings such as NODE_EXTRA_CA_CERTS slow its start, which would flatter a ratio. */
export function costOf(parameters: readonly string[]): Cost {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, ["--require", REPORTER, ...parameters], {
    env: {},
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(stderr.trim().split("\n").at(-1));
  const { userCPUTime, systemCPUTime, maxRSS }: NodeJS.ResourceUsage = JSON.parse(output[3]!);
  return { seconds, processorSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
}

/** The commands take turns. Each gets its least times and its most memory. */
export function bestCosts(commands: readonly (readonly string[])[], rounds: number): Cost[] {
  const all: Cost[][] = Array.from({ length: rounds }, () => commands.map(costOf));
  return commands.map((_, index) => {
    const figures = (name: keyof Cost): number[] => all.map((round) => round[index]![name]);
    return {
      seconds: Math.min(...figures("seconds")),
      processorSeconds: Math.min(...figures("processorSeconds")),
      megabytes: Math.max(...figures("megabytes")),
    };
  });
}
