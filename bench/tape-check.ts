// Times `jszx tape check` on generated tapes, and on ten times as many.
// Usage: tsx bench/tape-check.ts [COUNT] [--html]. It runs dist/jszx.cjs, so build first.

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { timeCommand } from "./command.ts";
import { writeTapes } from "./generated-tapes.ts";

function measure(folder: string, count: number, html: boolean): number {
  const report: string[] = html ? ["--html", join(folder, "report.html")] : [];
  const { stdout, seconds } = timeCommand(
    `${count} tapes`,
    "tape",
    "check",
    writeTapes(folder, count),
    "--json",
    ...report,
  );
  const rows: { verdict: string }[] = JSON.parse(stdout);
  const ran: number = rows.filter(({ verdict }) => verdict === "runs").length;
  if (ran !== count) throw new Error(`Only ${ran} of ${count} tapes ran.`);
  return seconds;
}

const count: number = Number(process.argv.slice(2).find((word) => /^\d+$/.test(word)) ?? 1000);
const folder: string = mkdtempSync(join(tmpdir(), "jszx-bench-"));
try {
  console.log(`${availableParallelism()} cores`);
  const [few, many] = [count, 10 * count].map((each) => measure(folder, each, process.argv.includes("--html")));
  console.log(`Ten times as many took ${(many! / few!).toFixed(1)} times as long.`);
} finally {
  rmSync(folder, { recursive: true });
}
