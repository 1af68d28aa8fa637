// What looking inside costs: `npx tsx bench/debug.ts`. Each figure is a speed as a share of the same machine's with
// nothing attached. They are timed in turn, by CPU time, and the best of several rounds counts.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Breakpoint, Debugger, HeatMap, History, RzxRecorder } from "../src/debug/index.ts";
import type { Machine } from "../src/machine/index.ts";
import { Spectrum } from "../src/spectrum/index.ts";
import { STANDARD, workloadPath } from "./workloads.ts";

const FRAMES = 2000;
const ROUNDS = 21;
/** Long enough for all of BASIC's hot code to be translated. */
const WARM_UP_FRAMES = 40_000;
const SETTLE_MS = 3000;
const WIDTH = 13;

/** No workload comes to any of these. */
const MISSED = {
  address: { kind: "address", address: 0x0066 },
  line: { kind: "line", line: 9998 },
  write: { kind: "write", address: 0x5b80 },
  port: { kind: "out", port: 0xe3 },
} as const;

/** Attaches history and a breakpoint, and gives the function that takes them away. */
function watching(machine: Machine, breakpoint?: Breakpoint): () => void {
  const history = new History(machine);
  const stops = new Debugger(machine, () => {
    throw new Error("The breakpoint was hit.");
  });
  if (breakpoint) stops.add(breakpoint);
  return (): void => {
    history.dispose();
    stops.dispose();
  };
}

const SETUPS: Readonly<Record<string, (machine: Machine) => unknown>> = {
  plain: () => {},
  // Everything has been used and put away again, and an empty debugger is left.
  "nothing set": (machine) => {
    for (const breakpoint of Object.values(MISSED)) watching(machine, breakpoint)();
    return new Debugger(machine, () => {});
  },
  history: (machine) => watching(machine),
  ...Object.fromEntries(
    Object.entries(MISSED).map(([name, breakpoint]) => [
      `+ ${name}`,
      (machine: Machine) => watching(machine, breakpoint),
    ]),
  ),
  "heat map": (machine) => new HeatMap(machine),
  recording: (machine) => new RzxRecorder(machine),
};

async function speeds(workload: string): Promise<number[]> {
  const machines: Machine[] = [];
  for (const setUp of Object.values(SETUPS)) {
    const { machine } = await Spectrum.open(readFileSync(workloadPath(`${workload}.sna`)));
    setUp(machine);
    machine.runFrames(WARM_UP_FRAMES);
    machines.push(machine);
  }
  // V8 compiles on other threads, whose time would be counted too.
  await sleep(SETTLE_MS);
  const best = machines.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, machine] of machines.entries()) {
      const start = process.cpuUsage();
      machine.runFrames(FRAMES);
      const { user, system } = process.cpuUsage(start);
      best[index] = Math.min(best[index]!, user + system);
    }
  }
  return best.slice(1).map((time) => best[0]! / time);
}

const row = (...cells: string[]): void => console.log(cells.map((cell) => cell.padStart(WIDTH)).join(""));

row("", ...Object.keys(SETUPS).slice(1));
for (const workload of STANDARD) row(workload, ...(await speeds(workload)).map((share) => share.toFixed(2)));
