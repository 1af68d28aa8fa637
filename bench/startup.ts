// How long `jszx run` takes to reach Hangman's first prompt, beside `node -e 0`. It runs dist/cli.js, so build first.
import { spawnSync } from "node:child_process";

const RUN = ["dist/cli.js", "run", "tapes/list-3.5.tap", "--load", "HANGMAN", "--wait=-----"];
const CASES: Readonly<Record<string, readonly string[]>> = {
  "node -e 0": ["-e", "0"],
  "jszx run": RUN,
  "jszx run --no-translate": [...RUN, "--no-translate"],
};
const ROUNDS = 21;
const REPORT_MEMORY = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

/** With no environment: settings such as NODE_EXTRA_CA_CERTS slow Node's own start, which would flatter the ratio. */
function run(parameters: readonly string[]): { milliseconds: number; lastNote: string } {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, parameters, { env: {}, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { milliseconds: performance.now() - start, lastNote: stderr.trim().split("\n").at(-1)! };
}

const rounds = Array.from({ length: ROUNDS }, () => Object.values(CASES).map((given) => run(given).milliseconds));
const median = (column: number): number => rounds.map((round) => round[column]!).sort((a, b) => a - b)[ROUNDS >> 1]!;
for (const [column, name] of Object.keys(CASES).entries()) {
  console.log(
    `${name.padEnd(24)} ${median(column).toFixed(0).padStart(4)} ms  ${(median(column) / median(0)).toFixed(1)}x`,
  );
}
console.log(`Peak memory: ${Math.round(Number(run(["--import", REPORT_MEMORY, ...RUN]).lastNote) / 1024)} MB`);
